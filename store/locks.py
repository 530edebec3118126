"""Locks that hold across processes. The system frees one when its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from store.home import private_folder
from story.errors import BusyError


class Locks:
    def __init__(self, folder: Path) -> None:
        self._folder = private_folder(folder)

    @contextmanager
    def turn(self, conversation_id: str, wait: float) -> Iterator[None]:
        name = sha256(conversation_id.encode()).hexdigest()[:32]
        lock = FileLock(self._folder / name, mode=0o600, thread_local=False)
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise BusyError("Another turn is running in this conversation. Wait for it, or stop it.") from None
        try:
            yield
        finally:
            lock.release()

    def photos(self) -> FileLock:
        """Keeps a delete from removing a file that another conversation is just taking in."""
        return FileLock(self._folder / "photos", mode=0o600)
