"""What the store asks of a database: transactions, at the current revision."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Self

from sqlalchemy import Connection, Engine, exc, inspect, text

from store.schema import REVISION
from story.errors import NewerError, StoreError


class Database(ABC):
    def __init__(self, engine: Engine, name: str) -> None:
        self._engine, self._name = engine, name
        self._owner = ""
        try:
            with self.writing() as connection:
                _migrate(connection, name)
        except BaseException:
            self.close()
            raise

    def of(self, owner: str) -> Self:
        """The same database, for one whose writing need not wait for any other owner's."""
        view = copy(self)
        view._owner = owner
        return view

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """It sees the database as at one moment."""
        with self._transaction(write=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One at a time for an owner, in all processes."""
        with self._transaction(write=True) as connection:
            yield connection

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Connection]:
        try:
            with self._begun(write) as connection:
                yield connection
                connection.commit()
        except exc.DBAPIError as error:
            # The driver's own error may quote a row, and must not reach a log.
            raise StoreError(self._cause(error)) from None
        except exc.TimeoutError:
            raise StoreError("The database is too busy. Try again in a moment.") from None

    def _connect(self, begin: str) -> Connection:
        connection = self._engine.connect()
        try:
            connection.exec_driver_sql(begin)
        except BaseException:
            connection.close()
            raise
        return connection

    @abstractmethod
    def _begun(self, write: bool) -> Connection: ...

    @abstractmethod
    def _cause(self, error: exc.DBAPIError) -> str: ...

    @abstractmethod
    def verify(self) -> None:
        """Raises `StoreError` if it is not sound."""

    @abstractmethod
    def erase_log(self) -> None:
        """After a delete, clears what copies of the text it can."""

    def close(self) -> None:
        self._engine.dispose()


def _migrate(connection: Connection, name: str) -> None:
    found = None
    if inspect(connection).has_table("alembic_version"):
        found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found == REVISION:
        return
    # Imported late: Alembic takes longer to import than `talewright list` takes to run.
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "store:migrations")
    try:
        command.upgrade(settings, REVISION)
    except util.CommandError as error:
        raise NewerError(f"{name} was written by a newer Talewright (format {found}). Upgrade to open it.") from error
