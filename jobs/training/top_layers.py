"""A LoRA adapter on the top layers of a language model, cheap enough for a CPU.

The layers below never change, so the engine works out once what they make of each example. Where it runs in 8 bits,
the frozen matrices of the top layers do too, in both directions.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn

from backends.local.checkpoint import Checkpoint
from backends.local.hardware import release_memory
from backends.local.products import BLOCK, Product
from backends.local.tree import Tree, read_prefix
from story.errors import ModelError


@dataclass(frozen=True)
class Example:
    states: Tensor
    """What the frozen layers make of each token but the last."""
    positions: Tensor
    """Of those tokens. Some models give a picture's in three dimensions."""
    answer: Tensor
    """The last tokens, which are the ones to be learnt."""


class TopLayers(nn.Module):
    """Only the adapter's parameters require gradients. Nothing else may use the checkpoint during `examples`."""

    def __init__(self, checkpoint: Checkpoint, layers: int, rank: int, seed: int) -> None:
        super().__init__()
        self._checkpoint = checkpoint
        model = checkpoint.stock("auto")
        if not all(hasattr(model.get_decoder(), part) for part in ("layers", "rotary_emb")):
            raise ModelError(f"Talewright cannot train {checkpoint.name}: it is not built like Llama or Qwen.")
        stack = model.get_decoder().layers
        self._cut = max(1, len(stack) - layers)
        self._given = _Given()
        for index in range(self._cut):
            stack[index] = self._given
        top = {module for layer in stack for module in layer.modules() if isinstance(module, nn.Linear)}
        targets = [name for name, module in model.named_modules() if module in top]
        self._type = torch.bfloat16 if checkpoint.dtype == torch.bfloat16 else torch.float32
        """Gradients vanish in float16."""
        torch.manual_seed(seed)
        self.tuned: Any = get_peft_model(model, LoraConfig(r=rank, lora_alpha=rank, target_modules=targets))
        self.tuned.peft_config["default"].base_model_name_or_path = checkpoint.name
        for module in list(model.modules()) if checkpoint.eight_bit else ():
            frozen = getattr(module, "base_layer", None)
            if isinstance(frozen, nn.Linear) and not any(size % BLOCK for size in frozen.weight.shape):
                module.base_layer = _EightBit(frozen, self._type)
        for weight in model.parameters():
            weight.data = weight.data.to(checkpoint.device, torch.float32 if weight.requires_grad else self._type)
        self.to(checkpoint.device)
        with torch.inference_mode():
            ids = torch.tensor([checkpoint.opening], device=checkpoint.device)
            self._any_prefix = read_prefix(checkpoint.model, {"input_ids": ids})

    def examples(
        self, texts: Sequence[tuple[Sequence[int], Sequence[int]]], picture: dict[str, Tensor] | None = None
    ) -> list[Example]:
        """For each prompt and answer, as tokens, in one pass. All follow the `picture_inputs`, which are read once."""
        model, runs = self._checkpoint.model, [[*prompt, *answer[:-1]] for prompt, answer in texts]
        with torch.inference_mode():
            with self._listening(stop=False) as before:
                prefix = read_prefix(model, picture) if picture else self._any_prefix
            tree = Tree(model, prefix.states, prefix.tokens + sum(map(len, runs)))
            tip = tree.plant(prefix) if picture else tree.root
            with self._listening(stop=True) as heard:
                tree.grow([(tip, run) for run in runs])

        def of_each(what: str, along: int) -> list[Tensor]:
            parts = torch.split(heard[what], [len(run) for run in runs], along)
            return [torch.cat([before[what], part] if picture else [part], along) for part in parts]

        answers = [torch.tensor(answer) for _, answer in texts]
        return list(map(Example, of_each("states", 0), of_each("positions", -1), answers))

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """The mean over the tokens of the answers."""
        return -torch.cat([self.likelihoods(example) for example in batch]).mean()

    def likelihoods(self, example: Example) -> Tensor:
        """The log-probability of each token of the answer."""
        on = self._checkpoint.device
        self._given.states = example.states[None].to(on, self._type)
        logits = self.tuned(
            inputs_embeds=self._given.states,
            position_ids=example.positions.to(on),
            logits_to_keep=len(example.answer),
            use_cache=False,
        ).logits[0]
        return -nn.functional.cross_entropy(logits.float(), example.answer.to(on), reduction="none")

    def save(self, folder: Path) -> None:
        """As PEFT and `LocalModel.tuned` read it."""
        self.tuned.save_pretrained(folder, save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # An empty form.

    @contextmanager
    def _listening(self, stop: bool) -> Iterator[dict[str, Tensor]]:
        """Collects what reaches the first of the top layers."""
        heard = {}

        def place(_rotary: nn.Module, inputs: tuple[Tensor, ...], named: dict[str, Tensor]) -> None:
            heard["positions"] = (named["position_ids"] if "position_ids" in named else inputs[1]).cpu()

        def hear(_layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            # Not float16, whose range a few features of large models pass.
            heard["states"] = inputs[0][0].to("cpu", torch.bfloat16, copy=True)
            if stop:
                raise _Heard

        decoder: Any = self._checkpoint.model.get_decoder()
        with (
            decoder.rotary_emb.register_forward_pre_hook(place, with_kwargs=True),
            decoder.layers[self._cut].register_forward_pre_hook(hear),
            suppress(_Heard),
        ):
            yield heard


class _Heard(Exception):
    """The rest of the pass is not needed."""


class _Given(nn.Module):
    """Stands for each frozen layer."""

    states: Tensor

    def forward(self, *_: Any, **__: Any) -> Tensor:
        return self.states


class _EightBit(nn.Module):
    def __init__(self, layer: nn.Linear, gives: torch.dtype) -> None:
        super().__init__()
        self._there = Product([layer.weight], [layer.bias], gives)
        self._back = Product([layer.weight.T.contiguous()], [None], gives)
        release_memory()

    def forward(self, tokens: Tensor) -> Tensor:
        output: Tensor = _ThereAndBack.apply(tokens, self._there, self._back)
        return output


class _ThereAndBack(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, tokens: Tensor, there: Product, back: Product) -> Tensor:
        context.back = back
        return there(tokens)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradients[0]), None, None
