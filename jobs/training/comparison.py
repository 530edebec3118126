"""How a trained model did against the default, on data that was kept apart."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Literal, Self

from jobs.intervals import clustered


@dataclass(frozen=True)
class Figure:
    value: float
    interval: tuple[float, float] | None = None
    """95%."""
    form: str = ".2f"

    @classmethod
    def mean(cls, groups: Sequence[Sequence[float]], form: str = ".2f") -> Self:
        """Of all values. The interval draws whole groups again: give each independent value as a group of one."""
        return cls(fmean(value for group in groups for value in group), clustered(groups), form)

    def __str__(self) -> str:
        span = f" ({' to '.join(format(end, self.form) for end in self.interval)})" if self.interval else ""
        return format(self.value, self.form) + span


@dataclass(frozen=True)
class Comparison:
    trained: str
    default: str
    """As they stand in a sentence: "the trained scorer", "the plain writer"."""
    kept_apart: str
    """As in "On 120 cases from 4 books that were kept apart"."""
    rows: dict[str, dict[str, Figure]]
    """By model, then by measure."""
    measure: str
    """What `gain` is, as in "The gain in CIDEr is 0.10"."""
    gain: Figure
    """Of the trained model over the default, case by case. Above nought is better. It decides by its interval."""
    notes: tuple[str, ...] = ()

    @property
    def winner(self) -> Literal["trained", "default", "neither"]:
        low, high = self.gain.interval or (0, 0)
        return "trained" if low > 0 else "default" if high < 0 else "neither"

    @property
    def verdict(self) -> str:
        outcome = {
            "trained": f"{self.trained} is better than {self.default}",
            "default": f"{self.default} is better than {self.trained}",
            "neither": f"{self.trained} and {self.default} cannot be told apart",
        }[self.winner]
        return f"On {self.kept_apart}, {outcome}. The gain in {self.measure} is {self.gain}."

    @property
    def table(self) -> str:
        measures = list(dict.fromkeys(measure for row in self.rows.values() for measure in row))
        lines = [
            ["", *measures],
            *([name, *(str(row.get(one, "")) for one in measures)] for name, row in self.rows.items()),
        ]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    @property
    def record(self) -> dict[str, object]:
        return asdict(self) | {"winner": self.winner, "verdict": self.verdict}
