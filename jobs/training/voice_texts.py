"""A shelf as passages of the size that the writer writes: those to train on, and those kept apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from textwrap import wrap

from jobs.training.books import Book, split_by_book, split_by_ending
from story.errors import RequestError
from story.text import counted, sentences, word_count

LEAST_WORDS = 2000
_SHORTEST = 5
"""Words. Less is a date or a greeting."""
_LONGEST = 600
"""Characters."""
_LEAST_BOOKS = 3
_LEAST_APART = 12
_MOST_APART = 40
"""Passages. Each is read twice, which takes a CPU about two seconds."""


@dataclass(frozen=True)
class Texts:
    taught: list[str]
    apart: list[str]
    source: str
    """Of those kept apart, as in "40 passages from ..."."""


def texts_of(books: Sequence[Book], seed: int) -> Texts:
    """Whole books are kept apart where the shelf can spare them, and otherwise the end of each."""
    cut = _in_passages(books)
    if (words := sum(book.words for book in cut)) < LEAST_WORDS:
        raise RequestError(
            f"That is too little to learn a voice from: {words:,} words of prose, and it takes {LEAST_WORDS:,}."
        )
    taught, apart = split_by_book(cut, seed)
    source = f"{counted(len(apart), 'whole book')} that it was not trained on"
    few = len(cut) < _LEAST_BOOKS or sum(book.words for book in taught) < words / 2 or len(_all(apart)) < _LEAST_APART
    starts, endings = split_by_ending(cut, max(0.1, min(0.3, _LEAST_APART / len(_all(cut)))))
    if few and len(_all(starts)) >= len(_all(endings)):  # A short note is all ending.
        taught, apart = starts, endings
        source = f"the {'ends of the books' if len(cut) > 1 else 'end of the book'}, which it was not trained on"
    unseen = _all(apart)
    return Texts(_all(taught), Random(f"{seed} apart").sample(unseen, min(len(unseen), _MOST_APART)), source)


def _all(books: Sequence[Book]) -> list[str]:
    return [passage for book in books for passage in book.paragraphs]


def _in_passages(books: Sequence[Book]) -> list[Book]:
    """A passage that comes twice counts once, so that none is on both sides."""
    seen: set[str] = set()
    cut = []
    for book in books:
        own = dict.fromkeys(passage for paragraph in book.paragraphs for passage in _passages(paragraph))
        if fresh := tuple(passage for passage in own if passage not in seen and word_count(passage) >= _SHORTEST):
            cut.append(Book(book.title, (fresh,)))
        seen.update(own)
    return cut


def _passages(paragraph: str) -> Iterator[str]:
    passage = ""
    for sentence in sentences(paragraph) if len(paragraph) > _LONGEST else [paragraph]:
        for piece in wrap(sentence, _LONGEST) if len(sentence) > _LONGEST else [sentence]:
            if len(passage) + len(piece) >= _LONGEST:
                yield passage
                passage = ""
            passage = f"{passage} {piece}".strip()
    yield passage
