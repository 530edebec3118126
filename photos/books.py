"""Reading a book for a shelf."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from photos import title_page
from photos.documents import decoded, head_of, tidied
from photos.epub import is_unzipped_epub, read_epub
from photos.paragraphs import paragraphs_of
from photos.word import word_paragraphs
from story.errors import PhotoError
from story.limits import BOOK_BYTES

READ = frozenset({".txt", ".md", ".markdown", ".docx", ".epub"})
UNREAD = frozenset({".pdf", ".doc", ".odt", ".rtf", ".pages", ".mobi", ".azw", ".azw3", ".kfx", ".fb2"})
_TOO_LONG = f"past the limit of {BOOK_BYTES // 10**6} MB of text a book; split it"
_LONGEST_NAME = 150


@dataclass(frozen=True)
class BookFile:
    title: str
    author: str
    paragraphs: list[str]


def ending_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def read_book(path: Path, name: str) -> BookFile:
    """Raises PhotoError or OSError."""
    ending = ending_of(name)
    is_folder = is_unzipped_epub(path)
    if path.exists() and not (path.is_file() or is_folder):
        raise PhotoError("not a regular file")
    if not is_folder and (head_of(path).startswith(b"%PDF") or ending in UNREAD):
        raise PhotoError("not a kind of book that can be read; save it as .epub, .docx, .md or .txt")
    if ending == ".epub":
        epub = read_epub(path)
        return _book(name, epub.title, epub.author, epub.paragraphs)
    if ending == ".docx":
        return _book(name, "", "", list(word_paragraphs(path)))
    if path.stat().st_size > BOOK_BYTES:
        raise PhotoError(_TOO_LONG)
    text = "\n".join(decoded(path.read_bytes()).splitlines())
    paragraphs = paragraphs_of(title_page.unwrapped(text), lists=ending != ".txt")
    return _book(name, title_page.field(text, "title"), title_page.field(text, "author"), list(paragraphs))


def _book(name: str, title: str, author: str, paragraphs: list[str]) -> BookFile:
    if sum(map(len, paragraphs)) > BOOK_BYTES:
        raise PhotoError(_TOO_LONG)
    paragraphs = tidied(title_page.unwrapped("\n".join(tidied(paragraphs))).split("\n"))
    own_title, own_author = title_page.title_and_author(paragraphs)
    title = title or own_title or re.sub(r"[_-]+", " ", PurePosixPath(name).stem)
    return BookFile(_short(title), _short(author or own_author), paragraphs)


def _short(name: str) -> str:
    return "".join(letter for letter in " ".join(name.split()) if letter.isprintable())[:_LONGEST_NAME]
