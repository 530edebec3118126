"""A local model behind the common interface."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import copy
from pathlib import Path
from threading import Event
from typing import TypeVar

from backends.base import Abilities, OnText, Reply, Request, Verdict
from backends.local.adapter import Adapter
from backends.local.checkpoint import Checkpoint
from backends.local.engine import Engine
from backends.local.hardware import release_memory, reuse_memory
from backends.local.reading import Switch
from backends.local.worker import on_worker
from story.errors import ModelError

_STRONG_PARAMETERS = 3e9
_PICTURE_TOKENS = 400

_Result = TypeVar("_Result")


class LocalModel:
    def __init__(self, folder: Path, name: str, strong: bool | None = None) -> None:
        self.name = name
        self._checkpoint = Checkpoint(folder, name)
        weights = [(path.name, path.stat().st_mtime_ns) for path in sorted(folder.glob("*.safetensors"))]
        self._identity = f"{folder} {weights} {self._checkpoint.dtype} {self._checkpoint.kept_type}"
        self._engine = Engine(self._checkpoint, self._identity)
        self._applied: Switch = nullcontext
        self.abilities = Abilities(
            context=self._checkpoint.context,
            images=self._checkpoint.sees,
            priming=True,
            probabilities=True,
            reading=True,
            batching=True,
            strong=self._checkpoint.parameters >= _STRONG_PARAMETERS if strong is None else strong,
        )
        release_memory()
        reuse_memory()

    @property
    def checkpoint(self) -> Checkpoint:
        return self._checkpoint

    async def tuned(self, folder: Path) -> "LocalModel":
        """The same weights with the LoRA adapter in the folder. It has its own name, and keeps its own states."""

        def build() -> LocalModel:
            tuned = copy(self)
            adapter = Adapter(folder, self._checkpoint)
            tuned._applied = adapter.applied
            tuned._engine = Engine(self._checkpoint, f"{self._identity} {adapter.digest}")
            tuned.name = f"{self._checkpoint.name} (tuned {adapter.digest[:8]})"
            return tuned

        return await on_worker(self.name, build)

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

        return await self._run(requests, lambda: self._engine.write(requests, relay, cancel), cancel)

    async def judge(self, questions: Sequence[Request]) -> list[Verdict]:
        cancel = Event()
        return await self._run(questions, lambda: self._engine.judge(questions, cancel), cancel)

    async def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reply]:
        cancel = Event()
        return await self._run((), lambda: self._engine.read(pairs, cancel), cancel)

    async def diverge(self, pairs: Sequence[tuple[str, str]]) -> list[Reply]:
        cancel = Event()
        return await self._run((), lambda: self._engine.read(pairs, cancel, self._applied), cancel, plain=True)

    async def _run(
        self, requests: Sequence[Request], work: Callable[[], _Result], cancel: Event, plain: bool = False
    ) -> _Result:
        for request in requests:
            if request.picture and not self.abilities.images:
                raise ModelError(f"{self.name} reads text only, so it cannot look at photos. Choose a vision model.")
            if self.room(request) < 0:
                raise ModelError(f"The request does not fit the {self.abilities.context} tokens of {self.name}.")

        def adapted() -> _Result:
            with nullcontext() if plain else self._applied():
                return work()

        try:
            return await on_worker(self.name, adapted)
        finally:
            cancel.set()
