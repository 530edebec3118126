"""Chainlit's data layer, as a view of the visitor's store. Only renaming and deleting write."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from chainlit.data.base import BaseDataLayer
from chainlit.element import Element
from chainlit.step import StepDict
from chainlit.types import Feedback, PageInfo, PaginatedResponse, Pagination, ThreadDict, ThreadFilter
from chainlit.user import PersistedUser, User

from chat.tabs import Tabs
from chat.transcript import transcript
from store.store import Store
from story.errors import NotFoundError
from story.turn import Conversation


class History(BaseDataLayer):
    def __init__(self, store: Callable[[], Store], stop_turn: Callable[[str], Awaitable[None]]) -> None:
        self._store = store
        self._stop_turn = stop_turn

    async def get_user(self, identifier: str) -> PersistedUser | None:
        return PersistedUser(id=identifier, identifier=identifier, createdAt="")

    async def create_user(self, user: User) -> PersistedUser | None:
        return await self.get_user(user.identifier)

    async def list_threads(self, pagination: Pagination, filters: ThreadFilter) -> PaginatedResponse[ThreadDict]:
        found = await asyncio.to_thread(self._store().conversations, filters.search or "")
        # The cursor is a time, so it still holds when its conversation has moved up or is gone.
        found = [one for one in found if not pagination.cursor or _updated(one) < pagination.cursor]
        page = [_thread(one) for one in found[: pagination.first]]
        cursor = page[-1]["createdAt"] if page else None
        return PaginatedResponse(PageInfo(len(found) > len(page), None, cursor), page)

    async def get_thread(self, thread_id: str) -> ThreadDict | None:
        try:
            thread = _thread(await asyncio.to_thread(self._store().conversation, thread_id))
            thread["steps"], thread["elements"] = await asyncio.to_thread(transcript, self._store(), thread_id)
        except NotFoundError:
            return None
        return thread

    async def get_thread_author(self, thread_id: str) -> str:
        return (await asyncio.to_thread(self._store().conversation, thread_id)).owner

    async def update_thread(
        self,
        thread_id: str,
        name: str | None = None,
        user_id: str | None = None,
        metadata: dict[str, Any] | None = None,
        tags: list[str] | None = None,
    ) -> None:
        # With a user, this is Chainlit naming a new thread after its first message. The store does that itself.
        if name and name.strip() and user_id is None:
            await asyncio.to_thread(self._store().rename, thread_id, " ".join(name.split()))

    async def delete_thread(self, thread_id: str) -> None:
        await self._stop_turn(thread_id)
        await asyncio.to_thread(self._store().delete, thread_id)
        await Tabs.of(thread_id).leave()

    # What Chainlit would save by itself is in the turns already, or is not ours to keep.

    async def create_step(self, step_dict: StepDict) -> None: ...
    async def update_step(self, step_dict: StepDict) -> None: ...
    async def delete_step(self, step_id: str) -> None: ...
    async def create_element(self, element: Element) -> None: ...
    async def get_element(self, thread_id: str, element_id: str) -> None: ...
    async def delete_element(self, element_id: str, thread_id: str | None = None) -> None: ...
    async def close(self) -> None: ...

    async def upsert_feedback(self, feedback: Feedback) -> str:
        return ""

    async def delete_feedback(self, feedback_id: str) -> bool:
        return False

    async def get_favorite_steps(self, user_id: str) -> list[StepDict]:
        return []

    async def build_debug_url(self) -> str:
        return ""


def _updated(conversation: Conversation) -> str:
    return conversation.updated.isoformat(timespec="microseconds")


def _thread(conversation: Conversation) -> ThreadDict:
    return ThreadDict(
        id=conversation.id,
        createdAt=_updated(conversation),  # The sidebar sorts and groups by it.
        name=conversation.title or "Untitled story",
        userId=conversation.owner,
        userIdentifier=conversation.owner,
        tags=None,
        metadata={},
        steps=[],
        elements=[],
    )
