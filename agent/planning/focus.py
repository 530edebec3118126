"""What the talk is about, from the turns before this one."""

from collections.abc import Sequence

from story.history import requests
from story.turn import ToolCall, Turn
from tools.bench import Bench

_ASIDES = frozenset({"answer", "undo", "redo"})
_ON_THE_WHOLE = frozenset({"export", "rate"})


def last_calls(earlier: Sequence[Turn]) -> list[ToolCall]:
    """Of the latest turn that was more than small talk, a question, an undo, an export or a rating."""
    return latest_calls(earlier, _ASIDES | _ON_THE_WHOLE)


def latest_calls(earlier: Sequence[Turn], besides: frozenset[str] = _ASIDES) -> list[ToolCall]:
    turns = ([call for call in turn.calls if call.name not in besides] for turn in reversed(earlier))
    return next(filter(None, turns), [])


def photos_of(call: ToolCall) -> list[int]:
    photos = call.args.get("photos")
    return [number for number in photos if isinstance(number, int)] if isinstance(photos, list) else []


def in_focus(bench: Bench, earlier: Sequence[Turn]) -> list[int]:
    """By today's numbers; none stands for the whole story."""
    earlier = requests(earlier)  # The numbers of a "continue" are those of the turn that it took up.
    story, calls = bench.story, last_calls(earlier)
    if not calls:
        return []
    count, last = len(story.photos), calls[-1]
    if last.name == "tell_album":
        sent = {photo.id for photo in next(turn for turn in reversed(earlier) if last in turn.calls).photos}
        numbers = [number for number, photo in enumerate(story.photos, 1) if photo.id in sent]
        return numbers if len(numbers) < count else []
    if last.name in {"imagine", "persona"}:  # Their pictures have left the numbered ones.
        return []
    numbers = photos_of(last)
    if isinstance(files := last.args.get("files"), list):
        return sorted({story.number(photo.id) for photo in story.album() if photo.id in files or photo.name in files})
    if numbers and last.args.keys() & {"date", "hours"}:  # These move photos to their places in time.
        return bench.past.renumbered(next(turn for turn in reversed(earlier) if last in turn.calls), numbers, story)
    undone = earlier[-1].calls[-1:] and earlier[-1].calls[-1].name == "undo"
    shuffles = [call for call in calls if call.args.get("action") in ("move", "swap", "remove", "sort", "reverse")]
    if shuffles and not undone:
        to = last.args.get("to")
        if shuffles != [last] or last.args["action"] not in ("move", "swap"):
            return []
        if isinstance(to, int):
            start = count - len(numbers) + 1 if to < 0 else min(to, count - len(numbers) + 1)
            numbers = list(range(start, start + len(numbers)))
    return [number for number in numbers if 1 <= number <= count]
