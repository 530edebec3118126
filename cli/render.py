"""A turn and its story as JSON, plain text and Markdown."""

import re

from cli.output import one_line, plain
from story.story import Passage, Story
from story.turn import Turn

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def as_record(turn: Turn, story: Story) -> dict[str, object]:
    return {
        "conversation": turn.conversation,
        "turn": turn.number,
        "status": turn.status,
        "reply": turn.reply,
        "tools": [call.name for call in turn.calls],
        "story": {
            "title": story.title,
            "mode": story.brief.mode,
            "passages": [
                {"id": passage.id, "photos": _photo_names(story, passage), "text": passage.text}
                for passage in story.passages
            ],
            "cast": [],
        },
        "rejected": [{"file": rejected.name, "error": rejected.cause} for rejected in turn.rejected],
        "usage": turn.usage.model_dump(),
    }


def as_text(story: Story) -> str:
    blocks = [one_line(story.title)]
    for passage in story.passages:
        names = _photo_line(story, passage)
        blocks.append((f"[{names}]\n" if names else "") + plain(passage.text))
    return "\n\n".join(filter(None, blocks))


def as_markdown(story: Story) -> str:
    blocks = [f"# {title}"] if (title := _escaped(story.title)) else []
    for passage in story.passages:
        if names := _photo_line(story, passage):
            blocks.append(f"*{_escaped(names)}*")
        blocks += map(_escaped, passage.text.split("\n"))
    return "\n\n".join(filter(None, blocks))


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def _photo_names(story: Story, passage: Passage) -> list[str]:
    return [story.photo(photo_id).name for photo_id in passage.photos]


def _photo_line(story: Story, passage: Passage) -> str:
    return one_line(", ".join(_photo_names(story, passage)))
