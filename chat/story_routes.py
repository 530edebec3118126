"""What the page fetches when it needs it: a photo, or the story as an earlier turn left it."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from chat.book import Book, book_of
from store.store import Store
from story.errors import NotFoundError


def router(store: Store) -> APIRouter:
    routes = APIRouter()

    @routes.get("/photos/{photo_id}")
    def photo(photo_id: str) -> FileResponse:
        """Always the preview: any browser can show it, and it has no metadata."""
        if not store.owns_photo(photo_id):
            raise NotFoundError("There is no such photo.")
        return FileResponse(store.files.preview(photo_id))

    @routes.get("/stories/{conversation_id}/{number}", response_model=None)
    def story(conversation_id: str, number: int) -> Book:
        turns = store.turns(conversation_id)
        if not 1 <= number <= len(turns):
            raise NotFoundError(f"There is no turn {number}.")
        return book_of(store.story(turns[number - 1]))

    return routes
