"""A shelf as books of ordered paragraphs, and the part of it that is kept apart from training."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from photos.book_folders import sort_out
from photos.books import BookFile, read_book
from photos.sources import cause_of
from store.shelves import Shelves
from story.errors import NotFoundError, PhotoError
from story.manuscript import HEADING
from story.photo import Upload
from story.shelf import ShelfBook, book_id, genre_of
from story.text import listed

_CAPITALS = re.compile(r"[^a-z\"'“‘][^a-z]*")
"""A heading in a plain-text book."""


@dataclass(frozen=True)
class Book:
    title: str
    chapters: tuple[tuple[str, ...], ...]
    """The paragraphs under each heading."""
    whole: bool = True
    """If not, its file is gone, and its "paragraphs" are the scattered sentences that the library keeps."""

    @property
    def paragraphs(self) -> list[str]:
        return [paragraph for chapter in self.chapters for paragraph in chapter]

    @property
    def words(self) -> int:
        return sum(len(paragraph.split()) for paragraph in self.paragraphs)


def chapters(paragraphs: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Without headings, captions and the marks for italics."""
    found: list[list[str]] = [[]]
    for paragraph in paragraphs:
        if paragraph.startswith("["):
            continue
        if paragraph.startswith(HEADING) or (_CAPITALS.fullmatch(paragraph) and paragraph.isupper()):
            found.append([])
        else:
            found[-1].append(paragraph.replace("_", ""))
    return tuple(tuple(chapter) for chapter in found if chapter)


def in_folder(path: Path, note: Callable[[str], None]) -> list[Book]:
    """The books in a folder and those below it, or the one book that `path` is. A copy counts once."""
    books: dict[str, Book] = {}
    for file in sort_out([Upload(path, path.name)]).books:
        try:
            read = read_book(file.path, file.name)
        except (PhotoError, OSError) as error:
            note(f"{file.name} is left out: {cause_of(error)}.")
        else:
            books.setdefault(book_id(read.paragraphs), Book(read.title, chapters(read.paragraphs)))
    if not (found := [book for book in books.values() if book.chapters]):
        raise NotFoundError(f"{path} has no text that can be read: no .txt, .md, .epub or .docx file with prose.")
    return found


def on_shelf(shelves: Shelves, name: str) -> list[Book]:
    """The library keeps no running text, so each book is read again from where it was added."""
    if not (shelved := [book for book in shelves.books() if book.genre == genre_of(name)]):
        known = f"The shelves are {listed(genres)}." if (genres := shelves.genres()) else "The library has no shelves."
        raise NotFoundError(f"{name!r} is neither a folder nor a shelf. {known}")
    return [
        Book(book.title, chapters(read.paragraphs))
        if (read := _read_again(book))
        else Book(book.title, (tuple(shelves.sentences_of(book.id)),), whole=False)
        for book in shelved
    ]


def _read_again(book: ShelfBook) -> BookFile | None:
    with suppress(PhotoError, OSError):
        if book.source and book_id((read := read_book(Path(book.source), book.file)).paragraphs) == book.id:
            return read
    return None


def split_by_book(books: Sequence[Book], seed: int, share: float = 0.25) -> tuple[list[Book], list[Book]]:
    """What is trained on, and what is kept apart: `share` of the books, and at least one."""
    apart = set(Random(f"{seed} books").sample(range(len(books)), max(1, round(share * len(books)))))
    return [book for n, book in enumerate(books) if n not in apart], [books[n] for n in sorted(apart)]


def split_by_ending(books: Sequence[Book], share: float = 0.1) -> tuple[list[Book], list[Book]]:
    """What is trained on, and what is kept apart: the last `share` of each book's paragraphs, and at least one."""
    starts, endings = [], []
    for book in books:
        room = len(book.paragraphs) - max(1, round(share * len(book.paragraphs)))
        start, ending = [], []
        for chapter in book.chapters:
            start.append(chapter[:room])
            ending.append(chapter[room:])
            room = max(0, room - len(chapter))
        starts.append(Book(book.title, tuple(filter(None, start)), book.whole))
        endings.append(Book(book.title, tuple(filter(None, ending)), book.whole))
    return [book for book in starts if book.chapters], endings
