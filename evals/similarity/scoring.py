"""How well a measure finds, for each caption, the others of its photo among all the rest."""

from collections.abc import Mapping, Sequence

import numpy as np

from evals.similarity.vectors import Matrix
from jobs.intervals import clustered


def scores(alike: Matrix, photos: Sequence[int]) -> tuple[Matrix, Matrix]:
    """For each caption: whether the nearest is of its photo, and the average precision. Ties are drawn by lot."""
    owners, lots = np.array(photos), np.random.default_rng(0).random(alike.shape)
    first, precision = [], []
    for index, row in enumerate(alike):
        order = np.lexsort((lots[index], -row))
        hits = owners[order[order != index]] == owners[index]
        first.append(float(hits[0]))
        precision.append((hits.cumsum() / np.arange(1, len(hits) + 1))[hits].mean())
    return np.array(first), np.array(precision)


def table(measures: Mapping[str, Matrix], photos: Sequence[int]) -> str:
    """The first measure is the one that the others are compared with."""

    def cell(values: Matrix) -> str:
        groups = [list(values[np.array(photos) == photo]) for photo in dict.fromkeys(photos)]
        low, high = clustered(groups) or (0, 0)
        return f"{100 * values.mean():.1f} ({100 * low:.1f} to {100 * high:.1f})"

    found = {name: scores(alike, photos) for name, alike in measures.items()}
    ours = next(iter(found.values()))[1]
    lines = ["| Measure | Nearest is of the same photo, % | Mean average precision, % | Less the embedder's |"]
    lines.append("|---|---|---|---|")
    for name, (first, precision) in found.items():
        lines.append(
            f"| {name} | {cell(first)} | {cell(precision)} | {'' if precision is ours else cell(precision - ours)} |"
        )
    return "\n".join(lines)
