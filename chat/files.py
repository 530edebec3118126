"""The files that a reply hands over: their cards (public/files.js), and the routes that serve them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse, PlainTextResponse, Response

from store.store import Store
from story.edition import Handout
from story.errors import NotFoundError
from story.turn import Turn

_GONE = "This file is no longer here. Make the book again to get a new one."


def cards_of(store: Store, turn: Turn) -> list[dict[str, Any]]:
    """A branch and an imported conversation name files that they do not have."""
    return [one.model_dump() | {"gone": not _is_here(store, turn.conversation, one)} for one in turn.files]


def _is_here(store: Store, conversation_id: str, handout: Handout) -> bool:
    try:
        return store.handouts.has(conversation_id, handout.id)
    except NotFoundError:
        return False


def router(store: Callable[[], Store]) -> APIRouter:
    routes = APIRouter()

    def named(conversation_id: str, file_id: str) -> Handout:
        found = (one for turn in store().turns(conversation_id) for one in turn.files if one.id == file_id)
        if not (handout := next(found, None)):
            raise NotFoundError("There is no such file.")
        return handout

    @routes.get("/stories/{conversation_id}/files/{file_id}")
    def file(conversation_id: str, file_id: str) -> Response:
        """Always an attachment, and of no type that a browser would run: an exported page is not one of ours."""
        handout = named(conversation_id, file_id)
        kind = "audio/mpeg" if handout.format == "audio" else "application/octet-stream"
        return _served(store().handouts.file(conversation_id, file_id), kind, handout.name)

    @routes.get("/stories/{conversation_id}/files/{file_id}/{page:int}")
    def preview(conversation_id: str, file_id: str, page: int) -> Response:
        if not 1 <= page <= named(conversation_id, file_id).previews:
            raise NotFoundError(f"There is no preview of page {page}.")
        return _served(store().handouts.preview(conversation_id, file_id, page), "image/png")

    return routes


def _served(path: Path, kind: str, name: str | None = None) -> Response:
    return FileResponse(path, media_type=kind, filename=name) if path.is_file() else PlainTextResponse(_GONE, 410)
