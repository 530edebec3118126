"""Speaking to every tab that shows a conversation. A turn outlives the tab that began it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from chainlit.element import ElementDict
from chainlit.session import WebsocketSession, ws_sessions_id
from chainlit.step import StepDict

from chat.visitor import visitor
from story.base import new_id


@dataclass(frozen=True)
class Tabs:
    owner: str
    conversation: str
    """The browser chooses this id, so alone it proves nothing."""

    @classmethod
    def of(cls, conversation_id: str) -> "Tabs":
        """The visitor's."""
        return cls(visitor.get(), conversation_id)

    @classmethod
    def known(cls) -> set["Tabs"]:
        """With those whose connection was lost a short while ago."""
        return {cls(_owner_of(session), session.thread_id) for session in ws_sessions_id.values()}

    async def show(self, steps: Iterable[StepDict] = (), elements: Iterable[ElementDict] = ()) -> None:
        """What a tab has under the same id is replaced."""
        for step in steps:
            await self._emit("new_message", step)
        for element in elements:
            await self._emit("element", element)

    async def replace(self, steps: list[StepDict], elements: list[ElementDict]) -> None:
        await self._emit("resume_thread", {"id": self.conversation, "steps": steps, "elements": elements})

    async def update(self, turn_id: str, news: dict[str, Any]) -> None:
        await self._emit("window_message", {"talewright": news, "turn": turn_id})

    async def set_busy(self, busy: bool) -> None:
        await self._emit("task_start" if busy else "task_end", {})

    async def refresh_sidebar(self) -> None:
        # The sidebar fetches its list whenever this value changes, and at no other time.
        await self._emit("first_interaction", {"interaction": new_id(), "thread_id": self.conversation})

    async def leave(self) -> None:
        # Chainlit's page reopens a conversation while it is deleting it, and then goes on showing it.
        await self._emit("window_message", {"talewright": "deleted"})

    async def _emit(self, event: str, data: object) -> None:
        for session in list(ws_sessions_id.values()):
            if session.thread_id == self.conversation and _owner_of(session) == self.owner:
                await session.emit(event, data)  # type: ignore[misc]  # Chainlit types it as returning None.


def _owner_of(session: WebsocketSession) -> str:
    return session.user.identifier if session.user else ""
