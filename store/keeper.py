"""Keeping photo files in step with what uses them."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from store import uses
from store.database import Database
from store.locks import Locks
from store.photo_files import PhotoFiles


class Keeper:
    def __init__(self, database: Database, locks: Locks, files: PhotoFiles) -> None:
        self._database, self._locks = database, locks
        self.files = files

    @contextmanager
    def changing(self) -> Iterator[tuple[Connection, set[str]]]:
        """A transaction, and a set for the photos that it lets go of. Those that nothing else uses are deleted."""
        released: set[str] = set()
        with self._locks.photos():
            with self._database.writing() as connection:
                yield connection, released
                unused = uses.forget_unused(connection, released | self.files.marked())
                self.files.mark(unused)
            for photo_id in unused:
                self.files.remove(photo_id)
            self.files.remove_unfinished()
