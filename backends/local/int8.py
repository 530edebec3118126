"""Putting a model in 8 bits.

At the batch sizes of an album that is about three times as fast as bfloat16 and ten times as fast as float32, in half
and a quarter of the memory.
"""

import platform
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.models.llama.modeling_llama import LlamaDecoderLayer

from backends.local.fused import FusedLayer
from backends.local.hardware import release_memory
from backends.local.products import BLOCK, Product

_MOST_THREADS = 4
"""Packing a matrix uses one core. Each thread holds a matrix three times over."""


def available(on: torch.device) -> bool:
    return on.type == "cpu" and platform.machine().lower() in {"x86_64", "amd64"}


@torch.no_grad()
def convert(model: PreTrainedModel, folder: Path, dtype: torch.dtype) -> None:
    """Puts the linear layers in 8 bits, and all else but the token table in `dtype`."""
    head = model.get_output_embeddings()  # type: ignore[no-untyped-call]
    table = model.get_input_embeddings()
    stored = _stored(model, folder)

    def product(*layers: nn.Linear) -> Product:
        weights = [stored[layer.weight]() if layer.weight in stored else layer.weight for layer in layers]
        made = Product(weights, [layer.bias for layer in layers], torch.float32 if head in layers else dtype)
        release_memory()  # The gaps between packed weights would add up to a third of them.
        return made

    def replace(name: str) -> None:
        old: Any = model.get_submodule(name)
        new = FusedLayer(old, product) if isinstance(old, LlamaDecoderLayer) else _Linear(product(old))
        model.set_submodule(name, new)

    # Not an executor, for whose threads Python would wait after Ctrl-C.
    with ThreadPool(min(torch.get_num_threads(), _MOST_THREADS)) as pool:
        for kind in (LlamaDecoderLayer, nn.Linear):
            pool.map(replace, [name for name, one in model.named_modules() if type(one) is kind and _fits(one)], 1)
    for module in model.modules():
        for parameter in module.parameters(recurse=False) if module is not table else ():
            parameter.data = parameter.data.to(dtype)
    read_table = stored.get(table.get_parameter("weight"))

    def after_lookup(_table: nn.Module, _ids: object, rows: Tensor) -> Tensor:
        # The table stays a mapped file. Mapped afresh, it lets go of the pages that were touched, soon most of it.
        if read_table:
            with suppress(OSError), torch.inference_mode(False):  # The old mapping outlives a deleted file.
                table.get_parameter("weight").data = read_table()
        return rows.to(dtype)

    table.register_forward_hook(after_lookup)


def _stored(model: PreTrainedModel, folder: Path) -> dict[Tensor, Callable[[], Tensor]]:
    """For each weight, how to map it on its own. Read through the model's mapping, all would stay in memory."""
    files: dict[str, Path] = {}
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            files |= dict.fromkeys(file.keys(), path)
    return {weight: partial(_map, files[name], name) for name, weight in model.named_parameters() if name in files}


def _map(path: Path, name: str) -> Tensor:
    with safe_open(path, "pt") as file:
        tensor: Tensor = file.get_tensor(name)
        return tensor


def _fits(module: nn.Module) -> bool:
    return all(layer.in_features % BLOCK == 0 for layer in module.modules() if isinstance(layer, nn.Linear))


class _Linear(nn.Module):
    def __init__(self, product: Product) -> None:
        super().__init__()
        self._product = product

    def forward(self, tokens: Tensor) -> Tensor:
        return self._product(tokens)
