"""Exported files that wait under a reply, by conversation."""

import re
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from store.home import private_contents, private_folder
from story.errors import NotFoundError

KEPT_BYTES = 1000 * 1000 * 1000
"""For all conversations together."""
_LONGEST_EXPORT = 24 * 60 * 60


class Handouts:
    def __init__(self, root: Path) -> None:
        self._root = root

    def prepare(self, conversation_id: str, handout_id: str) -> None:
        """Makes the folder for a new one."""
        for folder in (self._root, self._of(conversation_id), self.file(conversation_id, handout_id).parent):
            private_folder(folder)

    def finish(self, conversation_id: str, handout_id: str) -> None:
        """Once it is written. Exporters give their files the usual permissions."""
        private_contents(self.file(conversation_id, handout_id).parent)

    def file(self, conversation_id: str, handout_id: str) -> Path:
        """It may be gone: see `Handout`."""
        if not re.fullmatch(r"[0-9a-f]{12}", handout_id):
            raise NotFoundError("There is no such file.")
        return self._of(conversation_id) / handout_id / "file"

    def preview(self, conversation_id: str, handout_id: str, page: int) -> Path:
        """A PNG of a page, counted from 1."""
        return self.file(conversation_id, handout_id).with_name(f"page-{page}.png")

    def remove(self, conversation_id: str) -> None:
        if (folder := self._of(conversation_id)).exists():
            shutil.rmtree(folder)

    def discard(self, conversation_id: str, handout_id: str) -> None:
        shutil.rmtree(self.file(conversation_id, handout_id).parent, ignore_errors=True)

    def trim(self, spared: Collection[str]) -> None:
        """Removes the oldest that go beyond `KEPT_BYTES`, but none with one of these ids or still being written."""
        found = []
        for folder in self._root.glob("*/*/"):
            with suppress(FileNotFoundError):  # Another process is trimming too.
                found.append((folder.stat().st_mtime, sum(file.stat().st_size for file in folder.iterdir()), folder))
        total = 0
        for changed, size, folder in sorted(found, reverse=True):
            total += size
            spare = total <= KEPT_BYTES if (folder / "file").exists() else time.time() - changed < _LONGEST_EXPORT
            if not spare and folder.name not in spared:
                shutil.rmtree(folder, ignore_errors=True)
                total -= size

    def _of(self, conversation_id: str) -> Path:
        # A browser chooses the id of a conversation that it starts, so the id is no safe name.
        return self._root / sha256(conversation_id.encode()).hexdigest()[:24]
