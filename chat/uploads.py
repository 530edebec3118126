"""Files between their upload and their message. Chainlit's own route reads each one into memory first."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from fastapi import APIRouter, UploadFile

from story.base import new_id
from story.errors import StoreError
from story.photo import Upload


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: dict[str, Upload] = {}
        self._tabs: dict[str, str] = {}

    def router(self) -> APIRouter:
        router = APIRouter()
        router.post("/project/file")(self._receive)
        return router

    def claim(self, ids: Iterable[str]) -> tuple[Upload, ...]:
        """In the order asked for. The files are now the caller's to remove."""
        claimed = {file_id: self._waiting.pop(file_id) for file_id in ids if file_id in self._waiting}
        # A message empties its tab's box, so the tab's other files were taken out of it, and no delete would find them.
        tabs = {self._tabs.pop(file_id) for file_id in claimed}
        for file_id, tab in list(self._tabs.items()):
            if tab in tabs:
                del self._tabs[file_id]
                self._waiting.pop(file_id).path.unlink(missing_ok=True)
        return tuple(claimed.values())

    def _receive(self, file: UploadFile, session_id: str = "") -> dict[str, str]:
        upload = self.save(file)
        self._waiting[upload.path.name] = upload
        self._tabs[upload.path.name] = session_id
        return {"id": upload.path.name}

    def save(self, file: UploadFile) -> Upload:
        path = self._folder / f"upload-{new_id()}"
        try:
            path.touch(0o600)
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
        except OSError as error:
            path.unlink(missing_ok=True)
            raise StoreError(f"Cannot save the upload: {error.strerror}.") from error
        return Upload(path, file.filename or "unnamed")
