"""A LoRA adapter in PEFT's format, which is put beside a model's layers for the length of one call."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from math import sqrt
from pathlib import Path

import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor, nn

from backends.hub import is_folder
from backends.local.checkpoint import Checkpoint
from backends.local.fused import FusedLayer
from story.errors import ModelError

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
_KEY = re.compile(r"base_model\.model\.(.+)\.lora_[AB]\.weight")


class _Config(BaseModel):
    peft_type: str
    base_model_name_or_path: str | None = None
    lora_alpha: float = 8
    use_rslora: bool = False
    alpha_pattern: dict[str, float] | None = None
    layer_replication: list[list[int]] | None = None
    alora_invocation_tokens: list[int] | None = None

    @property
    def plain(self) -> bool:
        """As far as the weights do not tell."""
        return self.peft_type == "LORA" and not (
            self.alpha_pattern or self.layer_replication or self.alora_invocation_tokens
        )


@dataclass(frozen=True)
class _Change:
    """What is added to the output of linear layers."""

    down: Tensor
    up: Tensor

    def __call__(self, tokens: Tensor, output: Tensor) -> Tensor:
        return output.add_(tokens.to(self.down.dtype) @ self.down.T @ self.up.T)

    def hook(self, _layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return self(inputs[0], output)


class Adapter:
    def __init__(self, folder: Path, checkpoint: Checkpoint) -> None:
        config, weights, self.digest = _read(folder)
        changes = {}
        for name, (down, up) in _pairs(folder, config, weights).items():
            if checkpoint.linears.get(name) != (len(up), down.shape[1]) or _another(config, checkpoint.name):
                made_for = config.base_model_name_or_path or "another model"
                raise ModelError(
                    f"The adapter in {folder} was trained for {made_for}, and does not fit {checkpoint.name}. "
                    "Train it again, or switch it off."
                )
            scale = config.lora_alpha / (sqrt(len(down)) if config.use_rslora else len(down))
            changes[name] = _Change(*(one.to(checkpoint.device, checkpoint.dtype) for one in (down, up * scale)))
        self._fused: list[tuple[FusedLayer, dict[str, _Change]]] = []
        for place, layer in checkpoint.model.named_modules():
            if isinstance(layer, FusedLayer):
                parts = {part: [f"{place}.{name}" for name in names] for part, names in layer.PARTS.items()}
                joined = {
                    part: _side_by_side(names, changes, checkpoint.linears)
                    for part, names in parts.items()
                    if changes.keys() & names
                }
                self._fused.append((layer, joined))
        self._single = [(checkpoint.model.get_submodule(name), change) for name, change in changes.items()]

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Only on the thread that runs the model."""
        with ExitStack() as stack:
            for layer, change in self._single:
                stack.enter_context(layer.register_forward_hook(change.hook))
            for fused, changes in self._fused:
                stack.enter_context(fused.changed(changes))
            yield


def _read(folder: Path) -> tuple[_Config, dict[str, Tensor], str]:
    try:
        settings, data = (folder / CONFIG).read_bytes(), (folder / WEIGHTS).read_bytes()
        return _Config.model_validate_json(settings), load(data), sha256(settings + data).hexdigest()
    except OSError as error:
        raise ModelError(f"There is no adapter in {folder}: {Path(error.filename).name}: {error.strerror}.") from error
    except (ValueError, SafetensorError) as error:
        raise ModelError(f"The adapter in {folder} is damaged. Train it again.") from error


def _pairs(folder: Path, config: _Config, weights: dict[str, Tensor]) -> dict[str, tuple[Tensor, Tensor]]:
    """By linear layer, its two thin matrices."""
    names = {found[1] for key in weights if (found := _KEY.fullmatch(key))}
    keys = {name: [f"base_model.model.{name}.lora_{half}.weight" for half in "AB"] for name in names}
    whole = weights.keys() == {key for both in keys.values() for key in both}
    if not (config.plain and names and whole and all(weight.dim() == 2 for weight in weights.values())):
        raise ModelError(f"The adapter in {folder} is not plain LoRA on linear layers, which is all that can be used.")
    pairs = {name: (weights[down].float(), weights[up].float()) for name, (down, up) in keys.items()}
    if not all(0 < len(a) == b.shape[1] and a.isfinite().all() and b.isfinite().all() for a, b in pairs.values()):
        raise ModelError(f"The adapter in {folder} is damaged. Train it again.")
    return pairs


def _another(config: _Config, name: str) -> bool:
    """A folder's name does not tell which model it holds, so there only the shapes can."""
    made_for = config.base_model_name_or_path
    return bool(made_for and made_for.lower() != name.lower() and not is_folder(made_for) and not is_folder(name))


def _side_by_side(names: list[str], changes: dict[str, _Change], shapes: Mapping[str, tuple[int, int]]) -> _Change:
    """Takes the changes of layers that share an input out of `changes`, and gives them as one."""
    own = {name: changes.pop(name) for name in names if name in changes}
    like = next(iter(own.values())).up
    ups = [own[name].up if name in own else like.new_zeros(shapes[name][0], 0) for name in names]
    return _Change(torch.cat([one.down for one in own.values()]), torch.block_diag(*ups))  # type: ignore[no-untyped-call]
