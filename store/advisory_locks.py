"""Locks that hold across replicas. PostgreSQL frees them when the connection of a dead replica closes."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from store.locks import Release
from story.errors import StoreError


def number_of(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8]) >> 1


class AdvisoryLocks:
    """All on one connection. PostgreSQL would give it a lock twice, so the process keeps its own list too."""

    def __init__(self, engine: Engine, cause: Callable[[DBAPIError], str]) -> None:
        """The engine must have no pool, so that closing a connection frees its locks."""
        self._engine, self._cause = engine, cause
        self._connection: Connection | None = None
        self._held: set[int] = set()
        self._guard = threading.RLock()

    def take(self, name: str) -> Release | None:
        number = number_of(name)
        with self._guard:
            if number in self._held or not self._ask(f"pg_try_advisory_lock({number})"):
                return None
            self._held.add(number)
        return partial(self._release, number)

    def _release(self, number: int) -> None:
        with self._guard:
            self._held.remove(number)
            if self._connection:
                with suppress(StoreError):  # The connection is closed, and the lock has gone with it.
                    self._ask(f"pg_advisory_unlock({number})")

    def are_lost(self) -> bool:
        return bool(self._held) and not self._connection

    def renew(self) -> None:
        """Takes again what a restart of the server has freed.

        Another replica may have been quicker. Then the first to save a later turn wins, and the other's save fails.
        """
        with self._guard:
            self._ask("true")

    def _ask(self, call: str) -> bool:
        if self._connection:
            with suppress(DBAPIError):
                return _select(self._connection, call)
            self.close()
        try:
            self._connection = self._engine.connect()
            for number in self._held:
                _select(self._connection, f"pg_try_advisory_lock({number})")
            return _select(self._connection, call)
        except DBAPIError as error:
            self.close()
            raise StoreError(self._cause(error)) from None

    def close(self) -> None:
        with self._guard:
            if self._connection:
                with suppress(DBAPIError):
                    self._connection.close()
                self._connection = None


def _select(connection: Connection, call: str) -> bool:
    return bool(connection.exec_driver_sql(f"SELECT {call}").scalar())
