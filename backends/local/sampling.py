"""Choosing the next token of one reply."""

from collections.abc import Sequence

import torch
from torch import Tensor

_CHOICES = 40
_MIN_SHARE = 0.08
"""A token this much less likely than the best is never drawn: a small model's long tail is nonsense."""
_REPEAT_PENALTY = 0.6
_LOOP = 3
"""No run of this many tokens comes twice in a reply: small models fall into loops."""


class Sampler:
    def __init__(self, temperature: float, seed: int, banned: Sequence[Sequence[int]], said: Sequence[int]) -> None:
        """`banned` holds runs of tokens; `said` is the primer, which counts as part of the reply."""
        self._temperature = temperature
        self._random = torch.Generator().manual_seed(seed % 2**63)
        self._said: list[int] = []
        self._barred: dict[tuple[int, ...], list[int]] = {}
        for run in banned:
            self._barred.setdefault(tuple(run[:-1]), []).append(run[-1])
        self._longest = max([_LOOP - 1, *map(len, self._barred)])
        for token in said:
            self._remember(token)

    def draw(self, log_probabilities: Tensor) -> int:
        scores = log_probabilities.clone()
        for length in range(min(self._longest, len(self._said)) + 1):
            if barred := self._barred.get(tuple(self._said[len(self._said) - length :])):
                scores[barred] = -torch.inf
        if self._temperature:
            scores[self._said] -= _REPEAT_PENALTY
            best, tokens = scores.topk(_CHOICES)
            weights = (best / self._temperature).softmax(0) * ((best - best[0]).exp() >= _MIN_SHARE)
            token = int(tokens[torch.multinomial(weights, 1, generator=self._random)])
        else:
            token = int(scores.argmax())
        self._remember(token)
        return token

    def _remember(self, token: int) -> None:
        self._said.append(token)
        if len(self._said) >= _LOOP:
            self._barred.setdefault(tuple(self._said[-_LOOP:-1]), []).append(token)
