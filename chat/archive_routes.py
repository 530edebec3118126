"""A conversation as a .talewright file, out and in."""

from pathlib import Path

from fastapi import APIRouter, UploadFile
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from chat.uploads import Uploads
from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.home import private
from store.store import Store
from story.base import new_id
from story.errors import StoreError


def router(store: Store, uploads: Uploads, scratch: Path) -> APIRouter:
    routes = APIRouter()

    @routes.get("/stories/{conversation_id}/file")
    def download(conversation_id: str) -> FileResponse:
        """The page names the file."""
        path = scratch / f"download-{new_id()}.talewright"
        export_conversation(store, conversation_id, path)
        return FileResponse(private(path), media_type="application/zip", background=BackgroundTask(path.unlink))

    @routes.post("/import")
    def take_in(file: UploadFile) -> dict[str, str]:
        upload = uploads.save(file)
        try:
            return {"conversation": import_conversation(store, upload.path, read_uploads)}
        except StoreError as error:
            # The user knows the file by its own name, and not by that of our copy.
            cause = str(error).replace(str(upload.path), upload.name).replace(upload.path.name, upload.name)
            raise StoreError(cause) from error
        finally:
            upload.path.unlink()

    return routes
