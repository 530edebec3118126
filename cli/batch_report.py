"""Showing a batch: a line for each album as it ends, and a summary however the run ends."""

import sys
from collections import Counter
from contextlib import ExitStack
from time import monotonic

from cli.output import Output, note, one_line
from cli.progress import Watcher, watching
from jobs.batch.run import News, Result, Status
from story.events import Progress
from story.text import counted


class BatchReport:
    def __init__(self, output: Output, albums: int) -> None:
        self.failed: list[Result] = []
        self._output, self._albums = output, albums
        self._counts: Counter[Status] = Counter()
        self._began = monotonic()
        self._live = ExitStack()
        self._watcher: Watcher | None = None

    def show(self, news: News) -> None:
        if isinstance(news, Progress):
            # In a log, the steps of a thousand albums would bury the results.
            if sys.stderr.isatty() or news.unit == "bytes":
                self._watcher = self._watcher or self._live.enter_context(watching())
                self._watcher(news)
            return
        self.pause()
        note(news) if isinstance(news, str) else self._result(news)

    def pause(self) -> None:
        """Takes the live line off the terminal, so that another can be printed."""
        self._live.close()
        self._watcher = None

    def close(self) -> None:
        self.pause()
        written, skipped, failed = (self._counts[status] for status in ("written", "skipped", "failed"))
        left, seconds = self._albums - self._counts.total(), round(monotonic() - self._began, 1)
        counts = {"albums": self._albums, "written": written, "skipped": skipped, "failed": failed, "left": left}
        parts = {"written": written, "already done": skipped, "failed": failed, "still to do": left}
        told = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)
        lines = [f"{counted(self._albums, 'album')}: {told}."]
        lines += [one_line(f"Failed: {result.album.name}: {result.error}") for result in self.failed]
        if failed or left:
            lines.append("The same command does what is missing, and skips the finished books.")
        self._output.result({"summary": counts | {"seconds": seconds}}, "\n".join(lines))

    def _result(self, result: Result) -> None:
        self._counts[result.status] += 1
        if result.status == "failed":
            self.failed.append(result)
        outcome = {
            "written": f"wrote {result.file} ({counted(result.passages or 0, 'passage')}, {result.seconds:.0f} s).",
            "skipped": f"already done, in {result.file}.",
            "failed": f"failed. {result.error}",
        }[result.status]
        line = one_line(f"[{self._counts.total()}/{self._albums}] {result.album.name}: {outcome}")
        record = vars(result) | {
            "album": result.album.name,
            "path": str(result.album.path),
            "file": result.file and str(result.file),
            "usage": result.usage and result.usage.model_dump(),
        }
        self._output.result(record, line)
        if self._output.as_json:
            note(line)
        for warning in result.warnings:
            note(f"{result.album.name}: {warning}")
