"""What "continue" means after a turn that was cut short.

Some calls pick up where they stopped. The rest would change a thing twice, so they begin again from the story that they
found. A turn's first call found the story of the turn before. What a later call found is kept nowhere else, so it
saves only when it ends.
"""

from collections.abc import Sequence

from agent import consent
from agent.context import TurnContext
from agent.planning.focus import photos_of
from story.moments import with_added
from story.turn import ToolCall, Turn

_PICKING_UP = {"tell_album", "imagine", "ask_why", "draft", "multi_writer", "illustrate", "caption", "recaption"}


def picks_up(call: ToolCall) -> bool:
    """Whether it can be run on what it left half done."""
    match call.name, call.args.get("action"):
        case ("outline", None | "show") | ("choose_photos", "resize" | "own_passage"):
            return True
        case "persona", _:
            return not call.args
    return call.name in _PICKING_UP


def carries_on(turn: Turn, earlier: Sequence[Turn]) -> bool:
    return bool(turn.planned and consent.CONTINUE.fullmatch(turn.text) and earlier and earlier[-1].status != "done")


def take_up(context: TurnContext, turn: Turn) -> tuple[ToolCall, ...]:
    """The calls that the turn had left. The story is put back to where the first of them must begin."""
    if _begins_again(turn):
        _rewind(context)
    return tuple(filter(None, (_renumbered(context, turn, call) for call in turn.calls[turn.calls_done :])))


def _begins_again(turn: Turn) -> bool:
    return not (turn.calls_done or picks_up(turn.calls[0]))


def _rewind(context: TurnContext) -> None:
    """Past every try at the same call, for undo too. The photos that came with them stay."""
    tries, earlier, bench = [context.turn], list(context.earlier), context.bench
    while carries_on(tries[0], earlier) and (not earlier[-1].calls or _begins_again(earlier[-1])):
        tries.insert(0, earlier.pop())
    bench.past = bench.past.after(tries[0].parent or 0)
    story = bench.past.story
    for one in tries:
        story = with_added(story, one.photos)
    bench.change(story)
    bench.numbering = story.photos


def _renumbered(context: TurnContext, turn: Turn, call: ToolCall) -> ToolCall | None:
    """The calls that the turn did finish may have moved or removed photos."""
    if not (numbers := photos_of(call)):
        return call
    now = context.bench.past.renumbered(turn, numbers, context.bench.story)
    return call.but(args=call.args | {"photos": list(now)}) if now else None
