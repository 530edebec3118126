"""95% intervals."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

_Z = 1.959964
_RESAMPLES = 2000


def wilson(hits: float, count: int) -> tuple[float, float]:
    middle = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return max(0, middle - half), min(1, middle + half)


def clustered(groups: Sequence[Sequence[float]]) -> tuple[float, float] | None:
    """Of the mean of all values, by drawing whole groups again. One group gives no interval."""
    if len(groups) < 2:
        return None
    sums, sizes = np.array([sum(group) for group in groups]), np.array([len(group) for group in groups])
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    low, high = np.quantile(sums[draws].sum(1) / sizes[draws].sum(1), [0.025, 0.975])
    return float(low), float(high)
