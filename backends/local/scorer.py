"""From how a scorer's model reads a text, the odds that it follows the one before. Training shares these sums."""

from collections.abc import Sequence

import torch
from torch import Tensor

from backends.base import Model, Reply
from story.errors import ModelError

UNTRAINED = (4.3, -2.75)


def evidence(after: Tensor, alone: Tensor) -> Tensor:
    return torch.stack([(after - alone).clamp(-3, 3).mean(), after.new_ones(())])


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
