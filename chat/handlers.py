"""What the page can ask for over its socket."""

import re
from pathlib import Path
from typing import Any

import chainlit as cl
import chainlit.socket as theirs
from chainlit.server import sio
from chainlit.session import WebsocketSession
from chainlit.types import ThreadDict

from chat.guard import ID
from chat.transcript import Exchange
from chat.turns import Turns
from chat.uploads import Uploads
from story.photo import Upload
from story.turn import Message

_SAMPLE = "Sample album"
"""The command that attaches the bundled photos."""

_STARTERS = [
    cl.Starter("Tell the sample album", "The day we went to see the rocket.", command=_SAMPLE),
    cl.Starter("Make it a bedtime story", "A short bedtime story for a child.", command=_SAMPLE),
    cl.Starter("What can you do?", "What can you do?"),
]

_SOCKET_EVENTS = {"connect", "connection_successful", "client_message", "stop", "clear_session", "disconnect"}


def register(turns: Turns, uploads: Uploads) -> None:
    @cl.set_starters
    async def starters(user: cl.User | None, language: str | None = None) -> list[cl.Starter]:
        return _STARTERS

    @cl.on_message
    async def on_message(message: cl.Message) -> None:
        session = cl.context.session
        # A tab that loses its connection then gets the conversation afresh.
        session.thread_id_to_resume = session.thread_id
        files = uploads.claim((message.metadata or {})["uploads"])
        sample = (Upload(Path(__file__).with_name("sample"), "sample"),) if message.command == _SAMPLE else ()
        exchange = Exchange(session.thread_id, message.id, message.created_at or "")
        await turns.run(exchange, Message(message.content, files + sample, message.id), temporary=files)

    @cl.on_chat_resume
    async def on_chat_resume(thread: ThreadDict) -> None:
        """Without this handler Chainlit shows saved conversations read-only. Sessions hold nothing to restore."""

    _adapt_socket(turns)


def _adapt_socket(turns: Turns) -> None:
    async def connect(sid: str, environ: dict[str, Any], auth: Any) -> object:
        # The browser picks both ids, and Chainlit deletes a folder that is named after the session.
        ids = (auth.get("sessionId"), auth.get("threadId") or "new") if isinstance(auth, dict) else (None,)
        if not all(isinstance(one, str) and re.fullmatch(ID, one, re.ASCII) for one in ids):
            return False
        return await theirs.connect(sid, environ, auth)

    async def connection_successful(sid: str) -> None:
        await theirs.connection_successful(sid)
        await turns.catch_up(WebsocketSession.require(sid).thread_id)

    async def client_message(sid: str, payload: Any) -> None:
        # Given the files, Chainlit would show the originals, which a browser may not be able to.
        files = payload.pop("fileReferences", None) or ()
        payload["message"]["metadata"] = {"uploads": [file["id"] for file in files]}
        await theirs.message(sid, payload)

    async def stop(sid: str) -> None:
        # Chainlit's own stops only what this tab began, and adds a message that the store does not have.
        await turns.stop(WebsocketSession.require(sid).thread_id)

    for handler in (connect, connection_successful, client_message, stop):
        sio.on(handler.__name__, handler)
    sio.handlers["/"] = {event: sio.handlers["/"][event] for event in _SOCKET_EVENTS}
