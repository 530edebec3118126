"""What a turn's calls are expected to use at paid endpoints."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple, get_args

from agent.planning.focus import photos_of
from story.illustration import Look
from story.limits import WORDS_A_CHAPTER
from story.photo import Document
from story.settings import Settings
from story.story import Story
from story.text import word_count
from story.turn import ToolCall
from tools.briefing import total_words
from tools.fiction.briefing import USUAL_WORDS
from tools.fiction.sizing import words_a_scene
from tools.illustrating.scope import Asked, pages_for, takes_filter, unstyled
from tools.moments.budget import budget, with_budget
from tools.registry import STAGES

MARGIN = 2
"""A ceiling leaves room for this many times the estimate."""
FEW_PICTURES = 3


class Use(NamedTuple):
    role: Literal["vision", "writer", "painter"]
    calls: float
    tokens_in: int = 0
    tokens_out: int = 0
    """Both for one call."""


USES: dict[str, tuple[Use, ...]] = {
    "look": (Use("vision", 1, 1200, 120),),
    "passage": (Use("writer", 4, 600, 100), Use("vision", 2, 1300, 120), Use("vision", 6, 1200, 2)),
    "rewrite": (Use("writer", 4, 500, 80), Use("vision", 2, 1200, 2)),
    "element": (Use("writer", 1, 400, 100),),
    "picture": (Use("painter", 1), Use("vision", 1, 1200, 120)),
    "persona": (Use("writer", 1, 500, 250),),
    "plot": (Use("writer", 5, 500, 150),),
    "outline": (Use("writer", 1, 700, 200),),
    "part": (Use("writer", 0.4, 800, 250),),
    "scene": (Use("writer", 1.5, 2000, 350), Use("writer", 1, 450, 2)),
    "five writers": (Use("writer", 5, 600, 50), Use("writer", 5, 350, 2)),
    "persona update": (Use("writer", 1, 800, 200),),
    "1,000 words read": (Use("writer", 1, 1500, 100),),
    "suggestion": (Use("writer", 1, 900, 60), Use("writer", 1, 150, 2)),
    "picture found": (Use("vision", 4, 1200, 2),),
    "picture painted": (Use("painter", 1), Use("vision", 1, 1200, 30), Use("vision", 4, 1200, 2)),
    "picture repainted": (Use("painter", 1), Use("vision", 5, 1200, 2)),
}
"""The calls of each piece of work, with a strong writer."""
_SCENES_A_PART = 3

_REWRITING = "length words tone audience person tense mode rewrite instruction openings".split()


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    tokens: int = 0
    pictures: int = 0

    def is_large(self, ceiling: int) -> bool:
        return self.tokens * MARGIN > ceiling or self.pictures > FEW_PICTURES


def expected(calls: Sequence[ToolCall], story: Story, settings: Settings, documents: Sequence[Document] = ()) -> Cost:
    """The arguments are not yet checked, so one of the wrong type counts as absent."""
    album: Counter[str] = Counter()
    fiction: Counter[str] = Counter()
    words = next(filter(None, (total_words(_wishes(call)) for call in reversed(calls))), story.fiction.words)
    for call in calls:
        if call.name in STAGES:
            # A stage does the earlier ones that are missing, but no stage is done twice.
            fiction |= _fiction(call, story, min(words or USUAL_WORDS, WORDS_A_CHAPTER), documents)
        elif call.name == "illustrate":
            unwritten = max(fiction["scene"] - sum(photo.is_page for photo in story.photos), 0)
            album += _pictures(call, story, settings.painter is not None, unwritten)
        else:
            album += _album(call, story, len(story.passages) or album["passage"])
    uses = [
        (use, use.calls * times)
        for name, times in (album + fiction).items()
        for use in USES[name]
        if use.role in settings.paid()
    ]
    return Cost(
        calls=ceil(sum(count for use, count in uses if use.role != "painter")),
        tokens=ceil(sum(count * (use.tokens_in + use.tokens_out) for use, count in uses)),
        pictures=ceil(sum(count for use, count in uses if use.role == "painter")),
    )


def _album(call: ToolCall, story: Story, passages: int) -> Counter[str]:
    files = call.args.get("files")
    named = len(photos_of(call)) + (len(files) if isinstance(files, list) else 0)
    match call.name:
        case "tell_album" | "choose_photos":
            new = _new_passages(call, story)
            looked_at = sum(photo.id in story.captions for photo in story.untold())
            return Counter({"passage": new, "look": max(new - looked_at, 0)})
        case "revise" if any(call.args.get(name) for name in _REWRITING):
            return Counter(rewrite=named or passages)
        case "caption" | "recaption" | "ask_photo":
            return Counter(look=named or len(story.photos))
        case "multi_writer" if call.args.get("again") or call.args.get("each"):
            return Counter({"five writers": (named or 1) * (_number(call, "each") or 1)})
        case "suggest" if not call.args.get("take"):
            return Counter(suggestion=10 if call.args.get("best") else 3)
        case "borrow" if call.args.get("collage"):
            return Counter(look=sum(photo.id not in story.captions for photo in story.photos if not photo.is_page))
        case "borrow" if not (call.args.get("stop") or call.args.get("later")):
            return Counter(rewrite=named or passages)
    return Counter()


def _pictures(call: ToolCall, story: Story, can_paint: bool, unwritten: int) -> Counter[str]:
    """`unwritten` is the scenes that earlier calls of the turn will add."""
    args = call.args
    if args.get("remove") or args.get("file"):
        return Counter()
    look: Look | None = next((one for one in get_args(Look) if one == args.get("look")), None)
    named = [one.id for number, one in enumerate(story.photos, 1) if one.is_page and number in photos_of(call)]
    asked = Asked(named, look, bool(args.get("another")), bool(args.get("wish") or args.get("source")))
    pages = pages_for(story, asked)
    new = len(pages) + (min(unwritten, len(photos_of(call))) if photos_of(call) else unwritten)
    paints = can_paint and args.get("source") != "library" and not args.get("starter")
    work = Counter({"picture painted" if paints else "picture found": new})
    if (look or story.look) != "original" and not takes_filter(story, can_paint, look, bool(args.get("filters"))):
        waiting = unstyled(story.but(look=look or story.look), False if look else None)
        work["picture repainted"] = len(waiting.keys() - set(pages)) + new * (not paints)
    return work


def _new_passages(call: ToolCall, story: Story) -> int:
    photos, told = len(story.album()), len(story.passages)
    if call.name == "choose_photos":
        wanted = {"resize": _number(call, "count") or photos, "more": ceil(1.5 * told)}
        return max(min(wanted.get(str(call.args.get("action")), 0), photos) - told, 0)
    wanted_in_all = budget(with_budget(story.brief, _wishes(call), photos), photos)
    if call.args.get("afresh"):
        return wanted_in_all
    return max(wanted_in_all - told, min(len(story.untold()), 1))


def _fiction(call: ToolCall, story: Story, words: int, documents: Sequence[Document]) -> Counter[str]:
    fiction, stage = story.fiction, STAGES.index(call.name)
    again = call.name if call.args.get("again") or call.args.get("action") == "again" else ""
    anew = bool(call.args.get("next_chapter"))
    missing = 0 if anew else sum(not one for one in (fiction.cast, fiction.setting, fiction.climax))
    elements = (1 if call.args.get("element") else 3) if again == "imagine" else missing
    scenes = max(
        ceil(words / words_a_scene(words, strong=True)), 0 if anew else budget(story.brief, len(story.album()))
    )
    outlining = anew or again == "outline" or not fiction.outline
    if not (outlining or call.args.get("afresh")):
        scenes = sum(scene.stale or not story.passage_of(scene.id) for scene in fiction.scenes())
    elif not outlining:
        scenes = len(fiction.scenes())
    parts = ceil(scenes / _SCENES_A_PART)
    by_stage: list[dict[str, int]] = [
        {"element": elements, "picture": elements},
        {"persona": max(len(fiction.cast), 1) if again == "persona" or not fiction.plot.summary else 0},
        {"plot": int(anew or again == "ask_why" or not fiction.plot.summary)},
        {"outline": 1, "part": parts} if outlining else {},
        {"scene": scenes, "five writers": scenes, "persona update": parts},
    ]
    work = Counter({name: times for done in by_stage[: stage + 1] for name, times in done.items()})
    work["1,000 words read"] = ceil(sum(word_count(document.text) for document in documents) / 1000)
    return work


def _wishes(call: ToolCall) -> str:
    return str(call.args.get("wishes") or "")


def _number(call: ToolCall, name: str) -> int:
    return max(value, 0) if isinstance(value := call.args.get(name), int) else 0
