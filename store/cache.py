"""Keeping a replica's copies of the bucket's files few and short-lived: one may have been deleted at another."""

import threading
import time
from contextlib import suppress
from pathlib import Path

KEPT_SECONDS = 15 * 60
"""Since a file was last asked for."""
KEPT_BYTES = 2 * 10**9
SPARED_SECONDS = 5 * 60
"""From the limit on bytes, because a book that is being made asks for all its photos first."""
_PAUSE_SECONDS = 60


class Sweeper:
    def __init__(self, folder: Path) -> None:
        self._stopped = threading.Event()
        sweep(folder)
        threading.Thread(target=self._run, args=[folder], name="cache sweeper", daemon=True).start()

    def _run(self, folder: Path) -> None:
        while not self._stopped.wait(_PAUSE_SECONDS):
            with suppress(OSError):  # A folder was deleted as it was being listed.
                sweep(folder)

    def stop(self) -> None:
        self._stopped.set()


def sweep(folder: Path) -> None:
    found = []
    for path in folder.rglob("*"):
        with suppress(OSError):
            found.append((path.stat().st_mtime, path))
    total = 0
    for _, path in sorted(found, reverse=True):
        with suppress(OSError):  # It has gone meanwhile, or it is a folder that is not empty.
            facts = path.stat()
            total += facts.st_size
            if time.time() - facts.st_mtime > (KEPT_SECONDS if total <= KEPT_BYTES else SPARED_SECONDS):
                path.rmdir() if path.is_dir() else path.unlink()
