"""An owner's exported files that wait under a reply, by conversation."""

import re
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from store.allowance import Allowance
from store.database import Database
from store.home import private_contents, private_folder
from store.remote import Remote
from story.errors import NotFoundError, StoreError

KEPT_BYTES = 1000 * 1000 * 1000
"""For all of an owner's conversations together."""
_SHARE_OF_LIMIT = 0.2
_LONGEST_EXPORT = 24 * 60 * 60


class Handouts:
    def __init__(self, root: Path, remote: Remote, database: Database, allowance: Allowance) -> None:
        self._root, self._remote, self._database, self._allowance = root, remote, database, allowance

    def prepare(self, conversation_id: str, handout_id: str) -> Path:
        """Makes the folder for a new one, and gives the path to write. Its previews go to `page_of` that."""
        path = self._path(conversation_id, handout_id)
        for folder in (self._root, self._of(conversation_id), path.parent):
            private_folder(folder)
        return path

    def discard(self, conversation_id: str, handout_id: str) -> None:
        """One that was prepared and not finished."""
        shutil.rmtree(self._path(conversation_id, handout_id).parent, ignore_errors=True)

    def finish(self, conversation_id: str, handout_id: str, spared: Collection[str]) -> None:
        """Once it is written. The oldest make way for it, but none with a spared id. If it raises, this one is gone."""
        folder = self._path(conversation_id, handout_id).parent
        private_contents(folder)  # Exporters give their files the usual permissions.
        size = _size(folder)
        self._trim_folder([handout_id, *spared])
        try:
            self._trim_claimed(size, spared)
            with self._database.writing() as connection:
                self._allowance.claim(connection, "handout", self._name(folder), size)
            for path in folder.iterdir():
                with path.open("rb") as file:
                    self._remote.put(path, file)
        except BaseException:
            with suppress(StoreError):
                self._remove(folder)
            raise

    def has(self, conversation_id: str, handout_id: str) -> bool:
        """It fetches nothing."""
        path = self._path(conversation_id, handout_id)
        return path.is_file() if self._allowance.limit is None else self._name(path.parent) in self._claimed()

    def file(self, conversation_id: str, handout_id: str) -> Path:
        """It may be gone: see `Handout`."""
        return self._remote.fetched(self._path(conversation_id, handout_id))

    def preview(self, conversation_id: str, handout_id: str, page: int) -> Path:
        return self._remote.fetched(page_of(self._path(conversation_id, handout_id), page))

    def remove(self, conversation_id: str) -> None:
        self._remove(self._of(conversation_id))

    def _remove(self, folder: Path) -> None:
        """A conversation's, or a handout's."""
        if folder.exists():
            shutil.rmtree(folder)
        if names := [name for name in self._claimed() if (self._root / name).is_relative_to(folder)]:
            self._remote.remove(folder)
            with self._database.writing() as connection:
                self._allowance.release(connection, "handout", names)

    def _trim_claimed(self, coming: int, spared: Collection[str]) -> None:
        """On a server. A user cannot delete an exported file by itself, so old ones must not fill the account."""
        room = min(KEPT_BYTES, (self._allowance.limit or 0) * _SHARE_OF_LIMIT) - coming
        for name, size in self._claimed().items():
            if size > room and (self._root / name).name not in spared:
                self._remove(self._root / name)
            else:
                room -= size

    def _trim_folder(self, spared: Collection[str]) -> None:
        """Removes the oldest that go beyond `KEPT_BYTES`, but none with one of these ids or still being written."""
        found = []
        for folder in self._root.glob("*/*/"):
            with suppress(FileNotFoundError):  # Another process is trimming too.
                found.append((folder.stat().st_mtime, _size(folder), folder))
        total = 0
        for changed, size, folder in sorted(found, reverse=True):
            total += size
            spare = total <= KEPT_BYTES if (folder / "file").exists() else time.time() - changed < _LONGEST_EXPORT
            if not spare and folder.name not in spared:
                shutil.rmtree(folder, ignore_errors=True)
                total -= size

    def _claimed(self) -> dict[str, int]:
        with self._database.reading() as connection:
            return self._allowance.claimed(connection, "handout")

    def _name(self, folder: Path) -> str:
        return folder.relative_to(self._root).as_posix()

    def _path(self, conversation_id: str, handout_id: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{12}", handout_id):
            raise NotFoundError("There is no such file.")
        return self._of(conversation_id) / handout_id / "file"

    def _of(self, conversation_id: str) -> Path:
        # A browser chooses the id of a conversation that it starts, so the id is no safe name.
        return self._root / sha256(conversation_id.encode()).hexdigest()[:24]


def page_of(handout: Path, page: int) -> Path:
    """A PNG of a page, counted from 1."""
    return handout.with_name(f"page-{page}.png")


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())
