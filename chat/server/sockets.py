"""Ends a socket when its session ends, whichever replica or command ended that."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.concurrency import run_in_threadpool
from starlette.types import Message, Receive

from store.accounts import Accounts
from story.errors import StoreError

LOOK_SECONDS = 1
_TABS = 50
"""Of one session, on one replica."""


class Sockets:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._open: dict[str, set[asyncio.Future[Message]]] = {}
        """By token, the last message of each socket."""
        self._looking: asyncio.Task[None] | None = None

    def has_room(self, token: str) -> bool:
        return len(self._open.get(token, ())) < _TABS

    @contextmanager
    def watching(self, token: str, receive: Receive) -> Iterator[Receive]:
        end: asyncio.Future[Message] = asyncio.Future()

        async def until_the_end() -> Message:
            coming = asyncio.ensure_future(receive())
            try:
                await asyncio.wait([coming, end], return_when=asyncio.FIRST_COMPLETED)
                return end.result() if end.done() else coming.result()
            finally:
                coming.cancel()

        self._open.setdefault(token, set()).add(end)
        if not self._looking or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        try:
            yield until_the_end
        finally:
            self._open[token].remove(end)
            if not self._open[token]:
                del self._open[token]

    async def _look(self) -> None:
        """One query for all. While the database is away, a socket can reach no story either."""
        while self._open:
            await asyncio.sleep(LOOK_SECONDS)
            tokens = set(self._open)
            with suppress(StoreError):
                ended = tokens - (await run_in_threadpool(self._accounts.signed_in, tokens)).keys()
                for end in (end for token in ended for end in self._open.get(token, ()) if not end.done()):
                    end.set_result({"type": "websocket.disconnect", "code": 1008})
