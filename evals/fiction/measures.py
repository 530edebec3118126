"""The arithmetic, and how its results are shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evals.quality.graders import Graders, Vectors, unit
from jobs.intervals import clustered
from tools.fiction.likeness import bleu

NONE = "-"
_DRAWS = 2000
_CHUNK_WORDS = 200
"""The grader reads 384 tokens."""


def word_similarities(texts: Sequence[str]) -> Vectors:
    return np.array([[bleu(text, [other], (1, 2, 3)) for other in texts] for text in texts])


def whole_vectors(graders: Graders, texts: Sequence[str]) -> Vectors:
    """Of texts of any length: the mean of their even chunks."""
    rows = []
    for text in texts:
        words = np.array(text.split())
        chunks = np.array_split(words, -(-len(words) // _CHUNK_WORDS))
        rows.append(graders.vectors([" ".join(chunk) for chunk in chunks]).mean(0))
    return unit(rows)


def pair_means(similarities: Vectors, present: Sequence[bool], seed: int = 0) -> Vectors:
    """The mean over pairs of different items, and then its bootstrap draws. NaN where there is no pair.

    The matrix is of the items that are present. Items are drawn, not pairs, and none is paired with its own copy.
    With one seed, calls on as many items make the same draws.
    """
    count = len(present)
    draws = np.random.default_rng(seed).multinomial(count, [1 / count] * count, _DRAWS)
    weights = np.vstack([np.ones(count), draws])[:, np.array(present, bool)]
    apart = 1 - np.eye(sum(present))
    sums, pairs = (((weights @ one) * weights).sum(1) for one in (similarities.reshape(apart.shape) * apart, apart))
    return ratio(sums, pairs)


def ratio(above: Vectors, below: Vectors) -> Vectors:
    return np.asarray(np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0))


@dataclass(frozen=True)
class Matches:
    """For each element that was drawn from a picture."""

    hits: Vectors
    """A tie shares the hit."""
    chance: Vectors
    shuffled: Vectors
    """Not by element: the number of hits in each shuffle of the pictures among the elements."""


def matches(similarities: Vectors, own: Sequence[int]) -> Matches:
    """A row for each element, and a column for each picture."""
    nearest = np.isclose(similarities, similarities.max(1, keepdims=True))
    shares, rows = nearest / nearest.sum(1, keepdims=True), np.arange(len(own))
    shuffles = np.random.default_rng(0).permuted(np.tile(own, (_DRAWS, 1)), axis=1)
    return Matches(shares[rows, own], np.full(len(own), 1 / shares.shape[1]), shares[rows, shuffles].sum(1))


def shown(value: float, interval: Sequence[float] | None, form: str = ".2f") -> str:
    return f"{value:{form}}" + (f" [{interval[0]:{form}}, {interval[1]:{form}}]" if interval else "")


def middle(draws: Vectors) -> list[float]:
    return [float(end) for end in np.nanquantile(draws, [0.025, 0.975])]


def shown_draws(values: Vectors, items: int) -> str:
    """Of what `pair_means` gives. Two items are one pair, which gives no interval."""
    return NONE if np.isnan(values[0]) else shown(values[0], middle(values[1:]) if items > 2 else None, ".3f")


def shown_mean(values: Sequence[float], form: str = ".2f") -> str:
    return shown(sum(values) / len(values), clustered([[one] for one in values]), form) if values else NONE


def table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [head, ["---"] * len(head), *rows])
