"""8-bit matrix products for x86 processors.

A few huge activations would use up the 8-bit range of their token, so weights and inputs are both turned by the same
orthogonal matrix first. That spreads the outliers and leaves the product as it was.
"""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

from backends.local.kernels import best_kernel

BLOCK = 64
"""A weight matrix must have a multiple of this many columns."""
_ROWS_AT_ONCE = 256
"""Of a weight matrix, so that the work stays in the processor's cache."""


class Product:
    """What linear layers with one input give, side by side."""

    def __init__(self, weights: Sequence[Tensor], biases: Sequence[Tensor | None], gives: torch.dtype) -> None:
        kernel = best_kernel()
        whole = torch.empty(sum(map(len, weights)), weights[0].shape[1], dtype=torch.int8)
        scales = torch.empty(len(whole))
        start = 0
        for part in (part for weight in weights for part in torch.split(weight.detach(), _ROWS_AT_ONCE)):
            turned, largest = _turned(part)
            rows = slice(start, start := start + len(part))
            whole[rows], scales[rows, None] = turned.mul_(kernel.LARGEST).round_(), largest / kernel.LARGEST
        self._kernel = kernel(whole, scales)
        self._bias = None
        if any(bias is not None for bias in biases):
            parts = [torch.zeros(len(w)) if b is None else b.detach() for w, b in zip(weights, biases, strict=True)]
            self._bias = torch.cat(parts).float()
        self._gives = gives

    def __call__(self, tokens: Tensor) -> Tensor:
        turned, largest = _turned(tokens)
        output = self._kernel(turned).mul_(largest)
        return (output if self._bias is None else output.add_(self._bias)).to(self._gives)


@cache
def _hadamard() -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return matrix.div_(BLOCK**0.5)


def _turned(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row turned and brought within 1, and what it was divided by."""
    turned = rows.float().reshape(-1, BLOCK).mm(_hadamard()).view(rows.shape)
    largest = turned.abs().amax(-1, keepdim=True).clamp_min_(1e-12)
    return turned.div_(largest), largest
