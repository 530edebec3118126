"""Reads each photo, and each shared opening of a prompt, once."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from backends.base import Picture
from backends.local.checkpoint import Checkpoint
from backends.local.tree import Prefix, read_prefix

_MEMORY_BYTES = 200_000_000
_GPU_MEMORY_BYTES = 1_000_000_000
_FILE_BYTES = 8_000_000
"""A larger state belongs to a model on a GPU, which reads a photo about as fast as it would read the file."""


class Prefixes:
    def __init__(self, checkpoint: Checkpoint, identity: str) -> None:
        self._checkpoint = checkpoint
        self._identity = identity
        self._held: OrderedDict[object, Prefix] = OrderedDict()
        self.pictures_read = 0

    def of_text(self, tokens: tuple[int, ...]) -> Prefix:
        model = self._checkpoint.model
        return self._keep(
            tokens, lambda: read_prefix(model, {"input_ids": torch.tensor([tokens], device=model.device)})
        )

    def of_picture(self, picture: Picture) -> Prefix:
        return self._keep(picture.key, lambda: self._from_file_or_picture(picture))

    def _keep(self, key: object, read: Callable[[], Prefix]) -> Prefix:
        prefix = self._held[key] = self._held.pop(key, None) or read()
        budget = _MEMORY_BYTES if prefix.states.is_cpu else _GPU_MEMORY_BYTES
        while len(self._held) > 1 and sum(held.states.nbytes for held in self._held.values()) > budget:
            self._held.popitem(last=False)
        return prefix

    def _from_file_or_picture(self, picture: Picture) -> Prefix:
        name = sha256(f"{self._identity} {picture.key}".encode()).hexdigest()[:16]
        path = picture.cache / f"seen-{name}.safetensors" if picture.cache else None
        if path:
            with suppress(OSError, SafetensorError):  # Not there yet, or cut short by a crash.
                saved = load_file(path)
                return Prefix(saved["states"].clone(), int(saved["position"]))
        prefix = read_prefix(self._checkpoint.model, self._checkpoint.picture_inputs(picture.load()))
        self.pictures_read += 1
        if path and prefix.states.nbytes <= _FILE_BYTES:
            _save(prefix, path)
        return prefix


def _save(prefix: Prefix, path: Path) -> None:
    with suppress(OSError, SafetensorError):  # A full disk costs only the time of reading the photo again.
        save_file({"states": prefix.states.cpu(), "position": torch.tensor(prefix.position)}, path)
