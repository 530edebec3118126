"""The sentences of a shelf that are nearest a vector.

To put every sentence of a large shelf into Chroma would keep a fresh process waiting. So the signs of the vectors, at
a bit for each number, say which sentences are worth putting in for a query, and Chroma finds the nearest of those.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, Connection, and_, func, insert, select

from store import index_versions
from store.database import Database
from store.schema import shelf_books, shelf_sentences, shelf_vectors
from store.vector_index import VectorIndex
from story.shelf import ShelfBook

if TYPE_CHECKING:
    from numpy import float32, uint8
    from numpy.typing import NDArray

_INDEX = "sentences"
_SHORTLIST = 500
_ID = shelf_sentences.c.id
_SENTENCES = shelf_sentences.join(shelf_books)


@dataclass(frozen=True, eq=False)
class Sentence:
    place: int
    """Within a book, a later sentence has a higher one."""
    text: str
    book: ShelfBook
    vector: "NDArray[float32]"


def on_shelf(owner: str, genre: str) -> ColumnElement[bool]:
    own = shelf_books.c.owner == owner
    return and_(own, shelf_books.c.genre == genre) if genre else own


class ShelfIndex:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner
        self._index = VectorIndex()
        self._signs: tuple[Hashable, Sequence[int], bytes] = (None, (), b"")

    def close(self) -> None:
        self._index.close()

    def outdate(self, connection: Connection) -> None:
        index_versions.advance(connection, self._owner, _INDEX)

    def waiting(self, embedder: str, genre: str) -> int:
        """How many sentences have no vector."""
        query = select(func.count()).select_from(_SENTENCES).where(self._lacks(embedder, genre))
        with self._database.reading() as connection:
            return connection.scalar(query) or 0

    def without_vectors(self, embedder: str, genre: str, most: int) -> dict[int, str]:
        query = select(_ID, shelf_sentences.c.text).select_from(_SENTENCES).where(self._lacks(embedder, genre))
        with self._database.reading() as connection:
            return {row.id: row.text for row in connection.execute(query.order_by(_ID).limit(most))}

    def put_vectors(self, embedder: str, places: Sequence[int], vectors: "NDArray[float32]") -> None:
        """Another process may have done some of them, or removed their book."""
        import numpy as np

        query = select(_ID).select_from(_SENTENCES).where(self._lacks(embedder, ""), _ID.in_(places))
        with self._database.writing() as connection:
            wanted = set(connection.scalars(query))
            rows = [
                {"sentence": place, "signs": np.packbits(row > 0).tobytes(), "vector": row.astype("<f2").tobytes()}
                for place, row in zip(places, vectors, strict=True)
                if place in wanted
            ]
            if rows:
                connection.execute(insert(shelf_vectors).values(embedder=embedder), rows)
                self.outdate(connection)

    def nearest(self, embedder: str, genre: str, vector: "NDArray[float32]", count: int) -> list[Sentence]:
        """The nearest first, as any process has left the shelf. The first call imports Chroma."""
        import numpy as np

        rows = select(_ID).select_from(_SENTENCES.join(shelf_vectors)).where(shelf_vectors.c.embedder == embedder)
        whole = rows.add_columns(shelf_sentences.c.text, shelf_books.c.body, shelf_vectors.c.vector)
        with self._database.reading() as connection:

            def read(ids: Sequence[str]) -> dict[str, Sentence]:
                found = connection.execute(whole.where(_ID.in_([int(id_) for id_ in ids])))
                return {
                    str(place): Sentence(
                        place, text, ShelfBook.model_validate_json(body), np.frombuffer(half, "<f2").astype(np.float32)
                    )
                    for place, text, body, half in found
                }

            version = embedder, genre, index_versions.current(connection, self._owner, _INDEX)
            known, places, signs = self._signs
            if known != version:
                query = rows.add_columns(shelf_vectors.c.signs).where(on_shelf(self._owner, genre))
                every = connection.execute(query.order_by(_ID)).all()
                places, signs = [row.id for row in every], b"".join(row.signs for row in every)
                self._signs = version, places, signs
            if not places:
                return []
            scores = _agreement(np.frombuffer(signs, np.uint8).reshape(len(places), -1), vector)
            shortlist = [str(places[index]) for index in np.argsort(-scores, kind="stable")[:_SHORTLIST]]
            ids = self._index.nearest_with(
                vector.tobytes(),
                count,
                version,
                shortlist,
                lambda missing: {id_: one.vector.tobytes() for id_, one in read(missing).items()},
            )
            found = read(ids)
        return [found[id_] for id_ in ids]

    def _lacks(self, embedder: str, genre: str) -> ColumnElement[bool]:
        embedded = select(shelf_vectors.c.sentence).filter_by(sentence=_ID, embedder=embedder).exists()
        return and_(on_shelf(self._owner, genre), ~embedded)


def _agreement(signs: "NDArray[uint8]", vector: "NDArray[float32]") -> "NDArray[float32]":
    """For each row, the sum of the vector's numbers where the row's are positive. Bytes are looked up, not unpacked."""
    import numpy as np

    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    by_byte = np.pad(vector, (0, -len(vector) % 8)).reshape(-1, 8) @ bits.T
    scores = np.zeros(len(signs), np.float32)
    for column, table in zip(signs.T, by_byte, strict=True):
        scores += table[column]
    return scores
