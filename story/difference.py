"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from rapidfuzz.distance import Indel

from story.text import WORD

Kind = Literal["same", "removed", "added"]

_TOKEN = re.compile(rf"{WORD.pattern}|\S")


def difference(old: str, new: str) -> list[tuple[Kind, str]]:
    """Pieces with their spaces. Joined, those not added are `old` and those not removed are `new`."""
    pieces = (piece for piece in _pieces(old, new) if piece[1])
    return [(kind, "".join(text for _, text in run)) for kind, run in groupby(pieces, key=lambda piece: piece[0])]


def _pieces(old: str, new: str) -> Iterator[tuple[Kind, str]]:
    # Spaces take no part in the matching, or any two texts would seem to have much in common.
    before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    old_at = new_at = 0
    for block in Indel.opcodes([token[0] for token in before], [token[0] for token in after]).as_matching_blocks():
        for step in range(block.size):
            was, now = before[block.a + step], after[block.b + step]
            yield from _gap(old[old_at : was.start()], new[new_at : now.start()])
            yield "same", was[0]
            old_at, new_at = was.end(), now.end()
    yield from _gap(old[old_at:], new[new_at:])


def _gap(old: str, new: str) -> list[tuple[Kind, str]]:
    """What lies between two kept words. A space that both have at its start or its end is kept too."""
    if old == new:
        return [("same", old)]
    start = old[:1] if old[:1].isspace() and old[:1] == new[:1] else ""
    old, new = old.removeprefix(start), new.removeprefix(start)
    end = old[-1:] if old[-1:].isspace() and old[-1:] == new[-1:] else ""
    return [("same", start), ("removed", old.removesuffix(end)), ("added", new.removesuffix(end)), ("same", end)]
