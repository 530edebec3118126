"""One running chat's own folder, for uploads that await their message and for what Chainlit writes."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from store.home import private_folder
from story.base import new_id


class Scratch:
    """Locked while its chat lives, so that the next one to start can tell what a crash left behind."""

    def __init__(self, home: Path) -> None:
        clear_crashed(home)
        self._lock = _lock(folder := private_folder(home / "scratch") / new_id())
        self.folder = private_folder(folder)

    def close(self) -> None:
        _remove(self.folder, self._lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def clear_crashed(home: Path) -> None:
    """Removes what chats that crashed left behind."""
    for folder in list(home.glob("scratch/*/")):
        with suppress(Timeout):
            _remove(folder, _lock(folder))


def _lock(folder: Path) -> FileLock:
    lock = FileLock(folder.with_suffix(".lock"), mode=0o600, thread_local=False)
    lock.acquire(timeout=0)
    return lock


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    folder.with_suffix(".lock").unlink(missing_ok=True)
