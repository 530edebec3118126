"""Paragraphs of books, each with its true sequel and misplaced ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from random import Random

from jobs.training.books import Book
from story.text import sentences

KINDS = ("anywhere", "nearby", "hard")
"""A misplaced paragraph is from the same book, from the same chapter, or has the true one's first sentence."""
_BEFORE_WORDS = (100, 150)
_TEXT_WORDS = (15, 40)
_HARD_WORDS = 20
"""A longer first sentence would leave too little of the misplaced paragraph."""

Scores = dict[str, float]
"""Of one case: for "true", and each kind of misplaced paragraph that it has."""


@dataclass(frozen=True)
class Case:
    book: str
    before: str
    true: str
    misplaced: dict[str, str]
    """By kind. Not every case has a hard one."""

    @property
    def texts(self) -> dict[str, str]:
        return {"true": self.true, **self.misplaced}


def cases(books: Sequence[Book], count: int, seed: int) -> list[Case]:
    """The books give cases in turn. A larger count only adds cases."""
    rounds = zip_longest(*(_of_book(book, Random(f"{seed} {book.title}")) for book in books))
    return list(islice((case for one_each in rounds for case in one_each if case), count))


def wins(scores: Scores, kinds: Sequence[str] = KINDS) -> list[float]:
    """For each misplaced paragraph of those kinds, 1 if the true one scores higher. A tie is half right."""
    return [(scores["true"] > scores[kind]) + (scores["true"] == scores[kind]) / 2 for kind in kinds if kind in scores]


def _of_book(book: Book, random: Random) -> Iterator[Case]:
    chapters = book.chapters
    places = [
        (number, index)
        for number, chapter in enumerate(chapters)
        for index, paragraph in enumerate(chapter)
        if len(paragraph.split()) >= _TEXT_WORDS[0]
    ]
    openings = {(number, index): _opening(chapters[number][index]) for number, index in places}
    for number, index in random.sample(places, len(places)):
        first, before = index, list[str]()
        while first and len(" ".join(before).split()) < _BEFORE_WORDS[1]:
            first -= 1
            before.insert(0, chapters[number][first])
        # What the text before already holds would be a repetition, and a refrain is not misplaced.
        seen = {openings.get((number, i)) for i in range(first, index + 1)}
        others = [place for place, opening in openings.items() if opening not in seen]
        near = [(n, i) for n, i in others if n == number]
        if not near or len(" ".join(before).split()) < _BEFORE_WORDS[0]:
            continue
        true = chapters[number][index]
        anywhere, nearby = (chapters[n][i] for n, i in (random.choice(others), random.choice(near)))
        misplaced = {"anywhere": anywhere, "nearby": nearby}
        lead, rest = sentences(true)[0], sentences(anywhere)[1:]
        hard = " ".join([lead, *rest])
        if rest and lead != true and len(lead.split()) <= _HARD_WORDS and _opening(hard) != _opening(true):
            misplaced["hard"] = hard
        text = " ".join("\n".join(before).split(" ")[-_BEFORE_WORDS[1] :])
        yield Case(book.title, text, _opening(true), {kind: _opening(one) for kind, one in misplaced.items()})


def _opening(paragraph: str) -> str:
    return " ".join(paragraph.split()[: _TEXT_WORDS[1]])
