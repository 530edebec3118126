"""The database on a PostgreSQL server, which replicas share."""

from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import Connection, Engine, NullPool, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from store.advisory_locks import AdvisoryLocks, number_of
from store.database import Database
from story.errors import StoreError

_FORM = (
    "TALEWRIGHT_DATABASE_URL must read postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with an @ in the password written as %40."
)
# A host that has died closes no connection. With these, either side gives the other up within half a minute.
_CLIENT = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 25_000}
_SESSION = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
    "SET tcp_user_timeout = 25000; SET lock_timeout = '30s'"
)


class Postgres(Database):
    def __init__(self, url: str) -> None:
        self.locks = AdvisoryLocks(_engine(url, poolclass=NullPool), self._cause)
        super().__init__(_engine(url, pool_size=10, max_overflow=10), "The database")

    def _begun(self, write: bool) -> Connection:
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        if write:
            lock = number_of(f"writing {self._owner}")
            begin = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({lock})"
        if self.locks.are_lost():
            self.locks.renew()
        try:
            return self._connect(begin)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        # The server has restarted, and the pool has dropped all its connections.
        self.locks.renew()
        return self._connect(begin)

    def _cause(self, error: DBAPIError) -> str:
        if isinstance(error.orig, psycopg.Error) and (message := error.orig.diag.message_primary):
            return f"The database failed: {message}."
        return f"The database cannot be used: {str(error.orig).strip().splitlines()[0]}."

    def verify(self) -> None:
        with self.reading() as connection:
            connection.execute(text("SELECT 1 FROM conversations LIMIT 1"))

    def erase_log(self) -> None:
        """Deleted rows stay in the server's files until it vacuums them, which is its operator's to set."""

    def close(self) -> None:
        self.locks.close()
        super().close()


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold one. Turns and stories are JSON, which escapes it, so only names lose theirs."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\ufffd"))


def _engine(written: str, **pooling: object) -> Engine:
    try:
        url = make_url(written)
    except (ArgumentError, ValueError):
        raise StoreError(_FORM) from None
    # The rest of a password would pass for the host, which errors name.
    if url.get_backend_name() not in ("postgresql", "postgres") or "@" in f"{url.host}{url.database}{url.query}":
        raise StoreError(_FORM)
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={name: value for name, value in _CLIENT.items() if name not in url.query}
        | {"client_encoding": "utf8"},
        # So that the driver adds no BEGIN of its own to ours, which takes the lock in the same round trip.
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        **pooling,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: psycopg.Connection[Any], _: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise StoreError(f"The database's encoding is {encoding}. Create one with: createdb -E UTF8 -T template0")
        connection.adapters.register_dumper(str, _WithoutNul)
        connection.execute(_SESSION)

    return engine
