"""Shelves: books by genre, the sentences that can be borrowed from them, and what shows a copy."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, delete, insert, select, update

from store import index_versions
from store.allowance import Allowance
from store.database import Database
from store.runs import Runs, packed
from store.schema import shelf_books, shelf_sentences
from store.shelf_index import ShelfIndex, on_shelf
from story.shelf import ShelfBook

_BOOKS = "books"
_VECTOR_BYTES = 1000
"""For a sentence's vector. It is made later, and is counted from the start so that no book is left half indexed."""


class Shelves:
    """Wherever a genre is asked for, an empty one means every shelf."""

    def __init__(self, database: Database, allowance: Allowance, owner: str) -> None:
        self._database, self._allowance, self._owner = database, allowance, owner
        self.index = ShelfIndex(database, owner)
        self._runs = (0, Runs())

    def books(self) -> list[ShelfBook]:
        """By genre and title."""
        with self._database.reading() as connection:
            bodies = connection.scalars(select(shelf_books.c.body).filter_by(owner=self._owner))
            found = [ShelfBook.model_validate_json(body) for body in bodies]
        return sorted(found, key=lambda book: (book.genre, book.title.casefold(), book.id))

    def genres(self) -> list[str]:
        return list(dict.fromkeys(book.genre for book in self.books()))

    def add(self, book: ShelfBook, text: str, sentences: Sequence[str], counts: Mapping[str, int]) -> bool:
        """Whether it is new. All of it goes in, or nothing. Of its `text`, only hashes are kept."""
        key = {"owner": self._owner, "id": book.id}
        counted, runs = json.dumps(counts), packed(text)
        row = {"genre": book.genre, "body": book.model_dump_json(), "counts": counted, "runs": runs}
        size = len(counted) + len(runs) + sum(len(sentence.encode()) + _VECTOR_BYTES for sentence in sentences)
        with self._database.writing() as connection:
            if connection.scalar(select(shelf_books.c.id).filter_by(**key)):
                return False
            self._allowance.claim(connection, "book", book.id, size)
            connection.execute(insert(shelf_books).values(**key, **row))
            own = insert(shelf_sentences).values(owner=self._owner, book=book.id)
            connection.execute(own, [{"text": sentence} for sentence in sentences])
            self._advance(connection)
        return True

    def relabel(self, book: ShelfBook) -> None:
        with self._database.writing() as connection:
            row = update(shelf_books).filter_by(owner=self._owner, id=book.id)
            connection.execute(row.values(genre=book.genre, body=book.model_dump_json()))
            self._advance(connection)

    def remove(self, book_ids: Collection[str]) -> None:
        with self._database.writing() as connection:
            for book_id in book_ids:
                connection.execute(delete(shelf_books).filter_by(owner=self._owner, id=book_id))
            self._allowance.release(connection, "book", book_ids)
            self._advance(connection)
        self._database.erase_log()

    def sentences_of(self, book_id: str) -> list[str]:
        """In the book's order."""
        own = select(shelf_sentences.c.text).filter_by(owner=self._owner, book=book_id)
        with self._database.reading() as connection:
            return list(connection.scalars(own.order_by(shelf_sentences.c.id)))

    def counts(self, genre: str) -> Counter[str]:
        """How often each word comes."""
        total: Counter[str] = Counter()
        with self._database.reading() as connection:
            for counts in connection.scalars(select(shelf_books.c.counts).where(on_shelf(self._owner, genre))):
                total.update(json.loads(counts))
        return total

    def runs(self) -> Runs:
        """Of every shelf, as any process has left them."""
        with self._database.reading() as connection:
            if (version := index_versions.current(connection, self._owner, _BOOKS)) != self._runs[0]:
                self._runs = version, Runs(connection.scalars(select(shelf_books.c.runs).filter_by(owner=self._owner)))
        return self._runs[1]

    def _advance(self, connection: Connection) -> None:
        index_versions.advance(connection, self._owner, _BOOKS)
        self.index.outdate(connection)
