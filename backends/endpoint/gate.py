"""The limit on calls at once to one server."""

import asyncio
from contextlib import AbstractAsyncContextManager
from time import monotonic
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from backends.fair_queue import FairQueue

MANY = 100
"""So that the questions on nine drafts, some eight on each, go in one wave."""
FEW = 4
"""For a server that works through a queue, where a long wait would look like no answer."""
_NARROW_SECONDS = 600

_gates: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], "Gate"] = WeakValueDictionary()


class Gate:
    def __init__(self) -> None:
        self._queue = FairQueue()
        self._narrow_until = 0.0

    @classmethod
    def of(cls, url: str) -> "Gate":
        """All models, roles and turns at one host and port share it."""
        return _gates.setdefault((asyncio.get_running_loop(), urlsplit(url).netloc), cls())

    def place(self, limit: int) -> AbstractAsyncContextManager[int]:
        """Waits for one, with owners taking turns. Gives the limit that was in force."""
        return self._queue.place(lambda: min(limit, FEW) if monotonic() < self._narrow_until else limit)

    @property
    def crowded(self) -> bool:
        """More than a few calls are running, or the server has lately turned so many away."""
        return self._queue.running > FEW or monotonic() < self._narrow_until

    def narrow(self) -> None:
        """Lets only a few through, for a while."""
        self._narrow_until = monotonic() + _NARROW_SECONDS
