"""What a run prints."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import ceil

from evals.crowd.measure import Measured, Timed
from evals.crowd.script import SCRIPT


def tables(found: Measured, replicas: int) -> str:
    people, turns = len(found.together) // len(SCRIPT), len(found.together)
    failures = Counter(f"{turn.kind}: {turn.failure}" for turn in found.together if turn.failure)
    times = [_times("All", found.alone, found.together)]
    times += [
        _times(one.kind, [one], [turn for turn in found.together if turn.kind == one.kind]) for one in found.alone
    ]
    costs = [
        (turn.kind, f"{turn.cpu:.2f}", usage.calls, f"{usage.tokens_in:,}", f"{usage.tokens_out:,}")
        for turn, usage in zip(found.alone, found.usage, strict=True)
    ]
    each = found.together[:: len(SCRIPT)], found.together[len(SCRIPT) - 1 :: len(SCRIPT)]
    seconds = max(turn.end for turn in found.together) - min(turn.start for turn in found.together)
    facts = {
        "Failed turns": f"{failures.total()} of {turns}",
        "Most people in conversation at once": _most((a.start, b.end) for a, b in zip(*each, strict=True)),
        "Most turns at once": _most((turn.start, turn.end) for turn in found.together),
        "Most model calls at once": found.calls_at_once,
        "Seconds from the first message to the last reply": f"{seconds:.0f}",
        "Server CPU seconds a turn": f"{found.cpu / turns:.2f}",
        "MB a replica, idle": f"{found.idle_megabytes / replicas:.0f}",
        "MB a connected person": f"{(found.connected_megabytes - found.idle_megabytes) / people:.2f}",
        "MB a person, at the peak": f"{(found.peak_megabytes - found.idle_megabytes) / people:.1f}",
        "Database bytes a turn": f"{found.database_bytes // turns:,}",
        "Most connections to PostgreSQL": found.connections,
    }
    parts = (
        _table(("Seconds", "Alone, p50", "Alone, p95", f"{people}, p50", f"{people}, p95", "Ratio of p95"), times),
        _table((f"With {people} people", ""), facts.items()),
        _table(("A turn alone", "Server CPU seconds", "Model calls", "Tokens in", "Tokens out"), costs),
        *(f"Failed {count} times. {failure}" for failure, count in failures.most_common(5)),
    )
    return "\n\n".join(parts)


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank, so that it is a time that some turn took."""
    ordered = sorted(values)
    return ordered[ceil(len(ordered) * percent / 100) - 1]


def _times(kind: str, alone: Sequence[Timed], together: Sequence[Timed]) -> tuple[str, ...]:
    seconds = [percentile((t.end - t.start for t in turns), p) for turns in (alone, together) for p in (50, 95)]
    return kind, *(f"{value:.2f}" for value in (*seconds, seconds[3] / seconds[1]))


def _most(spans: Iterable[tuple[float, float]]) -> int:
    steps = sorted(step for start, end in spans for step in ((start, 1), (end, -1)))
    return max(accumulate(change for _, change in steps))


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (head, ("---",) * len(head), *rows))
