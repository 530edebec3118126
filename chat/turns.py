"""Running turns and showing them."""

import asyncio
import logging
from contextlib import aclosing
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from chainlit.element import ElementDict

from chat.live import Live
from chat.studio import Studio
from chat.tabs import Tabs
from chat.transcript import Exchange, changing
from store.store import Store
from story.errors import BusyError, NotFoundError, TalewrightError
from story.events import Finished, Started
from story.history import line
from story.photo import Upload
from story.turn import Message

_FRAME_SECONDS = 0.08
"""Nine passages at once make hundreds of events a second; the page gets their sum."""

logger = logging.getLogger(__name__)


@dataclass
class _Running:
    exchange: Exchange
    task: asyncio.Task[Any]
    live: Live = field(default_factory=Live)
    ending: bool = False


class Turns:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._running: dict[str, _Running] = {}

    async def run(self, exchange: Exchange, message: Message, temporary: tuple[Upload, ...]) -> None:
        """Removes the `temporary` files as soon as the store has its own copies."""
        tabs = Tabs(exchange.conversation)
        # The page lets the user send again as soon as Stop is pressed.
        if (earlier := self._running.get(exchange.conversation)) and earlier.ending:
            await asyncio.wait([earlier.task])
        task = asyncio.current_task()
        assert task is not None
        running = _Running(exchange, task)
        cause = ""
        try:
            await tabs.show(exchange.steps(message.text), [exchange.reply(status="running")])
            if self._running.setdefault(exchange.conversation, running) is not running:
                raise BusyError("Another turn is running in this conversation. Wait for it, or stop it.")
            await tabs.set_busy(True)
            await self._follow(running, message, temporary)
        except TalewrightError as error:
            cause = str(error)
        except Exception as error:
            logger.exception("A turn failed")
            cause = f"Unexpected {type(error).__name__}. The terminal has the details."
        finally:
            running.ending = True
            _remove(temporary)
            await self._conclude(running, cause)

    async def stop(self, conversation_id: str) -> None:
        if running := self._running.get(conversation_id):
            if not running.ending:
                running.ending = True
                running.task.cancel()
            await asyncio.wait([running.task])

    async def stop_all(self) -> None:
        if stops := [asyncio.create_task(self.stop(conversation)) for conversation in self._running]:
            await asyncio.wait(stops, timeout=5)

    async def catch_up(self, conversation_id: str) -> None:
        """For a tab that opens a conversation in the middle of a turn."""
        if (running := self._running.get(conversation_id)) and not running.ending:
            tabs = Tabs(conversation_id)
            await tabs.update(running.exchange.turn, running.live.whole())
            await tabs.set_busy(True)

    async def _follow(self, running: _Running, message: Message, temporary: tuple[Upload, ...]) -> None:
        exchange, tabs = running.exchange, Tabs(running.exchange.conversation)
        painter = asyncio.create_task(_paint(running))
        try:
            # Importing LangGraph takes seconds, which the other tabs should not feel.
            await asyncio.to_thread(import_module, "agent.runner")
            from agent.runner import run_turn

            turn = run_turn(self._studio.store, self._studio.models, exchange.conversation, message)
            async with aclosing(turn) as events:
                async for event in events:
                    if not isinstance(event, Finished):
                        running.live.note(event)
                    if isinstance(event, Started):
                        _remove(temporary)
                        await tabs.update(exchange.turn, {"number": event.turn.number})
                        await tabs.show(elements=exchange.photos(event.turn))
                        await tabs.refresh_sidebar()
        finally:
            painter.cancel()

    async def _conclude(self, running: _Running, cause: str) -> None:
        """Shows the turn as the store has it, which is how it will look when it is opened again."""
        exchange, tabs = running.exchange, Tabs(running.exchange.conversation)
        try:
            unsaved = exchange.reply(status="failed", text=f"{cause or 'Stopped.'} This message was not saved.")
            recorded = await asyncio.to_thread(_recorded, self._studio.store, exchange, cause)
            await tabs.show(elements=recorded or [unsaved])
            await tabs.refresh_sidebar()
        finally:
            if self._running.get(exchange.conversation) is running:
                del self._running[exchange.conversation]
                await tabs.set_busy(False)


async def _paint(running: _Running) -> None:
    tabs = Tabs(running.exchange.conversation)
    while True:
        if news := running.live.news():
            await tabs.update(running.exchange.turn, news)
        await asyncio.sleep(_FRAME_SECONDS)


def _recorded(store: Store, exchange: Exchange, cause: str) -> list[ElementDict]:
    """Nothing, if the message never reached the store."""
    try:
        turns = store.turns(exchange.conversation)
    except NotFoundError:
        return []
    turn = next((turn for turn in turns if turn.id == exchange.turn), None)
    if turn is None:
        return []
    if cause and turn.status != "failed":
        turn = turn.but(status="failed", reply=cause)
    changed = turn.number in changing(store, line(turns, turn.number))
    return [*exchange.photos(turn), exchange.recorded_reply(turn, changed, store.story(turn) if changed else None)]


def _remove(uploads: tuple[Upload, ...]) -> None:
    for upload in uploads:
        upload.path.unlink(missing_ok=True)
