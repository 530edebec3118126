"""What a kind of training is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import TypeVar

from story.events import Progress, Timed
from story.settings import Settings

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Job:
    out: Path
    """An empty folder for the result. It is moved to its place when the run has ended well."""
    work: Path
    """For checkpoints and whatever else is slow to make. It outlasts a stopped run, but not a whole one."""
    home: Path
    settings: Settings
    """Those in force, with everything trained switched off: the default to compare with."""
    seed: int = 0
    steps: int | None = None
    """Unset, the kind chooses."""
    base: str | None = None
    """The model to start from, for a kind that offers a choice."""
    report: Callable[[Progress], None] = lambda _: None
    note: Callable[[str], None] = lambda _: None
    """A line for the user, which stays on the screen."""

    def timed(self, label: str, items: Sequence[_Item], start: int = 0) -> Iterator[_Item]:
        """The items from `start` on, reporting how long the rest will take."""
        self.report(Progress(label, start, len(items)))
        began = monotonic()
        for done, item in enumerate(items[start:], 1):
            yield item
            left = (monotonic() - began) / done * (len(items) - start - done)
            self.report(Timed(label, start + done, len(items), seconds_left=left))
