"""What the page fetches or asks for by itself: photos, files, saved characters, actions, replay and branches."""

import asyncio
from collections.abc import Callable
from io import BytesIO
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse, Response
from PIL import Image

from chat import files
from chat.actions import AnyAction, message_for
from chat.book import book_of
from chat.panel import change_in, outline
from chat.plan import plan_of
from chat.turns import Turns
from store.store import Store
from story.errors import NotFoundError

_SMALL_EDGE = 320
_CLOCKWISE = {90: Image.Transpose.ROTATE_270, 180: Image.Transpose.ROTATE_180, 270: Image.Transpose.ROTATE_90}


def router(store: Callable[[], Store], running: Turns) -> APIRouter:
    routes = APIRouter()
    routes.include_router(files.router(store))
    routes.include_router(_photo_router(store))

    @routes.get("/characters")
    def characters() -> list[dict[str, str]]:
        """The saved ones. Any conversation can change them, so the panel asks when it shows them."""
        return [one.model_dump(include={"name", "kind"}) for one in store().characters.all()]

    @routes.post("/stories/{conversation_id}/actions")
    async def act(conversation_id: str, action: AnyAction) -> dict[str, str]:
        """Answers as soon as the turn is saved. Its progress and its end come over the socket."""
        await running.make_way(conversation_id)
        message = await asyncio.to_thread(message_for, store(), conversation_id, action)
        return {"turn": await running.begin(conversation_id, message)}

    @routes.post("/stories/{conversation_id}/stop", status_code=204)
    async def stop(conversation_id: str) -> None:
        await running.stop(conversation_id)

    @routes.post("/stories/{conversation_id}/unfold", status_code=204)
    async def unfold(conversation_id: str) -> None:
        await running.make_way(conversation_id)
        await running.redraw(conversation_id, whole=True)

    @routes.get("/stories/{conversation_id}/turns")
    def turns(conversation_id: str) -> list[dict[str, Any]]:
        return outline(store().turns(conversation_id))

    @routes.get("/stories/{conversation_id}/{number:int}")
    def story(conversation_id: str, number: int) -> dict[str, Any]:
        turns = store().turns(conversation_id)
        if not 1 <= number <= len(turns):
            raise NotFoundError(f"There is no turn {number}.")
        turn = turns[number - 1]
        change = change_in(store(), turn, turns[turn.parent - 1] if turn.parent else None)
        then = store().story(turn)
        return {"book": book_of(then), "plan": plan_of(then), "change": change}

    @routes.post("/stories/{conversation_id}/{number:int}/branch")
    def branch(conversation_id: str, number: int) -> dict[str, str]:
        return {"conversation": store().branch(conversation_id, number)}

    return routes


def _photo_router(store: Callable[[], Store]) -> APIRouter:
    routes = APIRouter()

    @routes.get("/photos/{photo_id}")
    def photo(photo_id: str, rotation: int = 0, small: bool = False) -> Response:
        """Always the preview: any browser can show it, and it has no metadata."""
        if not store().owns_photo(photo_id):
            raise NotFoundError("There is no such photo.")
        if rotation not in _CLOCKWISE and not small:
            return FileResponse(store().files.preview(photo_id))
        with Image.open(store().files.preview(photo_id)) as upright:
            if small:
                upright.thumbnail((_SMALL_EDGE, _SMALL_EDGE))
            turned = upright.transpose(_CLOCKWISE[rotation]) if rotation in _CLOCKWISE else upright
            turned.save(jpeg := BytesIO(), "JPEG", quality=90)
        return Response(jpeg.getvalue(), media_type="image/jpeg")

    return routes
