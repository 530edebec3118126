"""A local model behind the common interface."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import TypeVar

import torch

from backends.base import Abilities, OnText, Reply, Request, Verdict
from backends.local.checkpoint import Checkpoint
from backends.local.engine import Engine
from story.errors import ModelError

_STRONG_PARAMETERS = 3e9
_CONTEXT = 4096
"""No job needs more, and memory grows with it."""
_PICTURE_TOKENS = 400

_Result = TypeVar("_Result")

# One thread for all models: they share the cores, and each further thread would bring its own pool of workers.
_worker = ThreadPoolExecutor(1, thread_name_prefix="model")


class LocalModel:
    def __init__(self, folder: Path, name: str, strong: bool | None = None) -> None:
        self.name = name
        self._checkpoint = Checkpoint(folder, name)
        model = self._checkpoint.model
        weights = [(path.name, path.stat().st_mtime_ns) for path in sorted(folder.glob("*.safetensors"))]
        self.engine = Engine(
            self._checkpoint, f"{folder} {weights} {self._checkpoint.dtype} {self._checkpoint.eight_bit}"
        )
        self.abilities = Abilities(
            context=min(_CONTEXT, getattr(model.config.get_text_config(), "max_position_embeddings", _CONTEXT)),
            images=self._checkpoint.sees,
            priming=True,
            probabilities=True,
            batching=True,
            strong=self._checkpoint.parameters >= _STRONG_PARAMETERS if strong is None else strong,
        )

    def count_tokens(self, text: str) -> int:
        return len(self._checkpoint.tokens(text))

    def room(self, request: Request) -> int:
        prompt = sum(map(len, self._checkpoint.split(request))) + (_PICTURE_TOKENS if request.picture else 0)
        return self.abilities.context - prompt - request.max_tokens

    async def write(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        loop = asyncio.get_running_loop()
        cancel = Event()

        def deliver(index: int, text: str) -> None:
            if on_text and not cancel.is_set():
                on_text(index, text)

        def relay(index: int, text: str) -> None:
            if on_text and not cancel.is_set():
                loop.call_soon_threadsafe(deliver, index, text)

        return await self._run(requests, lambda: self.engine.write(requests, relay, cancel), cancel)

    async def judge(self, questions: Sequence[Request]) -> list[Verdict]:
        cancel = Event()
        return await self._run(questions, lambda: self.engine.judge(questions, cancel), cancel)

    async def _run(self, requests: Sequence[Request], work: Callable[[], _Result], cancel: Event) -> _Result:
        for request in requests:
            if request.picture and not self.abilities.images:
                raise ModelError(f"{self.name} reads text only, so it cannot look at photos. Choose a vision model.")
            if self.room(request) < 0:
                raise ModelError(f"The request does not fit the {self.abilities.context} tokens of {self.name}.")
        try:
            return await asyncio.get_running_loop().run_in_executor(_worker, work)
        except (torch.OutOfMemoryError, MemoryError) as error:
            raise ModelError(
                f"{self.name} ran out of memory. Close other programs or choose a smaller model."
            ) from error
        finally:
            cancel.set()
