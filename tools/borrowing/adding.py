"""Putting books on shelves. Each step saves as it goes, and takes up what an earlier run left."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from photos.book_folders import FoundBook
from photos.books import read_book
from photos.sources import cause_of
from store.shelves import Shelves
from story.errors import PhotoError
from story.events import Progress
from story.photo import Rejected
from story.shelf import ShelfBook, book_id, genre_of
from story.text import words
from tools.bench import Bench
from tools.borrowing.fitness import borrowable
from tools.borrowing.indexing import embed_shelf

UNSORTED = "my books"


@dataclass(frozen=True)
class Labels:
    """What the user says of the books. It outranks their files, and what the library had."""

    genre: str = ""
    title: str = ""
    author: str = ""

    def on(self, book: ShelfBook) -> ShelfBook:
        given = {"genre": genre_of(self.genre), "title": self.title, "author": self.author}
        return book.but(**{name: value for name, value in given.items() if value})


@dataclass
class Shelved:
    new: list[ShelfBook] = field(default_factory=list)
    known: list[ShelfBook] = field(default_factory=list)
    relabelled: list[ShelfBook] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)


async def add_books(bench: Bench, files: Sequence[FoundBook], labels: Labels) -> Shelved:
    shelved = Shelved()
    for done, file in enumerate(files):
        bench.emit(Progress("Reading the books", done, len(files)))
        try:
            await asyncio.to_thread(shelve, bench.store.shelves, file, labels, shelved)
        except (PhotoError, OSError) as error:
            shelved.rejected.append(Rejected(name=file.name, cause=cause_of(error)))
    if len(shelved.rejected) < len(files):
        await embed_shelf(bench)
    return shelved


def shelve(shelves: Shelves, file: FoundBook, labels: Labels, shelved: Shelved) -> None:
    """Its sentences have no vectors yet. Raises PhotoError or OSError."""
    read = read_book(file.path, file.name)
    text = "\n".join(read.paragraphs)
    own = words(text.lower())
    known_as, source = book_id(read.paragraphs), str(file.path.absolute())
    source = source if source.isprintable() else ""
    if old := next((book for book in shelves.books() if book.id == known_as), None):
        if source and not (old.source and Path(old.source).exists()):
            shelves.relabel(old := old.but(source=source))
        if (book := labels.on(old)) != old:
            shelves.relabel(book)
        (shelved.known if book == old else shelved.relabelled).append(book)
        return
    if not (sentences := list(dict.fromkeys(borrowable(read.paragraphs)))):
        raise PhotoError("it has no whole sentence of prose")
    genre = genre_of(file.folder) or UNSORTED
    book = labels.on(
        ShelfBook(id=known_as, genre=genre, title=read.title, author=read.author, file=file.name, words=len(own))
    ).but(source=source)
    (shelved.new if shelves.add(book, text, sentences, Counter(own)) else shelved.known).append(book)
