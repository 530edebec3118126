"""Places at a model, for which owners take turns."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import ClassVar

asker: ContextVar[str] = ContextVar("asker", default="")
"""The owner for whom this task calls models."""


class FairQueue:
    """Each free place goes to the next owner in the round, and to that owner's oldest call."""

    all_waiting: ClassVar[int] = 0
    all_running: ClassVar[int] = 0
    """In all queues of this process."""

    def __init__(self) -> None:
        self.running = 0
        self._round: OrderedDict[str, OrderedDict[asyncio.Future[int], Callable[[], int]]] = OrderedDict()

    @asynccontextmanager
    async def place(self, limit: Callable[[], int]) -> AsyncIterator[int]:
        """Waits until it is this call's turn and fewer than `limit()` run. Gives the limit that was in force."""
        owner = asker.get()
        ticket: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._round.setdefault(owner, OrderedDict())[ticket] = limit
        FairQueue.all_waiting += 1
        try:
            self._admit()
            yield await ticket
        finally:
            # A task can be cancelled after it was given a place and before it wakes.
            if ticket.done() and not ticket.cancelled():
                self._count(-1)
            self._strike(owner, ticket)
            self._admit()

    def _admit(self) -> None:
        while self._round:
            owner, calls = next(iter(self._round.items()))
            ticket, limit = next(iter(calls.items()))
            if not ticket.cancelled():
                if self.running >= (in_force := limit()):
                    return
                self._count(1)
                ticket.set_result(in_force)
                self._round.move_to_end(owner)
            self._strike(owner, ticket)

    def _strike(self, owner: str, ticket: asyncio.Future[int]) -> None:
        if (calls := self._round.get(owner)) and calls.pop(ticket, None):
            FairQueue.all_waiting -= 1
            if not calls:
                del self._round[owner]

    def _count(self, change: int) -> None:
        self.running += change
        FairQueue.all_running += change
