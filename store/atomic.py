"""Writing a file that appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from story.base import new_id


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Until the block has ended well, a file of that name stays as it was."""
    path = path.resolve()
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
