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
from backends.local.tree import Prefix, read_prefix, read_text

_PICTURE_BYTES = 10_000_000
"""The three photos last used. For the rest, their files serve."""
_TEXT_BYTES = 130_000_000
"""The small writer's worked examples for passages, endings and titles."""
_GPU_BYTES = 500_000_000
_FILE_BYTES = 8_000_000
"""A larger state belongs to a model on a GPU, which reads a photo about as fast as it would read the file."""


class _Recent:
    def __init__(self, budget: int) -> None:
        self._held: OrderedDict[object, Prefix] = OrderedDict()
        self._budget = budget

    def get(self, key: object, read: Callable[[], Prefix]) -> Prefix:
        prefix = self._held[key] = self._held.pop(key) if key in self._held else read()
        while len(self._held) > 1 and sum(held.states.nbytes for held in self._held.values()) > self._budget:
            self._held.popitem(last=False)
        return prefix


class Prefixes:
    def __init__(self, checkpoint: Checkpoint, identity: str, like: torch.Tensor) -> None:
        """`like` is any states of this model, in the type in which they are to be kept."""
        self._like = like
        self._checkpoint = checkpoint
        self._identity = identity
        on_cpu = checkpoint.device.type == "cpu"
        self._texts = _Recent(_TEXT_BYTES if on_cpu else _GPU_BYTES)
        self._pictures = _Recent(_PICTURE_BYTES if on_cpu else _GPU_BYTES)

    def of_text(self, tokens: tuple[int, ...]) -> Prefix:
        return self._texts.get(tokens, lambda: read_text(self._checkpoint.model, self._like, tokens))

    def of_picture(self, picture: Picture) -> Prefix:
        return self._pictures.get(picture.own_key, lambda: self._from_file_or_picture(picture))

    def _from_file_or_picture(self, picture: Picture) -> Prefix:
        name = sha256(f"{self._identity} {picture.key}".encode()).hexdigest()[:16]
        path = picture.cache / f"seen-{name}" if picture.cache else None
        if path and (saved := _load(path)):
            return Prefix(saved["states"].to(self._checkpoint.device), int(saved["position"]))
        prefix = read_prefix(self._checkpoint.model, self._checkpoint.picture_inputs(picture.load()), self._like.dtype)
        if path and prefix.states.nbytes <= _FILE_BYTES:
            _save(prefix, path)
        return prefix


def _save(prefix: Prefix, path: Path) -> None:
    """After a digest, since damaged numbers would still load, and the model would see another photo in them."""
    data = save({"states": prefix.states.cpu(), "position": torch.tensor(prefix.position)})
    with suppress(OSError):  # A full disk costs only the time of reading the photo again.
        path.touch(0o600)
        path.write_bytes(sha256(data).digest() + data)


def _load(path: Path) -> dict[str, torch.Tensor] | None:
    try:
        with path.open("rb") as file:
            digest, data = file.read(sha256().digest_size), file.read()
    except OSError:
        return None
    return load(data) if sha256(data).digest() == digest else None
