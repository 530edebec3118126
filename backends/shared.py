"""A load that several callers wait for."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Generic, TypeVar

from story.events import Progress

_Loaded = TypeVar("_Loaded")


class SharedLoad(Generic[_Loaded]):
    """It outlives a cancelled caller. After a failure, the next call tries again."""

    def __init__(self, load: Callable[[], Coroutine[None, None, _Loaded]]) -> None:
        self._load = load
        self._task: asyncio.Task[_Loaded] | None = None
        self._watchers: list[Callable[[Progress], None]] = []
        self._latest: Progress | None = None

    async def get(self, on_progress: Callable[[Progress], None] | None) -> _Loaded:
        task = self._task
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            self._latest = None
            task = self._task = asyncio.create_task(self._load())
            # A failure is no news to asyncio's log when every caller has left.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        if task.done():
            return task.result()
        watcher = on_progress or (lambda _: None)
        if self._latest:
            watcher(self._latest)
        self._watchers.append(watcher)
        try:
            await asyncio.wait([task])
        finally:
            self._watchers.remove(watcher)
        return task.result()

    def report(self, progress: Progress) -> None:
        self._latest = progress
        for watcher in tuple(self._watchers):
            watcher(progress)
