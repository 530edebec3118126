"""What models have said about an owner's photos, kept so that it is asked once."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, and_, delete, insert, select, tuple_

from store.database import Database
from store.schema import results

Key = tuple[str, str]
"""A photo's id, and a hash of the model and the prompt."""


class Results:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def get(self, keys: Sequence[Key]) -> dict[Key, str]:
        with self._database.reading() as connection:
            rows = connection.execute(select(results).where(self._among(keys)))
            return {(row.photo, row.key): row.value for row in rows}

    def put(self, values: Mapping[Key, str]) -> None:
        if not values:
            return
        with self._database.writing() as connection:
            connection.execute(delete(results).where(self._among(list(values))))
            rows = [{"photo": photo, "key": key, "value": value} for (photo, key), value in values.items()]
            connection.execute(insert(results).values(owner=self._owner), rows)

    def _among(self, keys: Sequence[Key]) -> ColumnElement[bool]:
        return and_(results.c.owner == self._owner, tuple_(results.c.photo, results.c.key).in_(keys))
