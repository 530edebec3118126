"""Files between their upload and their message. Chainlit's own route reads each one into memory first."""

import asyncio
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.datastructures import UploadFile

from chat.visitor import has_account, visitor
from story.base import new_id
from story.errors import LimitError, NotFoundError, StoreError
from story.limits import PHOTOS_A_MESSAGE
from story.photo import Upload
from story.text import counted

# For each account of a server.
WAITING_BYTES = 2000 * 10**6
_WAITING_FILES = 2 * PHOTOS_A_MESSAGE
_WAITING_SECONDS = 6 * 60 * 60


@dataclass
class _Waiting:
    owner: str
    tab: str
    size: int
    since: float
    upload: Upload | None = None
    """None while it arrives."""


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: dict[str, _Waiting] = {}
        """By id, the oldest first."""

    def router(self) -> APIRouter:
        router = APIRouter()
        router.post("/project/file")(self._receive)
        return router

    def claim(self, ids: Iterable[str]) -> tuple[Upload, ...]:
        """In the order asked for, and all or none. The files are now the caller's to remove."""
        wanted = list(dict.fromkeys(ids))
        own = {file_id: one for file_id, one in self._own().items() if one.upload}
        found = [file_id for file_id in wanted if file_id in own]
        lost = len(wanted) - len(found)
        claimed = () if lost else tuple(upload for one in found if (upload := self._waiting.pop(one).upload))
        # A message empties its tab's box, so the tab's other files were taken out of it, and no delete would find them.
        tabs = {own[file_id].tab for file_id in found}
        self._discard(file_id for file_id, one in self._own().items() if one.tab in tabs)
        if lost:
            raise NotFoundError(
                f"Talewright no longer has {counted(lost, 'file')} that you attached: it was restarted, or the upload"
                " was too long ago. Attach your files again, and send the message again."
            )
        return claimed

    async def save(self, request: Request) -> Upload:
        """Reads the request's file. FastAPI would have done so before anything could refuse it."""
        async with request.form(max_files=1, max_fields=5) as form:
            if not isinstance(file := form.get("file"), UploadFile):
                raise StoreError("The request holds no file.")
            return await asyncio.to_thread(self._copy, file)

    async def _receive(self, request: Request, session_id: str = "") -> dict[str, str]:
        new = _Waiting(visitor.get(), session_id, int(request.headers.get("content-length", 0)), time.monotonic())
        if has_account():
            self._make_room(new)
        self._waiting[file_id := new_id()] = new
        try:
            new.upload = await self.save(request)
        finally:
            if not new.upload:
                del self._waiting[file_id]
        return {"id": file_id}

    def _make_room(self, new: _Waiting) -> None:
        """What the owner left in other tabs goes first: those may be closed, and then nothing else would free it."""
        self._discard(file_id for file_id, one in self._waiting.items() if new.since - one.since > _WAITING_SECONDS)
        while (
            len(own := self._own()) >= _WAITING_FILES
            or new.size + sum(one.size for one in own.values()) > WAITING_BYTES
        ):
            if not (spare := [file_id for file_id, one in own.items() if one.upload and one.tab != new.tab]):
                raise LimitError(
                    f"At most {_WAITING_FILES} files and {WAITING_BYTES // 10**6:,} MB can wait for a message."
                    " Send these first."
                )
            self._discard(spare[:1])

    def _own(self) -> dict[str, _Waiting]:
        owner = visitor.get()
        return {file_id: one for file_id, one in self._waiting.items() if one.owner == owner}

    def _discard(self, ids: Iterable[str]) -> None:
        for file_id in list(ids):
            if upload := self._waiting[file_id].upload:
                del self._waiting[file_id]
                upload.path.unlink(missing_ok=True)

    def _copy(self, file: UploadFile) -> Upload:
        path = self._folder / f"upload-{new_id()}"
        try:
            path.touch(0o600)
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
        except OSError as error:
            path.unlink(missing_ok=True)
            raise StoreError(f"Cannot save the upload: {error.strerror}.") from error
        return Upload(path, file.filename or "unnamed")
