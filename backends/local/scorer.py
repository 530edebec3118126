"""From how a scorer's model reads a text, the odds that it follows the one before. Training shares these sums."""

from collections.abc import Sequence

import torch
from torch import Tensor

from backends.base import Model, Reply
from story.errors import ModelError

UNTRAINED = (1.0, 1.0, 1.0, 1.0, 0.0, 0.0)
"""A weight for each piece of evidence."""
_STRETCHES = (slice(0, 1), slice(1, 8), slice(8, 24), slice(24, None))
_USUAL_GAIN, _MOST_GAIN = 0.2, 3.0
"""Nats a token. Any paragraph of the book gains a little, and one rare name must not decide."""


def evidence(after: Tensor, alone: Tensor) -> Tensor:
    """From each token's two log-probabilities: the gain over four stretches, the gains past the cap, and a 1."""
    gain = after - alone
    capped = gain.clamp(-_MOST_GAIN, _MOST_GAIN) - _USUAL_GAIN
    sums = [*(capped[stretch].sum() for stretch in _STRETCHES), (gain - _MOST_GAIN).clamp(0, _MOST_GAIN).sum()]
    return torch.cat([torch.stack(sums) / 10, gain.new_ones(1)])


class LocalScorer:
    def __init__(self, plain: Model, tuned: Model, weights: Sequence[float]) -> None:
        if len(weights) != len(UNTRAINED):
            raise ModelError("The scorer was made by another version of Talewright. Train it again.")
        self.plain, self.tuned, self._weights = plain, tuned, torch.tensor(weights)

    def probability(self, after: Reply, alone: Reply) -> float:
        if not after.by_token:
            return 0.0
        odds = evidence(torch.tensor(after.by_token), torch.tensor(alone.by_token)) @ self._weights
        return odds.double().sigmoid().item()
