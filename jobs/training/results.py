"""Where a run works and where its result goes. A result appears whole, and only when the run has ended."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from jobs.training.comparison import Comparison
from store.atomic import sync_folder
from store.home import private_contents, private_folder
from story.errors import BusyError, StoreError

RECORD = "comparison.json"


@dataclass(frozen=True)
class Places:
    work: Path
    staged: Path
    final: Path

    def publish(self, comparison: Comparison) -> None:
        (self.staged / RECORD).write_text(json.dumps(comparison.record, indent=2), "utf-8")
        private_contents(self.staged)
        _check_free(self.final)
        if self.final.exists():
            self.final.rmdir()  # Windows renames onto no folder, however empty.
        self.staged.rename(self.final)
        sync_folder(self.final.parent)
        shutil.rmtree(self.work)


@contextmanager
def places(home: Path, kind: str, out: Path | None) -> Iterator[Places]:
    """No result is ever replaced: without `out`, each gets the next number in the data folder."""
    folder = out.parent if out else private_folder(private_folder(home) / "trained")
    if out:
        _check_free(out)
        folder.mkdir(parents=True, exist_ok=True)
    work = folder / f".{out.name if out else kind}-unfinished"
    try:
        lock = FileLock(work.with_name(f"{work.name}.lock"), mode=0o600).acquire(timeout=0)
    except Timeout:
        raise BusyError(f"Another run is training into {out or folder}. Wait for it, or stop it.") from None
    with lock:
        staged = private_folder(work) / "result"
        shutil.rmtree(staged, ignore_errors=True)
        final = out or next(one for number in count(1) if not (one := folder / f"{kind}-{number}").exists())
        try:
            yield Places(work, private_folder(staged), final)
        finally:
            shutil.rmtree(staged, ignore_errors=True)
            if work.exists() and not any(work.iterdir()):
                work.rmdir()


def _check_free(out: Path) -> None:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise StoreError(f"{out} is there already, and nothing is overwritten. Give --out a new or empty folder.")
