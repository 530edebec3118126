"""Reads each photo, and each shared opening of a prompt, once."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import torch
from safetensors.torch import load, save

from backends.base import Picture
from backends.local.checkpoint import Checkpoint
from backends.local.tree import Prefix, read_prefix

_CPU_BYTES = 40_000_000
"""A dozen photos, beyond which their files serve, or two openings of a writer's prompt."""
_GPU_BYTES = 500_000_000
_FILE_BYTES = 8_000_000
"""A larger state belongs to a model on a GPU, which reads a photo about as fast as it would read the file."""


class Prefixes:
    def __init__(self, checkpoint: Checkpoint, identity: str) -> None:
        self._checkpoint = checkpoint
        self._identity = identity
        self._held: OrderedDict[object, Prefix] = OrderedDict()
        self._budget = _CPU_BYTES if checkpoint.device.type == "cpu" else _GPU_BYTES

    def of_text(self, tokens: tuple[int, ...]) -> Prefix:
        model = self._checkpoint.model
        return self._keep(
            tokens, lambda: read_prefix(model, {"input_ids": torch.tensor([tokens], device=model.device)})
        )

    def of_picture(self, picture: Picture) -> Prefix:
        return self._keep(picture.key, lambda: self._from_file_or_picture(picture))

    def _keep(self, key: object, read: Callable[[], Prefix]) -> Prefix:
        prefix = self._held[key] = self._held.pop(key) if key in self._held else read()
        while len(self._held) > 1 and sum(held.states.nbytes for held in self._held.values()) > self._budget:
            self._held.popitem(last=False)
        return prefix

    def _from_file_or_picture(self, picture: Picture) -> Prefix:
        name = sha256(f"{self._identity} {picture.key}".encode()).hexdigest()[:16]
        path = picture.cache / f"seen-{name}" if picture.cache else None
        if path and (saved := _load(path)):
            return Prefix(saved["states"].to(self._checkpoint.device), int(saved["position"]))
        prefix = read_prefix(self._checkpoint.model, self._checkpoint.picture_inputs(picture.load()))
        if path and prefix.states.nbytes <= _FILE_BYTES:
            _save(prefix, path)
        return prefix


def _save(prefix: Prefix, path: Path) -> None:
    """After a digest, since damaged numbers would still load, and the model would see another photo in them."""
    data = save({"states": prefix.states.cpu(), "position": torch.tensor(prefix.position)})
    with suppress(OSError):  # A full disk costs only the time of reading the photo again.
        path.write_bytes(sha256(data).digest() + data)


def _load(path: Path) -> dict[str, torch.Tensor] | None:
    try:
        with path.open("rb") as file:
            digest, data = file.read(sha256().digest_size), file.read()
    except OSError:
        return None
    return load(data) if sha256(data).digest() == digest else None
