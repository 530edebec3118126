"""The microphone: sound from Chainlit's page in, words for the message box out (public/dictation.js shows them)."""

import asyncio
import logging
from dataclasses import asdict, dataclass, field
from typing import Any

from chainlit.session import WebsocketSession

from backends.speech import Sound
from chat.studio import Studio
from chat.visitor import explained, visitor
from story.errors import TalewrightError
from story.events import Progress

RATE = 24_000
"""Chainlit's page records at this rate, whatever its configuration says."""
MINUTES = 5

_AT_ONCE = 3
"""Of one person's recordings, with those that are still being written down."""
_BYTES = MINUTES * 60 * RATE * 2


@dataclass(eq=False)
class _Recording:
    session: WebsocketSession
    owner: str = field(default_factory=visitor.get)
    pcm: bytearray = field(default_factory=bytearray)
    """In memory only."""
    step: Progress | None = None
    """Of the listener's download or load."""
    loading: asyncio.Task[Any] | None = None

    def note(self, step: Progress) -> None:
        self.step = step


class Dictation:
    """In place of Chainlit's handlers, which start a conversation called "audio" and end a running turn's wait."""

    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._recordings: dict[str, _Recording | None] = {}
        """By connection. None is one that has ended, of which a chunk may still be on its way."""
        self._writing: set[_Recording] = set()

    async def audio_start(self, sid: str) -> None:
        session = WebsocketSession.require(sid)
        self._recordings[sid] = None
        held = (*self._recordings.values(), *self._writing)
        if sum(one.owner == visitor.get() for one in held if one) >= _AT_ONCE:
            await _emit(session, "audio_connection", "off")
            await _tell(session, "failed", text=f"You have {_AT_ONCE} recordings under way. Wait for one to end.")
            return
        self._recordings[sid] = _Recording(session)
        await _emit(session, "audio_connection", "on")

    async def audio_chunk(self, sid: str, payload: Any) -> None:
        if sid not in self._recordings:
            await self._lose(sid, is_open=True)
            return
        recording = self._recordings[sid]
        if not recording or not isinstance(payload, dict) or not isinstance(chunk := payload.get("data"), bytes):
            return
        # Each chunk has a task of its own, so they stay in order only up to the first await.
        before = len(recording.pcm) // (2 * RATE) if recording.pcm else None
        recording.pcm += chunk[: _BYTES - len(recording.pcm)]
        if not recording.loading:
            self._load(recording)
        if len(recording.pcm) == _BYTES:
            self._recordings[sid] = None
            await _emit(recording.session, "audio_connection", "off")
            await self._write_down(recording, f"A recording ends after {MINUTES} minutes. Speak again to go on.")
        elif (seconds := len(recording.pcm) // (2 * RATE)) != before:
            step = recording.step if recording.loading and not recording.loading.done() else None
            await _tell(recording.session, "listening", step, seconds=seconds, limit=MINUTES * 60)

    async def audio_end(self, sid: str) -> None:
        if sid not in self._recordings:
            await self._lose(sid, is_open=False)
            return
        recording, self._recordings[sid] = self._recordings[sid], None
        if recording and recording.pcm:
            await self._write_down(recording)
        elif recording:
            # The page sends nothing until there is some sound, however faint.
            await _tell(recording.session, "silent", text="I heard nothing at all. Is the microphone muted?")

    def drop(self, sid: str) -> None:
        self._recordings.pop(sid, None)

    async def _lose(self, sid: str, is_open: bool) -> None:
        """For a recording that began on an earlier connection."""
        session = WebsocketSession.require(sid)
        self._recordings[sid] = None
        if is_open:
            await _emit(session, "audio_connection", "off")
        await _tell(session, "failed", text="The recording was cut off, and is lost. Please say it again.")

    def _load(self, recording: _Recording) -> None:
        """While the user speaks. A failure is told when they have finished."""
        recording.loading = asyncio.create_task(self._studio.models.listener(recording.note))
        recording.loading.add_done_callback(lambda done: done.cancelled() or done.exception())

    async def _write_down(self, recording: _Recording, remark: str = "") -> None:
        session, loading = recording.session, recording.loading
        assert loading
        self._writing.add(recording)
        try:
            while not loading.done():
                await _tell(session, "working", recording.step)
                await asyncio.wait([loading], timeout=0.5)
            await _tell(session, "working")
            words = await loading.result().hear(Sound(bytes(recording.pcm), RATE))
        except TalewrightError as error:
            await _tell(session, "failed", text=explained(str(error)))
        except Exception as error:
            logging.getLogger(__name__).exception("Dictation failed")
            cause = f"Unexpected {type(error).__name__}. The terminal has the details."
            await _tell(session, "failed", text=explained(cause))
        else:
            await _tell(session, "heard", words=words, text=remark if words else "I heard nothing.")
        finally:
            self._writing.remove(recording)


async def _tell(session: WebsocketSession, state: str, step: Progress | None = None, **news: object) -> None:
    await _emit(session, "window_message", {"dictation": {"state": state, "step": step and asdict(step), **news}})


async def _emit(session: WebsocketSession, event: str, data: object) -> None:
    await session.emit(event, data)  # type: ignore[misc]  # Chainlit types it as returning None.
