"""A Llama layer in a third of the calls. With few tokens a step, the calls cost more than the arithmetic."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from transformers import Cache
from transformers.models.llama.modeling_llama import LlamaDecoderLayer

from backends.local.products import Product
from backends.local.tree import attend


class FusedLayer(nn.Module):
    def __init__(self, layer: LlamaDecoderLayer, product: Callable[..., Product]) -> None:
        super().__init__()
        attention, mlp = layer.self_attn, layer.mlp
        self._project = product(attention.q_proj, attention.k_proj, attention.v_proj)
        self._mix = product(attention.o_proj)
        self._widen = product(mlp.gate_proj, mlp.up_proj)
        self._narrow = product(mlp.down_proj)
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
        heads = self._project(torch.rms_norm(hidden, width, self.first_norm, self._epsilon))
        heads = heads.view(1, hidden.shape[1], -1, self._features).transpose(1, 2)
        placed, values = heads.split_with_sizes([sum(self._heads), self._heads[1]], 1)
        placed = (placed * cosines).addcmul_(placed.roll(self._features // 2, -1), sines * self._signs)
        queries, keys = placed.split_with_sizes(self._heads, 1)
        if cache is not None:
            keys, values = cache.update(keys, values, self._index)
        mixed, _weights = attend(self, queries, keys, values, attention_mask, scaling=self._scaling)
        hidden = self._mix(mixed.flatten(2)).add_(hidden)
        gates, wide = self._widen(torch.rms_norm(hidden, width, self.second_norm, self._epsilon)).chunk(2, -1)
        return self._narrow(self._activate(gates).mul_(wide)).add_(hidden)
