"""Writing a file that appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from store.litter import clear_stale
from story.base import new_id


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Until the block has ended well, a file of that name stays as it was."""
    path = path.resolve()
    clear_stale(path.parent, ".talewright-*.part")
    part = path.with_name(f".talewright-{new_id()}.part")
    file = part.open("xb")
    try:
        with file:
            if path.exists():
                part.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Makes a new name in it outlast a power cut."""
    with suppress(OSError):  # Windows, and some network drives, cannot be asked.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
