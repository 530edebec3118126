"""The picture library: its pictures, what a model saw in each, and their vectors by embedder."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from pydantic import Field
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from store import catalogue, index_versions, uses
from store.database import Database
from store.keeper import Keeper
from store.schema import library_pictures, library_vectors
from store.vector_index import VectorIndex
from story.base import Frozen
from story.fiction import Kind
from story.photo import Photo

_INDEX = "pictures"
_USABLE = library_pictures.c.caption != ""


class LibraryPicture(Frozen):
    photo: Photo
    credit: str = ""
    caption: str | None = None
    """None until it is described. Empty if there is nothing to see, and then it is never found."""
    suits: dict[Kind, float] = Field(default_factory=dict)
    """How well, from 0 to 1."""


class Library:
    def __init__(self, database: Database, keeper: Keeper, owner: str) -> None:
        self._database, self._keeper, self._owner = database, keeper, owner
        self._index = VectorIndex()

    def close(self) -> None:
        self._index.close()

    def is_empty(self) -> bool:
        """Of pictures that can be found."""
        with self._database.reading() as connection:
            return not connection.scalar(
                select(select(library_pictures).filter_by(owner=self._owner).where(_USABLE).exists())
            )

    def pictures(self) -> list[LibraryPicture]:
        """By name."""
        return sorted(self._read(), key=lambda one: (one.photo.name.casefold(), one.photo.id))

    def add(self, photo: Photo, original: Path, preview: bytes, credit: str = "") -> bool:
        """Whether it is new."""
        with self._keeper.adding_then_using(photo.id, original, preview) as connection:
            if self._has(connection, photo.id):
                return False
            body = LibraryPicture(photo=photo, credit=credit).model_dump_json()
            connection.execute(insert(library_pictures).values(owner=self._owner, photo=photo.id, body=body))
        return True

    def describe(self, pictures: Sequence[LibraryPicture]) -> None:
        """Records their captions. The first description stands, so that no vector is of another."""
        with self._database.writing() as connection:
            for one in pictures:
                row = update(library_pictures).filter_by(owner=self._owner, photo=one.photo.id, caption=None)
                connection.execute(row.values(caption=one.caption, body=one.model_dump_json()))

    def remove(self, photo_ids: Collection[str]) -> None:
        """Conversations and saved characters keep those that they use."""
        with self._keeper.changing() as (connection, released):
            for photo_id in photo_ids:
                connection.execute(delete(library_pictures).filter_by(owner=self._owner, photo=photo_id))
            released.update(photo_ids)
            index_versions.advance(connection, self._owner, _INDEX)
        self._database.erase_log()

    def lend(self, photo_id: str, conversation_id: str) -> bool:
        """Makes the conversation hold the picture, unless it has been removed meanwhile."""
        with self._database.writing() as connection:
            catalogue.owned(connection, self._owner, conversation_id)
            if there := self._has(connection, photo_id):
                uses.add(connection, conversation_id, photo_id)
        return there

    # Vectors

    def lent(self) -> set[str]:
        """The photos that the owner's conversations hold."""
        with self._database.reading() as connection:
            return set(connection.scalars(uses.in_conversations(self._owner)))

    def without_vectors(self, embedder: str) -> list[LibraryPicture]:
        embedded = select(library_vectors.c.photo).filter_by(owner=self._owner, embedder=embedder)
        return self._read(_USABLE, library_pictures.c.photo.not_in(embedded))

    def put_vectors(self, embedder: str, vectors: Mapping[str, bytes]) -> None:
        with self._database.writing() as connection:
            for photo_id, vector in vectors.items():
                key = {"owner": self._owner, "photo": photo_id, "embedder": embedder}
                connection.execute(delete(library_vectors).filter_by(**key))
                if self._has(connection, photo_id):
                    connection.execute(insert(library_vectors).values(**key, vector=vector))
            index_versions.advance(connection, self._owner, _INDEX)

    def nearest(self, embedder: str, vector: bytes, count: int) -> list[LibraryPicture]:
        """Among the vectors of that embedder, as any process has left them. The first call imports Chroma."""
        query = select(library_vectors).filter_by(owner=self._owner, embedder=embedder).order_by("photo")
        with self._database.reading() as connection:
            version = embedder, index_versions.current(connection, self._owner, _INDEX)
            ids = self._index.nearest(
                vector, count, version, lambda: {row.photo: row.vector for row in connection.execute(query)}
            )
        return sorted(self._read(library_pictures.c.photo.in_(ids)), key=lambda one: ids.index(one.photo.id))

    def _read(self, *conditions: ColumnElement[bool]) -> list[LibraryPicture]:
        query = select(library_pictures.c.body).filter_by(owner=self._owner).where(*conditions).order_by("photo")
        with self._database.reading() as connection:
            return [LibraryPicture.model_validate_json(body) for body in connection.scalars(query)]

    def _has(self, connection: Connection, photo_id: str) -> bool:
        query = select(library_pictures.c.photo).filter_by(owner=self._owner, photo=photo_id)
        return connection.scalar(query) is not None
