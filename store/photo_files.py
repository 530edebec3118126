"""Photo files, each kept once under its hash."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from store.home import private_folder
from story.errors import NotFoundError, StoreError


class PhotoFiles:
    def __init__(self, root: Path) -> None:
        self._root = private_folder(root)

    def folder(self, photo_id: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{64}", photo_id):
            raise NotFoundError("There is no such photo.")
        return self._root / photo_id

    def original(self, photo_id: str) -> Path:
        return self.folder(photo_id) / "original"

    def preview(self, photo_id: str) -> Path:
        """An upright sRGB JPEG without metadata."""
        return self.folder(photo_id) / "preview.jpg"

    def add(self, photo_id: str, original: Path, preview: bytes) -> None:
        """The folder appears whole or not at all."""
        folder = self.folder(photo_id)
        if folder.exists():
            return
        try:
            with TemporaryDirectory(dir=self._root, prefix="incoming-") as scratch:
                staged = private_folder(Path(scratch) / photo_id)
                shutil.copyfile(original, staged / self.original(photo_id).name)
                (staged / self.preview(photo_id).name).write_bytes(preview)
                staged.rename(folder)
        except OSError as error:
            raise StoreError(f"Cannot save a photo in {self._root}: {error.strerror}.") from error

    def remove(self, photo_id: str) -> None:
        if (folder := self.folder(photo_id)).exists():
            shutil.rmtree(folder)

    def remove_unfinished(self) -> None:
        """The copies that a process left when it was killed in `add`. No `add` may be running."""
        for scratch in self._root.glob("incoming-*"):
            shutil.rmtree(scratch)
