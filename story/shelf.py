"""Books on shelves, and the runs of words by which a copy is known."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b, sha256

from story.base import Frozen
from story.text import words

RUN = 8
"""So many words in a row make a copy."""
_PIECE = re.compile(r"[^\W_]+")
"""Finer than a word, so that no change of hyphen or apostrophe hides a copy."""


class ShelfBook(Frozen):
    id: str
    """Of its words, so it is the same in any format."""
    genre: str
    title: str
    author: str = ""
    file: str = ""
    words: int = 0
    source: str = ""
    """Where its file was when it was added. Training reads it again from there."""

    @property
    def credit(self) -> str:
        return f"{self.title}, by {self.author}" if self.author else self.title


def book_id(paragraphs: Sequence[str]) -> str:
    return sha256(" ".join(words("\n".join(paragraphs).lower())).encode()).hexdigest()


def genre_of(name: str) -> str:
    """As a shelf is called: "Fairy-Tale" and "fairy tale" are one."""
    return " ".join(re.sub(r"[\s_-]+", " ", name).casefold().split())


def runs(text: str) -> Iterator[tuple[int, int, bytes]]:
    """The start, the end and an 8-byte hash of each run. Case and punctuation do not count."""
    found = [(piece.start(), piece.end(), piece[0].casefold()) for piece in _PIECE.finditer(text)]
    pieces = [piece for *_, piece in found]
    for first in range(len(found) - RUN + 1):
        run = " ".join(pieces[first : first + RUN]).encode()
        yield found[first][0], found[first + RUN - 1][1], blake2b(run, digest_size=8).digest()
