"""Showing a running turn on standard error: live on a terminal, otherwise in a few lines."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console, Group, RenderableType
from rich.filesize import decimal
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.text import Text

from cli.output import note, one_line
from story.events import Drafting, Estimate, Progress, Timed
from story.text import roughly

Watcher = Callable[[Progress | Estimate | Drafting], None]

_DRAFTS_SHOWN = 10
_QUIET_SECONDS = 10
_TIMED_SECONDS = 30


@contextmanager
def watching() -> Iterator[Watcher]:
    console = Console(stderr=True)
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield _Lines().show
        return
    with Live(console=console, transient=True, redirect_stdout=False) as live:
        yield _Picture(live).show


def describe(step: Progress) -> str:
    if step.unit == "bytes":
        amount = f"{decimal(step.done)} of {decimal(step.total)}" if step.total else decimal(step.done)
    else:
        amount = f"{step.done} of {step.total}" if step.total else ""
    if isinstance(step, Timed) and step.done < step.total:
        amount += f", {roughly(step.seconds_left)} left"
    return one_line(f"{step.label}: {amount}" if amount else step.label)


class _Lines:
    """A line when a step starts, and one for each quarter of a download or of a long step.

    A step of a few slow items, such as scenes, gets a line for each that ends a silence.
    """

    def __init__(self) -> None:
        self._seen: set[tuple[str, int]] = set()
        self._last = Progress(""), monotonic()

    def show(self, event: Progress | Estimate | Drafting) -> None:
        if isinstance(event, Estimate):
            note(event.text)
        elif isinstance(event, Progress):
            mark = (event.label, 4 * event.done // event.total if event.total >= 20 else -1)
            last, when = self._last
            slow = 0 < event.total < 20 and event != last and monotonic() - when >= _QUIET_SECONDS
            slow |= isinstance(event, Timed) and monotonic() - when >= _TIMED_SECONDS
            if slow or mark not in self._seen:
                self._seen.add(mark)
                self._last = event, monotonic()
                note(describe(event))


class _Picture:
    """The current step, above the last words of the passages that are being written."""

    def __init__(self, live: Live) -> None:
        self._live = live
        self._spinner = Spinner("line")
        self._step = Progress("")
        self._estimate: list[Text] = []
        self._drafts: dict[str, str] = {}

    def show(self, event: Progress | Estimate | Drafting) -> None:
        if isinstance(event, Estimate):
            self._estimate = [Text(event.text)]
        elif isinstance(event, Progress):
            self._step = event
            self._spinner.update(text=Text(describe(event)))
        else:
            self._drafts[event.photo] = one_line(event.text)
        rows: list[RenderableType] = [*self._estimate, self._spinner]
        if self._step.total:
            rows.append(Group(ProgressBar(self._step.total, self._step.done, width=40), Text()))
        room = max(self._live.console.width - 2, 1)
        drafts = list(self._drafts.values())[-_DRAFTS_SHOWN:]
        rows += [Text(draft[-room:], style="dim", no_wrap=True, overflow="crop") for draft in drafts]
        self._live.update(Group(*rows))
