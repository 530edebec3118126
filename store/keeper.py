"""Keeping an owner's photo files in step with what uses them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from store import uses
from store.allowance import Allowance
from store.database import Database
from store.locks import Locks
from store.photo_files import PhotoFiles
from story.errors import StoreError


class Keeper:
    """No file is written or removed within a transaction, which would keep the owner's turns waiting on a bucket."""

    def __init__(self, database: Database, locks: Locks, files: PhotoFiles, allowance: Allowance, owner: str) -> None:
        self._database, self._locks, self._files = database, locks, files
        self._allowance, self._owner = allowance, owner

    @contextmanager
    def using_then_adding(self, photo_id: str, original: Path, preview: bytes) -> Iterator[Connection]:
        """For a conversation, whose use lets `clear_unfinished` find the files of a process that was killed."""
        with self._locks.photos():
            with self._database.writing() as connection:
                yield connection
                self._claim(connection, photo_id, original, preview)
            self._files.add(photo_id, original, preview)

    @contextmanager
    def adding_then_using(self, photo_id: str, original: Path, preview: bytes) -> Iterator[Connection]:
        """For the library, where a picture is on show as soon as it has a row."""
        with self._locks.photos():
            with self._database.writing() as connection:
                self._claim(connection, photo_id, original, preview)
            self._files.add(photo_id, original, preview)
            with self._database.writing() as connection:
                yield connection

    def _claim(self, connection: Connection, photo_id: str, original: Path, preview: bytes) -> None:
        self._allowance.claim(connection, "photo", photo_id, original.stat().st_size + len(preview))

    @contextmanager
    def changing(self) -> Iterator[tuple[Connection, set[str]]]:
        """A transaction, and a set for the photos that it lets go of. Those that nothing else uses are deleted."""
        released: set[str] = set()
        with self._locks.photos():
            with self._database.writing() as connection:
                yield connection, released
                claimed = self._allowance.claimed(connection, "photo")
                unused = uses.forget_unused(connection, self._owner, released.union(claimed, self._files.marked()))
                self._files.mark(unused)
            try:
                for photo_id in unused:
                    self._files.remove(photo_id)
            except StoreError as error:
                raise StoreError(f"That is done, but its photos stay until your next delete. {error}") from error
            self._files.remove_unfinished()
            if gone := unused.intersection(claimed):
                with self._database.writing() as connection:
                    self._allowance.release(connection, "photo", gone)
