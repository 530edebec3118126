"""A conversation as a .talewright file, out and in."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse

from chat.uploads import Uploads
from chat.visitor import has_account, visitor
from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.home import private
from store.store import Store
from story.base import new_id
from story.errors import BusyError, StoreError
from story.photo import Upload


class _Few:
    """What an account may have under way at once. Each takes a thread, and a file that its storage does not count."""

    def __init__(self, most: int, busy: str) -> None:
        self._most, self._busy = most, busy
        self._running: Counter[str] = Counter()

    @contextmanager
    def one(self) -> Iterator[None]:
        if self._running[owner := visitor.get()] >= self._most and has_account():
            raise BusyError(self._busy)
        self._running[owner] += 1
        try:
            yield
        finally:
            self._running[owner] -= 1


def router(store: Callable[[], Store], uploads: Uploads, scratch: Path) -> APIRouter:
    routes = APIRouter()
    imports = _Few(1, "Another import of yours is running. Wait for it to end.")
    downloads = _Few(2, "Other downloads of yours are running. Wait for one to end.")

    async def passing_file() -> AsyncIterator[Path]:
        """Until the response has ended. A background task would not run after one that refuses a Range."""
        with downloads.one():
            path = scratch / f"download-{new_id()}.talewright"
            try:
                yield path
            finally:
                await asyncio.to_thread(path.unlink, missing_ok=True)

    @routes.get("/stories/{conversation_id}/file")
    def download(conversation_id: str, path: Annotated[Path, Depends(passing_file)]) -> FileResponse:
        """The page names the file."""
        export_conversation(store(), conversation_id, path)
        return FileResponse(private(path), media_type="application/zip")

    @routes.post("/import")
    async def take_in(request: Request) -> dict[str, str]:
        with imports.one():
            return {"conversation": await asyncio.to_thread(read, await uploads.save(request))}

    def read(upload: Upload) -> str:
        try:
            return import_conversation(store(), upload.path, read_uploads)
        except StoreError as error:
            # The user knows the file by its own name, and not by that of our copy.
            cause = str(error).replace(str(upload.path), upload.name).replace(upload.path.name, upload.name)
            raise StoreError(cause) from error
        finally:
            upload.path.unlink()

    return routes
