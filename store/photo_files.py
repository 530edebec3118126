"""An owner's photo files, each kept once under its hash."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from store.atomic import replacing, sync_folder
from store.home import private_contents, private_folder
from store.remote import Remote
from story.errors import NotFoundError, StoreError

_ORIGINAL, _PREVIEW = "original", "preview.jpg"


class PhotoFiles:
    """A photo's folder comes and goes whole. Change them only under the photos' lock.

    With a bucket, ask for a path when it is needed, and off the event loop: the file may have to be fetched.
    """

    def __init__(self, root: Path, remote: Remote | None = None) -> None:
        self._root, self._remote = private_folder(root), remote or Remote()
        self._staged = root / "incoming-photo"

    def folder(self, photo_id: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{64}", photo_id):
            raise NotFoundError("There is no such photo.")
        return self._root / photo_id

    def original(self, photo_id: str) -> Path:
        return self._remote.fetched(self.folder(photo_id) / _ORIGINAL)

    def preview(self, photo_id: str) -> Path:
        """An upright sRGB JPEG without metadata."""
        return self._remote.fetched(self.folder(photo_id) / _PREVIEW)

    def add(self, photo_id: str, original: Path, preview: bytes) -> None:
        """When it returns, the files are on the disk, so that no power cut leaves a turn without its photo."""
        folder = self.folder(photo_id)
        # Even if the folder is there: it may be the copy of a photo that another replica has deleted.
        with original.open("rb") as source:
            self._remote.put(folder / _ORIGINAL, source)
        self._remote.put(folder / _PREVIEW, BytesIO(preview))
        if folder.exists():
            return
        try:
            self._clear_stage()
            staged = private_folder(self._staged)
            with original.open("rb") as source, replacing(staged / _ORIGINAL) as file:
                shutil.copyfileobj(source, file)
            with replacing(staged / _PREVIEW) as file:
                file.write(preview)
            private_contents(staged)
            staged.rename(folder)
        except OSError as error:
            self._clear_stage()
            if not folder.exists():  # Or it has just been fetched.
                raise StoreError(f"Cannot save a photo in {self._root}: {error.strerror}.") from error
        sync_folder(self._root)

    def mark(self, photo_ids: Iterable[str]) -> None:
        """Before the database forgets them, so that a process that is then killed does not leave them for ever."""
        for photo_id in photo_ids:
            with suppress(OSError):  # Deleting must work on a full disk.
                self.folder(photo_id).with_suffix(".leaving").touch(0o600)

    def marked(self) -> set[str]:
        return {mark.stem for mark in self._root.glob("*.leaving")}

    def remove(self, photo_id: str) -> None:
        if (folder := self.folder(photo_id)).exists():
            # Half a folder under the photo's name would pass for the photo when it is sent again.
            self._clear_stage()
            shutil.rmtree(folder.rename(self._staged))
        self._remote.remove(folder)

    def _clear_stage(self) -> None:
        shutil.rmtree(self._staged, ignore_errors=True)

    def remove_unfinished(self) -> None:
        """The copies that a process left when it was killed in `add` or `remove`, and the marks."""
        for mark in self._root.glob("*.leaving"):
            mark.unlink()
        for scratch in self._root.glob("incoming-*"):
            shutil.rmtree(scratch)
