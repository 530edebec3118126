"""A Llama layer in a third of the calls. With few tokens a step, the calls cost more than the arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import Cache
from transformers.models.llama.modeling_llama import LlamaDecoderLayer

from backends.local.products import Product
from backends.local.tree import attend


class FusedLayer(nn.Module):
    PARTS: ClassVar = {
        "project": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
        "mix": ("self_attn.o_proj",),
        "widen": ("mlp.gate_proj", "mlp.up_proj"),
        "narrow": ("mlp.down_proj",),
    }
    """The linear layers that each of its products stands for."""

    def __init__(self, layer: LlamaDecoderLayer, product: Callable[..., Product]) -> None:
        super().__init__()
        attention, mlp = layer.self_attn, layer.mlp
        self._products = {part: product(*map(layer.get_submodule, names)) for part, names in self.PARTS.items()}
        self._changes: Mapping[str, Callable[[Tensor, Tensor], Tensor]] = {}
        self._activate = mlp.act_fn.forward
        self.first_norm, self.second_norm = layer.input_layernorm.weight, layer.post_attention_layernorm.weight
        self._epsilon = layer.input_layernorm.variance_epsilon
        self._index, self._features, self._scaling = attention.layer_idx, attention.head_dim, attention.scaling
        self._heads = [one.out_features // self._features for one in (attention.q_proj, attention.k_proj)]
        self._signs = torch.tensor([-1, 1], dtype=torch.int8).repeat_interleave(self._features // 2)
        # Stock attention reads these two.
        self.is_causal, self.num_key_value_groups = True, attention.num_key_value_groups

    def forward(
        self,
        hidden: Tensor,
        attention_mask: Tensor | None,
        position_embeddings: tuple[Tensor, Tensor],
        cache: Cache | None = None,
        **_: Any,
    ) -> Tensor:
        """For a batch of one row, which is all that a tree has."""
        (cosines, sines), width = position_embeddings, hidden.shape[-1:]
        heads = self._times("project", torch.rms_norm(hidden, width, self.first_norm, self._epsilon))
        heads = heads.view(1, hidden.shape[1], -1, self._features).transpose(1, 2)
        placed, values = heads.split_with_sizes([sum(self._heads), self._heads[1]], 1)
        placed = (placed * cosines).addcmul_(placed.roll(self._features // 2, -1), sines * self._signs)
        queries, keys = placed.split_with_sizes(self._heads, 1)
        if cache is not None:
            keys, values = cache.update(keys, values, self._index)
        mixed, _weights = attend(self, queries, keys, values, attention_mask, scaling=self._scaling)
        hidden = self._times("mix", mixed.flatten(2)).add_(hidden)
        both = self._times("widen", torch.rms_norm(hidden, width, self.second_norm, self._epsilon))
        gates, wide = both.chunk(2, -1)
        return self._times("narrow", self._activate(gates).mul_(wide)).add_(hidden)

    @contextmanager
    def changed(self, changes: Mapping[str, Callable[[Tensor, Tensor], Tensor]]) -> Iterator[None]:
        """By part, what makes a new output of a product's input and output."""
        self._changes = changes
        try:
            yield
        finally:
            self._changes = {}

    def _times(self, part: str, tokens: Tensor) -> Tensor:
        output = self._products[part](tokens)
        return self._changes[part](tokens, output) if part in self._changes else output
