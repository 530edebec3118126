"""An owner's locks, which hold across processes. One is freed when its process dies."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from hashlib import sha256
from math import inf
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from store.home import private_folder
from story.errors import BusyError
from story.text import counted

Release = Callable[[], None]

_POLL_SECONDS = 0.02


class NamedLocks(Protocol):
    def take(self, name: str) -> Release | None:
        """None if it is held, even by this thread."""


class FileLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = private_folder(folder)

    def take(self, name: str) -> Release | None:
        lock = FileLock(self._folder / sha256(name.encode()).hexdigest()[:32], mode=0o600, thread_local=False)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            return None
        return lock.release


class Locks:
    def __init__(self, named: NamedLocks, owner: str, most_turns: int | None) -> None:
        self._named, self._owner, self._most_turns = named, owner, most_turns

    def turn(self, conversation_id: str, wait: float) -> AbstractContextManager[None]:
        busy = "Another turn is running in this conversation. Wait for it, or stop it."
        return self._any_of([f"turn {conversation_id}"], wait, busy)

    def place(self) -> AbstractContextManager[None]:
        if self._most_turns is None:
            return nullcontext()
        busy = (
            f"You already have {counted(self._most_turns, 'turn')} running, which is this server's limit. "
            "Wait for one to end, or stop it."
        )
        return self._any_of(self._places(), 0, busy)

    @contextmanager
    def all_places(self) -> Iterator[None]:
        """While it is held, no turn of the owner's runs."""
        with ExitStack() as held:
            for name in self._places():
                held.enter_context(self._any_of([name], 1, "One of its turns is still running."))
            yield

    def _places(self) -> list[str]:
        return [f"place {number}" for number in range(self._most_turns or 0)]

    def photos(self) -> AbstractContextManager[None]:
        """Keeps a delete from removing a file that another conversation is just taking in."""
        return self._any_of(["photos"], inf, "")

    @contextmanager
    def _any_of(self, names: Sequence[str], wait: float, busy: str) -> Iterator[None]:
        deadline = time.monotonic() + wait
        while not (release := next(filter(None, (self._named.take(f"{self._owner}\0{one}") for one in names)), None)):
            if time.monotonic() >= deadline:
                raise BusyError(busy)
            time.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            release()
