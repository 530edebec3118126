"""Sentence embeddings: the mean of an encoder's last states."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from backends.local.worker import on_worker

_TOKENS = 96
_BATCH_CHARACTERS = 1500
"""Keeps the activations to a few megabytes, beside models that leave little memory."""


class LocalEmbedder:
    def __init__(self, folder: Path, name: str, cache: Path) -> None:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._name, self._cache = name, cache
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        # In their own number type the weights stay mapped from the file, and only the rows in use are ever read.
        self._model = AutoModel.from_pretrained(folder, trust_remote_code=False, dtype="auto")
        self._version = [(str(path), path.stat().st_mtime_ns) for path in sorted(folder.glob("*.safetensors"))]

    async def embed(self, texts: Sequence[str], keep: bool = False) -> NDArray[np.float32]:
        return await on_worker(self._name, lambda: self._kept(texts) if keep else self._vectors(texts))

    def _kept(self, texts: Sequence[str]) -> NDArray[np.float32]:
        path = self._cache / f"{sha256(ascii((self._version, list(texts))).encode()).hexdigest()[:32]}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path), np.float32)
        vectors = self._vectors(texts)
        with suppress(OSError):  # Unsaved, they are merely worked out again.
            self._cache.mkdir(mode=0o700, exist_ok=True)
            with TemporaryDirectory(dir=self._cache) as scratch:
                np.save(staged := Path(scratch) / path.name, vectors)
                staged.replace(path).chmod(0o600)
        return vectors

    @torch.inference_mode()
    def _vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        # Longest first, so that a batch has little padding.
        waiting = sorted(range(len(texts)), key=lambda index: -len(texts[index]))
        while waiting:
            size = max(1, _BATCH_CHARACTERS // (len(texts[waiting[0]]) + 10))
            batch, waiting = waiting[:size], waiting[size:]
            whole = [texts[index].encode(errors="replace").decode() for index in batch]
            inputs = self._tokenizer(whole, padding=True, truncation=True, max_length=_TOKENS, return_tensors="pt")
            states = self._model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]
            vectors[batch] = torch.nn.functional.normalize(states.sum(1)).numpy()
        return vectors
