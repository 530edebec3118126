"""Taking up a request that was cut short, as if its turn had gone on: with the same numbers, and one step to undo.

Some calls pick up where they stopped. The rest would change a thing twice, so they begin again from the story that they
found. A turn's first call found the story of the turn before. What a later call found is kept nowhere else, so it
saves only when it ends. A tool that is past its one-off part says so with `Bench.leave`.
"""

from collections.abc import Sequence

from story.moments import with_added
from story.story import Story
from story.turn import ToolCall, Turn
from tools.bench import Bench
from tools.briefing import with_wishes


def picks_up(call: ToolCall, story: Story) -> bool:
    """Whether it can be run on what it left half done."""
    given = {name for name, value in call.args.items() if value}
    match call.name:
        case "illustrate" | "caption" | "recaption":
            return True
        case "tell_album":  # For a fiction it is `draft`.
            brief = with_wishes(story.brief, str(call.args.get("wishes", "")), 1)
            return not ("wishes" in given and story.brief.mode == brief.mode == "fiction" and story.passages)
        case "draft":  # It finds what a wish outdates by the change that the wish makes.
            return "wishes" not in given or "next_chapter" in given
        case "imagine":
            return not given & {"photos", "again"}
        case "persona" | "ask_why":
            return not given
        case "outline":
            return call.args.get("action", "show") == "show"
        case "choose_photos":
            return call.args.get("action") in ("resize", "own_passage")
    return False


def take_up(bench: Bench, tries: Sequence[Turn]) -> None:
    """`tries` go from the turn that asked for the work to the running one."""
    # An undo that was finished is a new start, for the numbers too.
    start = max((place for place, turn in enumerate(tries, 1) if _travels(turn)), default=0)
    bench.past = bench.past.after(_reached(tries[start - 1]) if start else tries[0].parent or 0)
    bench.numbering = with_added(bench.past.story, tries[start].photos).photos

    start = len(tries) - 1
    while start and _is_void(tries[start - 1], bench.story):
        start -= 1
    story = bench.past.story_at(tries[start].parent or 0)
    for turn in tries[start:]:
        story = with_added(story, turn.photos)
    bench.change(story)


def tokens_lost(tries: Sequence[Turn], story: Story) -> int:
    """What the last try used, if its call must begin again."""
    last = next((turn for turn in reversed(tries[:-1]) if turn.calls[turn.calls_done :]), None)
    if not last or picks_up(last.calls[last.calls_done], story):
        return 0
    return last.usage.tokens_in + last.usage.tokens_out


def _travels(turn: Turn) -> list[str]:
    return [call.name for call in turn.calls[: turn.calls_done] if call.name in ("undo", "redo")]


def _reached(turn: Turn) -> int:
    """The turn whose story its undo brought back. With nothing to redo, it has changed that story since."""
    went_on = _travels(turn)[-1] == "undo" and turn.redo_to is None
    return turn.undo_to if went_on and turn.undo_to is not None else turn.number


def _is_void(turn: Turn, story: Story) -> bool:
    """Nothing that it changed may stay, apart from its photos."""
    return not turn.calls or not (turn.calls_done or picks_up(turn.calls[0], story))
