"""Deciding which albums need a book, and sharing them out among the workers."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Literal

from jobs.batch.albums import Album, bytes_of, digest
from jobs.batch.books import Books, Origin
from jobs.batch.briefs import brief_in
from jobs.batch.work import LostError, Made, Order, UnfitError, Worker
from story.errors import TalewrightError
from story.events import Progress
from story.text import counted
from story.turn import Usage

TRIES = 3
"""For an album whose worker dies, and for a worker that dies as it starts."""

Status = Literal["written", "skipped", "failed"]


@dataclass(frozen=True)
class Result:
    album: Album
    status: Status
    file: Path | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    title: str | None = None
    passages: int | None = None
    usage: Usage | None = None
    worker: str | None = None
    tries: int = 0
    seconds: float = 0


News = Result | Progress | str
"""Text is a line that is worth keeping."""


@dataclass
class _Job:
    album: Album
    tries: int = 0


class Batch:
    def __init__(self, books: Books, order: Order, tell: Callable[[News], None]) -> None:
        self._books, self._order, self._tell = books, order, tell
        self._jobs: asyncio.Queue[_Job] = asyncio.Queue()
        self._unfit: list[str] = []

    def plan(self, albums: Sequence[Album]) -> int:
        """Gives the number that need a book. The others get their result at once."""
        waiting = []
        for done, album in enumerate(albums):
            self._tell(Progress("Looking through the albums", done, len(albums)))
            if result := self._settled(album):
                self._tell(result)
            else:
                waiting.append(album)
        # An album that ended the last run, by crashing this process or the endpoint, must not hold up the rest again.
        for album in sorted(waiting, key=self._books.tried_in_vain):
            self._jobs.put_nowait(_Job(album))
        return len(waiting)

    def _settled(self, album: Album) -> Result | None:
        try:
            with album.opened() as contents:
                wishes = _wishes(self._order_for(album))
                finished = self._books.finished(album, wishes, contents.stamp(), contents.fingerprint)
            if not finished:
                self._books.claim(album)  # Now, so that names do not depend on which worker is quicker.
                return None
        except Exception as error:  # noqa: BLE001 - no album may stop the rest
            return Result(album, "failed", error=_cause(error))
        path, edited = finished
        warning = f"{path.name} has changed since it was written. Delete it to have it made again."
        return Result(album, "skipped", path, warnings=(warning,) if edited else ())

    async def run(self, workers: Sequence[Worker]) -> None:
        """Raises when no worker is left that can work, or a book cannot be saved."""
        finished = asyncio.create_task(self._jobs.join())
        serving = {asyncio.create_task(self._serve(worker)) for worker in workers}
        try:
            while serving and not finished.done():
                ended, _ = await asyncio.wait({finished, *serving}, return_when=asyncio.FIRST_COMPLETED)
                serving -= ended
                for task in ended:
                    task.result()
                if self._unfit and serving and ended != {finished}:
                    self._tell(f"A worker gave up, and the others go on. {self._unfit[-1]}")
            if not finished.done():
                raise TalewrightError(self._unfit[-1])
        finally:
            for task in (finished, *serving):
                task.cancel()
            await asyncio.gather(finished, *serving, return_exceptions=True)

    async def _serve(self, worker: Worker) -> None:
        try:
            while True:
                await self._start(worker)
                while await self._take(worker):
                    pass
        except UnfitError as error:
            self._unfit.append(str(error))

    async def _start(self, worker: Worker) -> None:
        for _ in range(TRIES):
            try:
                return await worker.start(self._tell)
            except LostError as error:
                cause = error
        raise UnfitError(f"A worker died {TRIES} times as it started. {cause}")

    async def _take(self, worker: Worker) -> bool:
        """Does one album, or puts it back. False if the worker was lost over it."""
        job = await self._jobs.get()
        job.tries += 1
        began = monotonic()

        def tell(result: Result) -> None:
            self._tell(replace(result, worker=worker.name, tries=job.tries, seconds=round(monotonic() - began, 2)))

        try:
            origin, made = await self._make(worker, job.album)
        except UnfitError:
            self._jobs.put_nowait(replace(job, tries=job.tries - 1))
            raise
        except LostError as error:
            if job.tries < TRIES:
                self._tell(f"{job.album.name}: its worker died, so it will be done again. {error}")
                self._jobs.put_nowait(job)
            else:
                tell(Result(job.album, "failed", error=f"Its worker died {TRIES} times. {error}"))
            return False
        except Exception as error:  # noqa: BLE001 - no album may stop the rest
            tell(Result(job.album, "failed", error=_cause(error)))
        else:
            tell(self._save(job.album, origin, made))
        finally:
            self._jobs.task_done()
        return True

    async def _make(self, worker: Worker, album: Album) -> tuple[Origin, Made]:
        def report(step: Progress) -> None:
            self._tell(replace(step, label=f"{album.name}: {step.label}"))

        try:
            with album.opened() as contents:
                self._tell(f"{album.name}: telling {counted(len(contents.photos), 'photo')}.")
                self._books.note_try(album)
                order, stamp = self._order_for(album), contents.stamp()
                origin = Origin(
                    wishes=_wishes(order), stamp=stamp, photos=await asyncio.to_thread(contents.fingerprint)
                )
                for photo in contents.photos:
                    await worker.add(photo.name, await asyncio.to_thread(bytes_of, photo))
            made = await worker.make(order, report)
        finally:
            await worker.clear()
        left_out = (f"Left out {file.name}: {file.cause}." for file in contents.rejected)
        return origin, replace(made, warnings=(*left_out, *made.warnings))

    def _save(self, album: Album, origin: Origin, made: Made) -> Result:
        try:
            path = self._books.write(album, origin, made.book)
        except OSError as error:
            # The next book would fare no better, and would be paid for too.
            raise TalewrightError(f"Cannot save the book of {album.name}: {error.strerror or error}.") from error
        return Result(album, "written", path, None, made.warnings, made.title, made.passages, made.usage)

    def _order_for(self, album: Album) -> Order:
        return replace(self._order, brief="\n".join(filter(None, [self._order.brief, brief_in(album.path)])))


def _wishes(order: Order) -> str:
    options = order.options
    return digest((order.brief, order.seed, options.paper, options.quality, options.cover, options.dedication))


def _cause(error: Exception) -> str:
    if isinstance(error, TalewrightError | OSError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}"
