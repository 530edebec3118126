"""The room that an owner takes on a server, and its limit.

A file is entered in `sizes` before it is written, and struck out after it is removed. So the table also tells what a
killed replica, or a bucket that failed, has left to remove.
"""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, Literal

from rich.filesize import decimal
from sqlalchemy import Column, Connection, LargeBinary, Select, cast, delete, func, insert, select

from store import schema
from store.schema import conversations, sizes
from story.errors import LimitError

Kind = Literal["photo", "handout", "book"]

_MARGIN = 1.05
"""For messages only, since pictures, books and characters are removed by asking in the chat."""
_IN_CONVERSATIONS = (schema.turns.c.body, schema.versions.c.body, schema.search_texts.c.folded)
_OWNED = (
    conversations.c.title,
    schema.characters.c.body,
    schema.results.c.value,
    schema.library_pictures.c.body,
    schema.library_vectors.c.vector,
)


class Allowance:
    """Without a limit, as in the local product, it counts nothing. Change it in the owner's `writing()`."""

    def __init__(self, owner: str, limit: int | None) -> None:
        self._owner, self.limit = owner, limit

    def used(self, connection: Connection) -> int:
        def total(column: Column[Any]) -> Select[tuple[int]]:
            # Neither way reads a long value to measure it.
            if connection.dialect.name == "sqlite":
                return select(func.sum(func.length(cast(column, LargeBinary))))
            return select(func.sum(func.octet_length(column)))

        own = conversations.c.owner == self._owner
        sums = [
            select(func.sum(sizes.c.size)).filter_by(owner=self._owner),
            *(total(column).where(column.table.c.owner == self._owner) for column in _OWNED),
            *(total(column).join_from(column.table, conversations).where(own) for column in _IN_CONVERSATIONS),
        ]
        return int(sum(filter(None, connection.execute(select(*(one.scalar_subquery() for one in sums))).one())))

    def check(self, connection: Connection, *, message: bool = False) -> None:
        """Call it after the change, which the error takes back."""
        if self.limit is not None and (used := self.used(connection)) > self.limit * (_MARGIN if message else 1):
            raise LimitError(
                f"There is no room for this: it would bring you to {decimal(used)}, and this server keeps "
                f"{decimal(self.limit)} for each person. Delete a conversation, or remove pictures from your library "
                "or books from your shelves, and try again."
            )

    def claim(self, connection: Connection, kind: Kind, name: str, size: int) -> None:
        """What is already entered is not counted twice."""
        key = {"owner": self._owner, "kind": kind, "name": name}
        if self.limit is not None and not connection.execute(select(sizes.c.size).filter_by(**key)).first():
            added = datetime.now(UTC).isoformat(timespec="microseconds")
            connection.execute(insert(sizes).values(**key, size=size, added=added))
            self.check(connection)

    def claimed(self, connection: Connection, kind: Kind) -> dict[str, int]:
        """Sizes by name, the latest first."""
        if self.limit is None:
            return {}
        query = select(sizes).filter_by(owner=self._owner, kind=kind).order_by(sizes.c.added.desc())
        return {row.name: row.size for row in connection.execute(query)}

    def release(self, connection: Connection, kind: Kind, names: Collection[str]) -> None:
        for name in names:
            connection.execute(delete(sizes).filter_by(owner=self._owner, kind=kind, name=name))
