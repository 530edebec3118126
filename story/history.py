"""Reading a conversation's tree of turns."""

from collections.abc import Sequence
from itertools import pairwise

from story.turn import Turn


def line(turns: Sequence[Turn], last: int | None = None) -> list[Turn]:
    """The turns that lead to number `last`, by default to the latest. `turns` is all of them, by number."""
    found: list[Turn] = []
    number: int | None = len(turns) if last is None else last
    while number:
        found.append(turns[number - 1])
        number = found[-1].parent
    return found[::-1]


def requests(turns: Sequence[Turn]) -> list[Turn]:
    """Those of a line that asked for something, and did not just run what the turn before had left."""
    return [*turns[:1], *(turn for before, turn in pairwise(turns) if not _only_carries_on(turn, before))]


def _only_carries_on(turn: Turn, before: Turn) -> bool:
    left = () if before.status == "done" else before.calls[before.calls_done :]
    # One that was cut short as well may have a call more, which stands for the rest of the one before it.
    planned = (turn.calls, (*turn.calls[: turn.calls_done], *turn.calls[turn.calls_done + 1 :]))
    return bool(left) and left in planned and not (turn.photos or turn.documents)
