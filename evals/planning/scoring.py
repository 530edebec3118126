"""Whether a plan is one of those that a request accepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from pydantic import JsonValue

from evals.planning.cases import Expected
from story.turn import ToolCall

_DEFAULTS: dict[str, JsonValue] = {"degrees": 90, "steps": 1, "topic": "help"}
_FROM_A_LIST = frozenset({"action", "length", "mode", "person", "tense", "topic"})
"""These must be equal. Other text is in the user's words, and need only contain what is expected."""
_Z = 1.96


@dataclass(frozen=True)
class Score:
    tools: bool = False
    """The right tools for the right passages, and no others."""
    arguments: bool = False
    """That, and the key arguments. Further arguments are not counted against it."""


def score(accept: Sequence[Sequence[Expected]], calls: Sequence[ToolCall], asked: bool, photos: int) -> Score:
    """How the work is divided among calls does not matter, nor does their order."""
    everything = frozenset(range(1, photos + 1))
    if not calls:
        right = asked and any(not plan for plan in accept)
        return Score(right, right)
    fitting = [plan for plan in accept if _has_tools(plan, calls, everything)]
    return Score(bool(fitting), any(all(_has_arguments(one, calls, everything) for one in plan) for plan in fitting))


def wilson(right: int, count: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    if not count:
        return 0, 1
    middle = right + _Z**2 / 2
    spread = _Z * sqrt(right * (count - right) / count + _Z**2 / 4)
    return max(0, (middle - spread) / (count + _Z**2)), min(1, (middle + spread) / (count + _Z**2))


def _has_tools(plan: Sequence[Expected], calls: Sequence[ToolCall], everything: frozenset[int]) -> bool:
    tools = {one.tool for one in plan}
    return tools == {call.name for call in calls} and all(
        _has_passages(
            [_wanted(one, everything) for one in plan if one.tool == tool],
            [_given(call, everything) for call in calls if call.name == tool],
            everything,
        )
        for tool in tools
    )


def _has_passages(wanted: list[frozenset[int]], given: list[frozenset[int]], everything: frozenset[int]) -> bool:
    """A call for the whole story never stands in for one that names a passage."""
    to_name, named = (_union([places for places in each if places != everything]) for each in (wanted, given))
    if everything in wanted:
        return _union(given) == everything and to_name <= named
    if not all(wanted):  # Something, such as a title, may go to any passage or none.
        return not to_name or to_name == named
    return to_name == _union(given)


def _has_arguments(expected: Expected, calls: Sequence[ToolCall], everything: frozenset[int]) -> bool:
    for name, accepted in expected.args.items():
        reached = [
            _given(call, everything)
            for call in calls
            if call.name == expected.tool
            and any(_matches(name, call.args.get(name, _DEFAULTS.get(name)), value) for value in accepted)
        ]
        if not reached or not _wanted(expected, everything) <= _union(reached):
            return False
    return True


def _matches(name: str, given: JsonValue, expected: JsonValue) -> bool:
    if isinstance(expected, bool):
        return bool(given) == expected
    if isinstance(expected, str) and isinstance(given, str) and name not in _FROM_A_LIST:
        return expected.casefold() in given.casefold()
    return given == expected


def _wanted(expected: Expected, everything: frozenset[int]) -> frozenset[int]:
    if isinstance(expected.photos, str):
        return everything if expected.photos == "all" else frozenset()
    return frozenset(expected.photos)


def _given(call: ToolCall, everything: frozenset[int]) -> frozenset[int]:
    places = call.args.get("photos")
    if not isinstance(places, list) or not places:
        return everything
    return frozenset(place for place in places if isinstance(place, int))


def _union(sets: Sequence[frozenset[int]]) -> frozenset[int]:
    return frozenset().union(*sets)
