"""Reading a conversation's tree of turns."""

from collections.abc import Sequence

from story.turn import Turn


def line(turns: Sequence[Turn], last: int | None = None) -> list[Turn]:
    """The turns that lead to number `last`, by default to the latest. `turns` is all of them, by number."""
    found: list[Turn] = []
    number: int | None = len(turns) if last is None else last
    while number:
        found.append(turns[number - 1])
        number = found[-1].parent
    return found[::-1]
