"""The one training loop. A step depends only on the seed and its number, so a stopped run resumes exactly."""

import json
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from random import Random
from threading import current_thread, main_thread
from time import monotonic
from typing import TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from backends.local.hardware import device, reuse_memory
from jobs.training.job import Job
from store.atomic import replacing
from story.errors import ModelError

_Example = TypeVar("_Example")

_SAVE_SECONDS = 60
_WARM_UP = 0.1
"""The share of the steps over which the rate rises. It then falls in a line to nothing."""


@dataclass(frozen=True)
class Plan:
    steps: int
    batch: int
    rate: float
    name: str = "the model"
    """As in "Training the model". Each name has a checkpoint of its own."""


def fit(
    job: Job,
    module: torch.nn.Module,
    examples: Sequence[_Example],
    loss: Callable[[list[_Example]], torch.Tensor],
    plan: Plan,
    data: object,
) -> list[float]:
    """Trains the parameters that require a gradient, and gives each step's loss.

    The module is moved to `device()`, where `loss` must put its batch, and is left in evaluation mode. Seed torch with
    `job.seed` before making new parameters. `data` is whatever the examples and the frozen weights come from (texts,
    hashes, the model's name), fit for JSON: a checkpoint that was made from anything else is not resumed.
    """
    if not examples:
        raise ModelError("There is nothing to train on.")
    reuse_memory()
    module.to(device())
    state = _State(module, plan, job.work / f"{plan.name.replace(' ', '-')}.safetensors")
    shapes = {name: tuple(one.shape) for name, one in state.weights.items()}
    key = sha256(json.dumps([data, astuple(plan), job.seed, len(examples), shapes]).encode()).hexdigest()
    if state.load(key):
        job.note(f"Resuming {plan.name} after step {len(state.losses)} of {plan.steps}.")
    elif state.file.exists():
        job.note(f"The data or the options have changed since the last run, so {plan.name} starts afresh.")

    order = islice(_shuffled(len(examples), job.seed), len(state.losses) * plan.batch, None)
    saved = monotonic()
    module.train()
    try:
        for step in job.timed(f"Training {plan.name}", range(plan.steps), len(state.losses)):
            torch.manual_seed(Random(f"{job.seed} step {step}").getrandbits(63))
            with torch.enable_grad():
                state.advance(loss([examples[index] for index in islice(order, plan.batch)]))
            if monotonic() - saved >= _SAVE_SECONDS:
                state.save(key)
                saved = monotonic()
    except KeyboardInterrupt:
        state.save(key)
        job.note(f"Stopped after step {len(state.losses)} of {plan.steps}. The same command goes on from there.")
        raise
    finally:
        module.eval()
        module.zero_grad()
    state.save(key)
    return state.losses


def _shuffled(size: int, seed: int) -> Iterator[int]:
    for epoch in count():
        yield from Random(f"{seed} epoch {epoch}").sample(range(size), size)


class _State:
    def __init__(self, module: torch.nn.Module, plan: Plan, file: Path) -> None:
        self.weights = {name: one for name, one in module.named_parameters() if one.requires_grad}
        self.losses: list[float] = []
        self.file, self._plan = file, plan
        self._optimiser = torch.optim.AdamW(self.weights.values(), plan.rate, fused=True)

    def advance(self, loss: torch.Tensor) -> None:
        step, steps = len(self.losses), self._plan.steps
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        if not (loss + torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)).isfinite():
            raise ModelError(f"Training {self._plan.name} diverged at step {step + 1}: the loss is no longer a number.")
        share = min((step + 1) / max(1, _WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1)
        self._optimiser.param_groups[0]["lr"] = self._plan.rate * share
        with _undisturbed():
            self._optimiser.step()
            self.losses.append(loss.item())

    def save(self, key: str) -> None:
        tensors = {"losses": torch.tensor(self.losses, dtype=torch.float64)}
        for name, weight in self.weights.items():
            for part, value in {"weight": weight, **self._optimiser.state.get(weight, {})}.items():
                tensors[f"{name}/{part}"] = value.detach().cpu().contiguous()
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.file) as file:
            file.write(save(tensors, {"key": key}))

    def load(self, key: str) -> bool:
        try:
            with safe_open(self.file, "pt") as file:
                if (file.metadata() or {}).get("key") != key:
                    return False
            tensors = load_file(self.file)
        except (FileNotFoundError, SafetensorError):
            return False
        self.losses = tensors.pop("losses").tolist()
        parts: dict[str, dict[str, torch.Tensor]] = {name: {} for name in self.weights}
        for label, value in tensors.items():
            name, _, part = label.rpartition("/")
            parts[name][part] = value.clone()  # Mapped, it would hold the file open.
        for name, weight in self.weights.items():
            weight.detach().copy_(parts[name].pop("weight"))
        moments = {index: own for index, own in enumerate(parts.values()) if own}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        return True


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Ctrl-C waits for the block to end, so that no checkpoint holds half a step."""
    if current_thread() is not main_thread():
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)
