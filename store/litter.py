"""Clearing the temporary files of a process that was killed, outside the data folder."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

_ABANDONED_SECONDS = 24 * 60 * 60
"""No lock tells whether such a file is in use, but no work leaves one untouched for so long."""


def clear_stale(folder: Path, pattern: str) -> None:
    for path in folder.glob(pattern):
        with suppress(OSError):  # It is another user's, or another process is clearing too.
            if time.time() - path.lstat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
