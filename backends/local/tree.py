"""Many sequences in one attention cache.

Every token of a batch goes into a single long row, and a mask says which earlier tokens each may see. So a prefix
that sequences share (a photo, worked examples) is held and read once, nothing is padded, and a finished sequence
costs nothing more. Tokens that a sequence takes back leave their places to later ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface, Cache, DynamicLayer, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from backends.local.worker import Cancelled

ATTENTION = "talewright_tree"
PASS_TOKENS = 192
"""Longer passes are no faster, and their activations add to the peak of memory."""
_HEADS_AT_ONCE = 4
"""Of compact states, so that they are still in the processor's cache when they have been widened."""


@dataclass(frozen=True)
class Prefix:
    """The attention states of a run of tokens that starts a sequence."""

    states: Tensor
    """Layer, key or value, head, token, feature."""
    position: int
    """Of the next token. Some models count a picture as fewer positions than it has tokens."""

    @property
    def tokens(self) -> int:
        return self.states.shape[3]


@dataclass(frozen=True)
class Branch:
    """The tip of one sequence in a tree."""

    sees: Tensor
    position: int


class Tree:
    def __init__(self, model: PreTrainedModel, like: Tensor, capacity: int) -> None:
        """`like` is the states of any prefix of this model."""
        self._model, self._device = model, like.device
        # In one piece: the system gives so large a block page by page as it is filled, and takes all of it back.
        self.states = like.new_empty(*like.shape[:3], capacity, like.shape[4])
        self._layers = [_Layer(buffer) for buffer in self.states]
        self._cache = Cache(layers=list(self._layers))
        self._used = 0
        self._free: list[int] = []
        self.root = Branch(torch.zeros(capacity, dtype=torch.bool), 0)

    def plant(self, prefix: Prefix) -> Branch:
        places = self._claim(prefix.tokens)
        for layer, (keys, values) in zip(self._layers, prefix.states, strict=True):
            layer.update(keys[None], values[None])
        return Branch(self.root.sees.index_fill(0, places, True), prefix.position)

    def prune(self, tip: Branch, back_to: Branch) -> None:
        """Frees the places of the tokens between the two, which no other branch may share."""
        self._free += (tip.sees & ~back_to.sees).nonzero()[:, 0].tolist()

    def grow(self, runs: Sequence[tuple[Branch, Sequence[int]]], every: bool = False) -> tuple[list[Branch], Tensor]:
        """Adds tokens to each branch in one pass. Gives the new tips, and the logits after each, or `every` token."""
        ids = [token for _, tokens in runs for token in tokens]
        places = self._claim(len(ids))
        lengths = torch.tensor([len(tokens) for _, tokens in runs])
        tips = [
            Branch(branch.sees.index_fill(0, own, True), branch.position + len(own))
            for (branch, _), own in zip(runs, places.split(lengths.tolist()), strict=True)  # type: ignore[no-untyped-call]
        ]
        sees = torch.stack([tip.sees[: self._used] for tip in tips]).repeat_interleave(lengths, dim=0)
        sees[:, places] = sees[:, places].tril()
        positions = [branch.position + step for branch, tokens in runs for step in range(len(tokens))]
        on = self._device
        output = self._model(
            input_ids=torch.tensor([ids], device=on),
            position_ids=torch.tensor([positions], device=on),
            attention_mask=sees[None, None].to(on),
            cache=self._cache,
            logits_to_keep=len(ids) if every else (lengths.cumsum(0) - 1).to(on),
            use_cache=True,
        )
        return tips, output.logits[0].float().cpu()

    def trunk(self, tokens: Sequence[int], at_once: int, cancel: Event | None = None) -> Branch:
        """Grows one sequence from the root, in passes."""
        tip = self.root
        for at in range(0, len(tokens), at_once):
            if cancel and cancel.is_set():
                raise Cancelled
            (tip,), _ = self.grow([(tip, tokens[at : at + at_once])])
        return tip

    def _claim(self, tokens: int) -> Tensor:
        """Places for the tokens that the layers get next."""
        reused, self._free = self._free[:tokens], self._free[tokens:]
        start, self._used = self._used, self._used + tokens - len(reused)
        places = torch.tensor([*reused, *range(start, self._used)])
        on_device = places.to(self._device)
        for layer in self._layers:
            layer.places, layer.used = on_device, self._used
        return places


def read_text(model: PreTrainedModel, like: Tensor, tokens: Sequence[int]) -> Prefix:
    """In passes, which take far less memory than the model's own way."""
    tree = Tree(model, like, len(tokens))
    tree.trunk(tokens, PASS_TOKENS)
    return Prefix(tree.states, len(tokens))


def read_prefix(model: PreTrainedModel, inputs: dict[str, Tensor], kept_type: torch.dtype | None = None) -> Prefix:
    """Runs the start of one sequence, which may hold a picture, the model's own way."""
    output = model(**inputs, use_cache=True, logits_to_keep=1)
    states = torch.cat([part.to(kept_type) for layer in output.cache.layers for part in (layer.keys, layer.values)])
    # The model keeps the shift of the last picture that it read.
    shift = getattr(model.base_model, "rope_deltas", None) if "pixel_values" in inputs else None
    return Prefix(
        states.view(-1, 2, *states.shape[1:]), inputs["input_ids"].shape[1] + (0 if shift is None else int(shift))
    )


class _Layer(DynamicLayer):  # type: ignore[no-untyped-call]
    """Fills a buffer, where the stock layer copies all that it holds for each new token."""

    def __init__(self, buffer: Tensor) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._keys, self._values = buffer[:, None]
        self.places = torch.arange(0)
        self.used = 0

    def update(self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Tensor]:
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
        kind = self._keys.dtype
        self.keys = self._keys.index_copy_(2, self.places, key_states.to(kind)).narrow(2, 0, self.used)
        self.values = self._values.index_copy_(2, self.places, value_states.to(kind)).narrow(2, 0, self.used)
        return self.keys, self.values


def attend(
    module: torch.nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **kwargs: Any
) -> tuple[Tensor, None]:
    """Stock attention copies the keys for each query head when there is a mask. This stacks the queries instead."""
    if attention_mask is None:
        return sdpa_attention_forward(module, query, key, value, None, **kwargs)
    batch, heads, tokens, features = query.shape
    group = heads // key.shape[1]
    mask = torch.cat([attention_mask] * group, 2) if group > 1 else attention_mask
    weigh = partial(torch.nn.functional.scaled_dot_product_attention, attn_mask=mask, scale=kwargs.get("scaling"))
    stacked = query.reshape(batch, -1, group * tokens, features)
    if key.dtype == query.dtype:
        output = weigh(stacked, key, value)
    else:
        parts = zip(*(torch.split(one, _HEADS_AT_ONCE, 1) for one in (stacked, key, value)), strict=True)
        output = torch.cat([weigh(own, keys.to(own.dtype), values.to(own.dtype)) for own, keys, values in parts], 1)
    return output.reshape(batch, heads, tokens, -1).transpose(1, 2).contiguous(), None


AttentionInterface.register(ATTENTION, attend)
# Without this a prefix gets no mask at all, and some models let the parts of a picture see each other.
AttentionMaskInterface.register(ATTENTION, sdpa_mask)
