"""The database as one file in the data folder."""

import sqlite3
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from store.database import Database
from store.home import private
from story.errors import StoreError


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        self.path = path
        engine = _engine(path)
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            super().__init__(engine, str(path))

    def _begun(self, write: bool) -> Connection:
        # A deferred transaction that reads and then writes fails at once if another process wrote in between.
        return self._connect("BEGIN IMMEDIATE" if write else "BEGIN")

    def _cause(self, error: DBAPIError) -> str:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            return f"Cannot save in {self.path.parent}: the disk is full. Free some space."
        if code == sqlite3.SQLITE_IOERR:  # Also for a quota, and for a disk that is full as the log is opened.
            return f"Cannot use {self.path.parent}: the disk is full or failing ({error.orig}). Free some space."
        return f"The database {self.path} failed: {error.orig}."

    def verify(self) -> None:
        """Reads every page, and raises if one is damaged."""
        with self.reading() as connection:
            if (finding := connection.scalar(text("PRAGMA quick_check(1)"))) != "ok":
                raise StoreError(f"The database {self.path} is damaged: {finding}.")

    def erase_log(self) -> None:
        """Writes the database anew and empties its log, in both of which deleted text would linger.

        Even with `secure_delete`, rows that once moved between pages have left copies in the pages' free space.
        """
        lingers = f"It is deleted, but pieces of its text may stay in {self.path} until the next delete"
        try:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except DBAPIError as error:
            raise StoreError(f"{lingers}: {error.orig}.") from error
        if busy:
            raise StoreError(f"{lingers}: another program is reading the database.")


def _engine(path: Path) -> Engine:
    # SQLite gives its log files the mode of the database.
    try:
        private(path).touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"Cannot open the database {path}: {error.strerror}.") from error
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": 30, "isolation_level": None},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;")
        # Some builds default to NORMAL, with which a power cut takes back the last commits.
        connection.execute("PRAGMA synchronous=FULL")

    return engine
