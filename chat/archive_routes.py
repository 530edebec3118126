"""A conversation as a .talewright file, out and in."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from chat.uploads import Uploads
from chat.visitor import has_account, visitor
from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.home import private
from store.store import Store
from story.base import new_id
from story.errors import BusyError, StoreError
from story.photo import Upload


def router(store: Callable[[], Store], uploads: Uploads, scratch: Path) -> APIRouter:
    routes = APIRouter()
    importing: set[str] = set()

    @routes.get("/stories/{conversation_id}/file")
    def download(conversation_id: str) -> FileResponse:
        """The page names the file."""
        path = scratch / f"download-{new_id()}.talewright"
        export_conversation(store(), conversation_id, path)
        return FileResponse(private(path), media_type="application/zip", background=BackgroundTask(path.unlink))

    @routes.post("/import")
    async def take_in(request: Request) -> dict[str, str]:
        if (owner := visitor.get()) in importing and has_account():
            raise BusyError("Another import of yours is running. Wait for it to end.")
        importing.add(owner)
        try:
            return {"conversation": await asyncio.to_thread(read, await uploads.save(request))}
        finally:
            importing.discard(owner)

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
