"""The numbers by which each process knows that what it derived from the database is out of date."""

from secrets import randbelow

from sqlalchemy import Connection, delete, insert, select

from store.schema import index_versions


def current(connection: Connection, owner: str, name: str) -> int:
    return connection.scalar(select(index_versions.c.version).filter_by(owner=owner, name=name)) or 0


def advance(connection: Connection, owner: str, name: str) -> None:
    # Not a count, which would start again for a new account with an erased one's name.
    version = randbelow(2**31 - 1) + 1
    connection.execute(delete(index_versions).filter_by(owner=owner, name=name))
    connection.execute(insert(index_versions).values(owner=owner, name=name, version=version))
