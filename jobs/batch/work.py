"""What passes between a batch and its workers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from story.edition import ENDINGS, Format
from story.errors import TalewrightError
from story.events import Progress
from story.turn import Usage
from tools.exporting.options import BookOptions

Report = Callable[[Progress], None]


@dataclass(frozen=True)
class Order:
    brief: str
    seed: int | None
    format: Format
    options: BookOptions

    @property
    def ending(self) -> str:
        """A book is one file, so Markdown is a ZIP with its pictures."""
        return ".zip" if self.format == "markdown" else ENDINGS[self.format]


@dataclass(frozen=True)
class Made:
    book: bytes
    title: str
    passages: int
    warnings: tuple[str, ...]
    usage: Usage


class UnfitError(TalewrightError):
    """This worker can make no book at all. It is no fault of the album."""


class LostError(TalewrightError):
    """The worker's process ended."""


class Worker(Protocol):
    """It is started once, and again whenever it was lost. Each album is some `add`, a `make` and a `clear`."""

    @property
    def name(self) -> str: ...

    async def start(self, report: Report) -> None: ...

    async def add(self, name: str, photo: bytes) -> None: ...

    async def make(self, order: Order, report: Report) -> Made: ...

    async def clear(self) -> None: ...
