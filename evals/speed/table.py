"""The results as Markdown, a line at a time."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from evals.speed.records import Result
from evals.speed.rows import PEERS

_COLUMNS = (
    "Photos|Size|Row|Seconds|Of peer|Of concurrent|First words|Of peer's|Calls|Tokens in|Tokens out|Words|Passages"
    "|Peak memory"
).split("|")
HEAD = f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|"


class Case(NamedTuple):
    photos: int
    size: str
    row: str

    def __str__(self) -> str:
        return f"{self.photos}-{self.size}-{self.row}"


def line(case: Case, results: Mapping[Case, Result]) -> str:
    result, usage = results[case], results[case].usage
    peer, concurrent = (_finished(results.get(case._replace(row=row))).usage for row in PEERS)
    own = _finished(result).usage
    cells = (
        *case,
        f"failed after {usage.seconds:.1f}" if result.failure else f"{usage.seconds:.1f}",
        _ratio(own.seconds, peer.seconds),
        _ratio(own.seconds, concurrent.seconds),
        "" if usage.first_words_seconds is None else f"{usage.first_words_seconds:.1f}",
        _ratio(own.first_words_seconds, peer.first_words_seconds),
        usage.calls,
        f"{usage.tokens_in:,}" + (f" ({result.tokens_cached:,} cached)" if result.tokens_cached else ""),
        f"{usage.tokens_out:,}",
        f"{result.words:,}",
        len(result.passages),
        f"{result.peak_bytes / 1e9:.2f} GB" if result.peak_bytes else "",
    )
    return f"| {' | '.join(map(str, cells))} |"


def growth(results: Mapping[Case, Result]) -> Iterator[str]:
    """How each row grows from one album to the next."""
    for fewer, more in pairwise(sorted({case.photos for case in results})):
        for case in (case for case in results if case.photos == more):
            large, small = _finished(results[case]), _finished(results.get(case._replace(photos=fewer)))
            if time := _ratio(large.usage.seconds, small.usage.seconds):
                memory = _ratio(large.peak_bytes, small.peak_bytes)
                also = f" and {memory} times the memory" if memory else ""
                yield f"- {case.row}, {case.size}: {more} photos take {time} times the time{also} of {fewer}."


def _finished(result: Result | None) -> Result:
    """A row that failed or did not run has no figures to compare."""
    return result if result and not result.failure else Result()


def _ratio(part: float | None, whole: float | None) -> str:
    return f"{part / whole:.2f}" if part and whole else ""
