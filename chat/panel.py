"""What the story panel shows (public/panel.js)."""

from collections.abc import Sequence
from typing import Any

from chat.book import book_of
from chat.change import Change, change_of
from chat.files import cards_of
from chat.plan import plan_of
from chat.together import is_quiet, offered_by
from chat.visitor import worded
from store.store import Store
from story.history import line
from story.shares import latest_rating, own_words, suggestions_taken
from story.story import Story
from story.turn import Turn


def panel_of(store: Store, branch: Sequence[Turn]) -> dict[str, Any]:
    """The story at the end of a line of turns, with the last change that can be seen in it."""
    latest = branch[-1]
    story = store.story(latest)
    changes = (change_in(store, turn, parent) for turn, parent in reversed(with_parents(branch)))
    return {
        "book": book_of(story),
        "plan": plan_of(story),
        "change": next(filter(None, changes), None),
        "brief": story.brief.model_dump(include={"mode", "tone", "audience", "words"}) | {"look": story.look},
        "edition": story.edition.model_dump(),
        "offer": offered_by(latest, story),
        "verdict": _verdict(store.turns(latest.conversation), branch, story),
        "canUndo": latest.undo_to is not None,
        "canRedo": latest.redo_to is not None,
        "last": {"number": latest.number, "reply": worded(latest.reply, latest.status), "status": latest.status}
        | {
            "quiet": is_quiet(latest.calls, latest.planned),
            "asks": bool(latest.choices),
            "files": cards_of(store, latest),
        },
    }


def _verdict(turns: Sequence[Turn], branch: Sequence[Turn], story: Story) -> dict[str, Any]:
    rating = latest_rating(turns)
    taken, offers = suggestions_taken(branch)
    return {
        "rating": rating and rating.model_dump() | {"mean": rating.mean},
        "own": own_words(story),
        "taken": taken,
        "offers": offers,
    }


def with_parents(branch: Sequence[Turn]) -> list[tuple[Turn, Turn | None]]:
    return list(zip(branch, [None, *branch], strict=False))


def change_in(store: Store, turn: Turn, parent: Turn | None) -> Change | None:
    if parent and parent.version == turn.version:
        return None
    return change_of(store.story(parent) if parent else Story(), store.story(turn))


def outline(turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """Every recorded turn, for replay. Those that an edited message left behind are not `current`."""
    current = {turn.number for turn in line(turns)}
    fields = {"number", "parent", "text", "status"}
    return [
        turn.model_dump(include=fields)
        | {"photos": len(turn.photos), "documents": [one.name for one in turn.documents]}
        | {"current": turn.number in current, "reply": worded(turn.reply, turn.status)}
        for turn in turns
    ]
