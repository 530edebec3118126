"""The limit on calls at once to one server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

MANY = 100
"""So that the questions on nine drafts, some eight on each, go in one wave."""
FEW = 4
"""For a server that works through a queue, where a long wait would look like no answer."""
_NARROW_SECONDS = 600

_gates: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], "Gate"] = WeakValueDictionary()


class Gate:
    def __init__(self) -> None:
        self._running = 0
        self._freed = asyncio.Event()
        self._narrow_until = 0.0

    @classmethod
    def of(cls, url: str) -> "Gate":
        """All models, roles and turns at one host and port share it."""
        return _gates.setdefault((asyncio.get_running_loop(), urlsplit(url).netloc), cls())

    @asynccontextmanager
    async def place(self, limit: int) -> AsyncIterator[int]:
        """Waits for one, in the order of asking. Gives the limit that was in force."""
        while self._running >= (in_force := min(limit, FEW) if monotonic() < self._narrow_until else limit):
            await self._freed.wait()
        self._running += 1
        try:
            yield in_force
        finally:
            self._running -= 1
            self._freed.set()
            self._freed.clear()

    @property
    def crowded(self) -> bool:
        """More than a few calls are running, or the server has lately turned so many away."""
        return self._running > FEW or monotonic() < self._narrow_until

    def narrow(self) -> None:
        """Lets only a few through, for a while."""
        self._narrow_until = monotonic() + _NARROW_SECONDS
