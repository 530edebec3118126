"""Running turns and showing them. A conversation's id always means the visitor's conversation of that id."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib import import_module
from time import perf_counter
from typing import Any

from chainlit.element import ElementDict

from chat.live import Live
from chat.studio import Studio
from chat.tabs import Tabs
from chat.together import is_quiet
from chat.transcript import Exchange, elements_of, panel_element, transcript
from store.store import Store
from story.base import new_id
from story.errors import BusyError, NotFoundError, TalewrightError
from story.events import Finished, Started
from story.history import line
from story.photo import Upload
from story.turn import Message, Turn

_FRAME_SECONDS = 0.2
"""The page gets the sum of hundreds of events a second, and draws it on the cores that the models need."""

_LOOK_SECONDS = 2
"""Between looks at a turn that another process runs."""

_BUSY = "Another turn is running in this conversation. Wait for it, or stop it."

logger = logging.getLogger(__name__)


@dataclass
class _Running:
    exchange: Exchange
    task: asyncio.Task[Any]
    message: Message
    saved: asyncio.Event
    live: Live = field(default_factory=Live)
    ending: bool = False
    start: float = field(default_factory=perf_counter)

    async def stop(self) -> None:
        if not self.ending:
            self.ending = True
            self.task.cancel()
        await asyncio.wait([self.task])


class Turns:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._running: dict[Tabs, _Running] = {}
        self._shown: dict[Tabs, int] = {}
        """How many turns of a conversation every tab has. The command line or another chat may add more."""
        self._awaited: dict[Tabs, asyncio.Task[None]] = {}
        self.on_end: Callable[[Turn | None, float], None] = lambda *_: None
        """Gets each turn as the store has it, if it does, and its seconds."""

    def count_running(self) -> int:
        return len(self._running)

    async def begin(self, conversation_id: str, message: Message) -> str:
        """Starts a turn that no tab has shown yet, and gives its id once it is saved."""
        exchange = Exchange(conversation_id, message.id or new_id(), datetime.now(UTC).isoformat())
        saved = asyncio.Event()
        turn = asyncio.create_task(self.run(exchange, replace(message, id=exchange.turn), (), saved))
        turn.add_done_callback(lambda _: saved.set())
        await saved.wait()
        if turn.done() and not turn.cancelled() and (cause := turn.result()):
            raise TalewrightError(cause)
        return exchange.turn

    async def make_way(self, conversation_id: str) -> None:
        """Waits for a turn that is ending, and refuses while one runs."""
        await self._let_end(conversation_id)
        if Tabs.of(conversation_id) in self._running:
            raise BusyError(_BUSY)

    async def _let_end(self, conversation_id: str) -> None:
        # The page lets the user send again as soon as Stop is pressed.
        if (earlier := self._running.get(Tabs.of(conversation_id))) and earlier.ending:
            await asyncio.wait([earlier.task])

    async def redraw(self, conversation_id: str, last: int | None = None, whole: bool = False) -> None:
        shown = await asyncio.to_thread(transcript, self._studio.store(), conversation_id, last, whole)
        await Tabs.of(conversation_id).replace(*shown)

    async def run(
        self, exchange: Exchange, message: Message, temporary: tuple[Upload, ...], saved: asyncio.Event | None = None
    ) -> str:
        """Gives the cause of a refusal. Removes the `temporary` files as soon as the store has its own copies."""
        tabs = Tabs.of(exchange.conversation)
        await self._let_end(exchange.conversation)
        task = asyncio.current_task()
        assert task is not None
        running = _Running(exchange, task, message, saved or asyncio.Event())
        cause = ""
        try:
            is_free = self._running.setdefault(tabs, running) is running
            count = await self._count(exchange.conversation)
            if is_free and (message.after is not None or self._shown.get(tabs, count) != count):
                await self.redraw(exchange.conversation, message.after)
            planned = not message.calls
            reply = exchange.reply(status="running", planned=planned, quiet=is_quiet(message.calls, planned))
            await tabs.show(exchange.steps(message.text), [reply])
            if not is_free:
                raise BusyError(_BUSY)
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
        return cause

    async def refuse(self, exchange: Exchange, text: str, cause: str) -> None:
        await Tabs.of(exchange.conversation).show(exchange.steps(text), [_unsaved(exchange, cause)])

    async def stop(self, conversation_id: str) -> None:
        if running := self._running.get(Tabs.of(conversation_id)):
            await running.stop()

    async def stop_all(self) -> None:
        if stops := [asyncio.create_task(running.stop()) for running in self._running.values()]:
            await asyncio.wait(stops, timeout=5)

    async def catch_up(self, conversation_id: str, opening: Callable[[], Awaitable[None]]) -> None:
        """For a tab that opens a conversation, perhaps in the middle of a turn. `opening` shows it as it is stored."""
        tabs = Tabs.of(conversation_id)
        # Asked first: a turn that ended between the two readings would stay on the page as running.
        is_elsewhere = await self._runs_elsewhere(tabs)
        await opening()
        self._shown = {one: self._shown[one] for one in Tabs.known() & self._shown.keys()}
        if count := await self._count(conversation_id):
            self._shown.setdefault(tabs, count)
        if (running := self._running.get(tabs)) and not running.ending:
            await tabs.update(running.exchange.turn, running.live.whole())
            await tabs.set_busy(True)
        elif is_elsewhere and tabs not in self._awaited:
            self._awaited[tabs] = asyncio.create_task(self._await_end(tabs))

    async def _runs_elsewhere(self, tabs: Tabs) -> bool:
        """On the command line, on another replica, or on a dead one whose lock the database has yet to free."""
        if tabs not in self._running:
            with suppress(NotFoundError):
                turns = await asyncio.to_thread(self._studio.store().turns, tabs.conversation)
                return bool(turns) and turns[-1].status == "running" and tabs not in self._running
        return False

    async def _await_end(self, tabs: Tabs) -> None:
        try:
            # It goes on through a message that is sent here meanwhile, which may well be refused.
            while tabs in Tabs.known():
                await asyncio.sleep(_LOOK_SECONDS)
                with suppress(TalewrightError):
                    if not await self._runs_elsewhere(tabs) and tabs not in self._running:
                        await self.redraw(tabs.conversation)
                        return
        finally:
            del self._awaited[tabs]

    async def _count(self, conversation_id: str) -> int:
        try:
            return (await asyncio.to_thread(self._studio.store().conversation, conversation_id)).turns
        except NotFoundError:
            return 0

    async def _follow(self, running: _Running, message: Message, temporary: tuple[Upload, ...]) -> None:
        exchange, tabs, store = running.exchange, Tabs.of(running.exchange.conversation), self._studio.store()
        painter = asyncio.create_task(_paint(running))
        try:
            # Importing LangGraph takes seconds, which the other tabs should not feel.
            await asyncio.to_thread(import_module, "agent.runner")
            from agent.runner import run_turn

            turn = run_turn(store, self._studio.models, exchange.conversation, message)
            async with aclosing(turn) as events:
                async for event in events:
                    if not isinstance(event, Finished):
                        running.live.note(event)
                    if isinstance(event, Started):
                        _remove(temporary)
                        running.saved.set()
                        self._shown[tabs] = event.turn.number
                        await tabs.update(exchange.turn, {"number": event.turn.number})
                        await tabs.show(elements=exchange.photos(event.turn))
                        if event.turn.parent is None or message.after is not None:
                            await tabs.show(elements=[await asyncio.to_thread(_panel, store, exchange.conversation)])
                        await tabs.refresh_sidebar()
        finally:
            painter.cancel()

    async def _conclude(self, running: _Running, cause: str) -> None:
        """Shows the turn as the store has it, which is how it will look when it is opened again."""
        exchange, tabs = running.exchange, Tabs.of(running.exchange.conversation)
        turn = None
        try:
            turn, recorded = await asyncio.to_thread(_recorded, self._studio.store(), exchange, cause)
            if not recorded and running.message.after is not None:
                # The branch never began, so the turns that were taken off the page are still the current ones.
                await self.redraw(exchange.conversation)
                await tabs.show(exchange.steps(running.message.text))
            await tabs.show(elements=recorded or [_unsaved(exchange, cause)])
            await tabs.refresh_sidebar()
        finally:
            self.on_end(turn, perf_counter() - running.start)
            if self._running.get(tabs) is running:
                del self._running[tabs]
                await tabs.set_busy(False)


async def _paint(running: _Running) -> None:
    tabs = Tabs.of(running.exchange.conversation)
    while True:
        if news := running.live.news():
            await tabs.update(running.exchange.turn, news)
        await asyncio.sleep(_FRAME_SECONDS)


def _unsaved(exchange: Exchange, cause: str) -> ElementDict:
    return exchange.reply(status="failed", text=f"{cause or 'Stopped.'} This message was not saved.")


def _recorded(store: Store, exchange: Exchange, cause: str) -> tuple[Turn | None, list[ElementDict]]:
    """Nothing, if the message never reached the store."""
    try:
        turns = store.turns(exchange.conversation)
    except NotFoundError:
        return None, []
    number = next((turn.number for turn in turns if turn.id == exchange.turn), None)
    if number is None:
        return None, []
    *earlier, turn = line(turns, number)
    if cause and turn.status != "failed":
        turn = turn.but(status="failed", reply=cause)
    return turn, elements_of(store, [*earlier, turn], [turn])


def _panel(store: Store, conversation_id: str) -> ElementDict:
    return panel_element(store, line(store.turns(conversation_id)))


def _remove(uploads: tuple[Upload, ...]) -> None:
    for upload in uploads:
        upload.path.unlink(missing_ok=True)
