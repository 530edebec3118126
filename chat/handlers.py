"""What the page can ask for over its socket."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import chainlit as cl
import chainlit.socket as theirs
from chainlit.chat_context import chat_contexts
from chainlit.server import sio
from chainlit.session import WebsocketSession
from chainlit.types import ThreadDict

from agent.planning.commands import COMMANDS
from chat.dictation import Dictation
from chat.guard import ID
from chat.transcript import Exchange
from chat.turns import Turns
from chat.uploads import Uploads
from chat.visitor import visitor
from store.store import Store
from story.base import new_id
from story.errors import NotFoundError, TalewrightError
from story.photo import Upload
from story.turn import Message

_SAMPLE = "Sample album"
"""The command that attaches the bundled photos."""

_PROCESS = new_id()
"""Tells a page that reconnects whether its uploads and its running turn are still here (public/moved.js)."""

_STARTERS = [
    cl.Starter("Tell the sample album", "The day we went to see the rocket.", command=_SAMPLE),
    cl.Starter("As a bedtime story", "A short bedtime story for a child.", command=_SAMPLE),
    cl.Starter("Interview me", "/interview", command=_SAMPLE),
    cl.Starter("Make up a story", "Write me a story of about 600 words about a fox who is afraid of the dark."),
    cl.Starter("Write together", "Let's write a story together."),
    cl.Starter("Plan a story with me", "/imagine"),
    cl.Starter("What can you do?", "What can you do?"),
]

_ICONS = {
    "tell_album": "book-open",
    "revise": "pen-line",
    "arrange": "images",
    "remember": "sticky-note",
    "interview": "messages-square",
    "imagine": "sparkles",
    "persona": "user-round",
    "ask_why": "lightbulb",
    "outline": "list-tree",
    "draft": "feather",
    "multi_writer": "users-round",
    "suggest": "text-cursor-input",
    "borrow": "library",
    "illustrate": "palette",
    "export": "download",
    "rate": "star",
    "undo": "undo-2",
    "redo": "redo-2",
}
_MENU = [
    {"id": one.name, "description": f"{one.description}: {one.example}", "icon": _ICONS.get(one.tool, "circle-help")}
    for one in COMMANDS
]

_SOCKET_EVENTS = {
    "connect",
    "connection_successful",
    "client_message",
    "edit_message",
    "stop",
    "audio_start",
    "audio_chunk",
    "audio_end",
    "clear_session",
    "disconnect",
}


def register(store: Callable[[], Store], turns: Turns, uploads: Uploads, dictation: Dictation) -> None:
    @cl.set_starters
    async def starters(user: cl.User | None, language: str | None = None) -> list[cl.Starter]:
        return _STARTERS

    @cl.on_message
    async def on_message(message: cl.Message) -> None:
        session = cl.context.session
        # A tab that loses its connection then gets the conversation afresh.
        session.thread_id_to_resume = session.thread_id
        sample = (Upload(Path(__file__).with_name("sample"), "sample"),) if message.command == _SAMPLE else ()
        exchange = Exchange(session.thread_id, message.id, message.created_at or "")
        text = f"/{message.command} {message.content}".strip() if message.command and not sample else message.content
        try:
            files = uploads.claim((message.metadata or {})["uploads"])
        except NotFoundError as error:
            await turns.refuse(exchange, text, str(error))
        else:
            await turns.run(exchange, Message(text, files + sample, message.id), temporary=files)

    @cl.on_chat_resume
    async def on_chat_resume(thread: ThreadDict) -> None:
        """Without this handler Chainlit shows saved conversations read-only. Sessions hold nothing to restore."""

    _adapt_socket(store, turns, dictation)


def _adapt_socket(store: Callable[[], Store], turns: Turns, dictation: Dictation) -> None:
    connecting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def connect(sid: str, environ: dict[str, Any], auth: Any) -> object:
        # The browser picks both ids, and Chainlit deletes a folder that is named after the session.
        ids = (auth.get("sessionId"), auth.get("threadId") or "new") if isinstance(auth, dict) else (None,)
        if not all(isinstance(one, str) and re.fullmatch(ID, one, re.ASCII) for one in ids):
            return False
        # With the owner in it, another's session can be neither restored nor taken in advance.
        auth["sessionId"] = sha256(f"{visitor.get()} {auth['sessionId']}".encode()).hexdigest()
        # In turn, or a connection that the page has given up could finish last and take the session with it.
        async with connecting.setdefault(auth["sessionId"], asyncio.Lock()):
            accepted = await theirs.connect(sid, environ, auth)
        # A slow page can connect twice before its conversation is sent. Chainlit would then never send it.
        session = WebsocketSession.get(sid)
        if session and session.restored and not session.has_first_interaction and auth.get("threadId"):
            session.thread_id = session.thread_id_to_resume = auth["threadId"]
            session.restored = False
        return accepted

    async def connection_successful(sid: str) -> None:
        await turns.catch_up(WebsocketSession.require(sid).thread_id, partial(_open, sid))

    async def client_message(sid: str, payload: Any) -> None:
        # Given the files, Chainlit would show the originals, which a browser may not be able to.
        files = payload.pop("fileReferences", None) or ()
        payload["message"]["metadata"] = {"uploads": [file["id"] for file in files]}
        await theirs.message(sid, payload)

    async def edit_message(sid: str, payload: Any) -> None:
        # Chainlit's own would reuse the id, drop the photos, and run where Stop cannot reach.
        conversation_id = WebsocketSession.require(sid).thread_id
        edited = payload["message"]
        message = await asyncio.to_thread(_in_place_of, store(), conversation_id, edited["id"], str(edited["output"]))
        # The transcript shows a refusal, with the text.
        with suppress(TalewrightError):
            await turns.begin(conversation_id, message)

    async def stop(sid: str) -> None:
        # Chainlit's own stops only what this tab began, and adds a message that the store does not have.
        await turns.stop(WebsocketSession.require(sid).thread_id)

    async def disconnect(sid: str, reason: str = "") -> None:
        # No visitor here: after a timeout, this runs in a task that watches everybody's sockets.
        dictation.drop(sid)
        if session := WebsocketSession.get(sid):
            chat_contexts.pop(session.id, None)  # Chainlit would keep every message for good.
        await theirs.disconnect(sid)

    microphone = (dictation.audio_start, dictation.audio_chunk, dictation.audio_end)
    for handler in (connect, connection_successful, client_message, edit_message, stop, disconnect, *microphone):
        sio.on(handler.__name__, handler)
    sio.handlers["/"] = {event: sio.handlers["/"][event] for event in _SOCKET_EVENTS}


async def _open(sid: str) -> None:
    await sio.emit("window_message", {"process": _PROCESS}, to=sid)
    # The tab may have gone while the store was read.
    if WebsocketSession.get(sid):
        await theirs.connection_successful(sid)
        await sio.emit("set_commands", _MENU, to=sid)


def _in_place_of(store: Store, conversation_id: str, turn_id: str, text: str) -> Message:
    """A branch with the turn's photos. An edit of a message that was never saved follows the latest turn."""
    try:
        turns = store.turns(conversation_id)
    except NotFoundError:
        return Message(text)
    for turn in turns:
        if turn.id == turn_id:
            return Message(text, after=turn.parent or 0, photos=turn.photos)
    return Message(text, after=len(turns))
