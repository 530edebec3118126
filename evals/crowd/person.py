"""One person at the page: what a browser sends and fetches, without the drawing."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import aiohttp

from story.errors import TalewrightError


class Person:
    def __init__(self, http: aiohttp.ClientSession, socket: aiohttp.ClientWebSocketResponse, tab: str) -> None:
        self.conversation = ""
        self._http, self._socket, self._tab = http, socket, tab
        self._events: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
        self._fetches: list[asyncio.Task[Any]] = []
        self._shown: set[str] = set()

    async def upload(self, path: Path) -> str:
        form = aiohttp.FormData()
        form.add_field("file", await asyncio.to_thread(path.read_bytes), filename=path.name)
        return str(json.loads(await self._fetch("POST", f"/project/file?session_id={self._tab}", data=form))["id"])

    async def say(self, text: str, files: Sequence[str]) -> dict[str, Any]:
        """The reply as the page is given it, once the page would let the person send again."""
        message = {"id": str(uuid4()), "name": "You", "type": "user_message", "output": text, "createdAt": ""}
        await self.emit("client_message", {"message": message, "fileReferences": [{"id": one} for one in files]})
        reply: dict[str, Any] = {"status": "running"}
        while reply["status"] == "running":
            element = await self.next("element")
            reply = element["props"] if element["id"] == f"{message['id']}-reply-Reply" else reply
        await self.next("task_end")
        return reply

    async def settle(self) -> None:
        """Waits for what the page is fetching by itself, and raises if any of that failed."""
        fetches, self._fetches = self._fetches, []
        await asyncio.gather(*fetches)

    async def emit(self, *event: object) -> None:
        await self._socket.send_str(f"42{json.dumps(event)}")

    async def next(self, wanted: str) -> Any:
        while (event := await self._events.get())[0] != wanted:
            if event[0] == "closed":
                raise TalewrightError("The server closed the socket.")
        return event[1]

    async def listen(self) -> None:
        async for frame in self._socket:
            if frame.data == "2":
                await self._socket.send_str("3")
            elif isinstance(frame.data, str) and frame.data.startswith("42"):
                name, data = json.loads(frame.data[2:])
                self._draw(name, data)
                self._events.put_nowait((name, data))
        self._events.put_nowait(("closed", None))

    def _draw(self, name: str, data: Any) -> None:
        if name == "first_interaction":
            self.conversation = data["thread_id"]
            sidebar = self._fetch("POST", "/project/threads", json={"pagination": {"first": 35}, "filter": {}})
            self._fetches.append(asyncio.create_task(sidebar))
        elif name == "element" and data["props"]["view"] == "Photos":
            new = {photo["id"] for photo in data["props"]["photos"]} - self._shown
            self._shown |= new
            self._fetches += [asyncio.create_task(self._fetch("GET", f"/photos/{photo}")) for photo in new]

    async def _fetch(self, method: str, path: str, **options: Any) -> bytes:
        async with self._http.request(method, path, raise_for_status=True, **options) as response:
            return await response.read()


@asynccontextmanager
async def signed_in(origin: str, name: str, password: str) -> AsyncIterator[Person]:
    """With a new conversation open."""
    # The jar refuses the cookies of a bare IP address unless it is told otherwise.
    async with aiohttp.ClientSession(origin, cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        async with http.post("/login", data={"name": name, "password": password}, allow_redirects=False) as answer:
            if answer.status != 303:
                raise TalewrightError(f"Signing in gave HTTP {answer.status}.")
        async with http.ws_connect("/ws/socket.io/?EIO=4&transport=websocket", origin=origin) as socket:
            person = Person(http, socket, tab := str(uuid4()))
            await socket.receive()
            await socket.send_str(f"40{json.dumps({'sessionId': tab, 'clientType': 'webapp', 'threadId': ''})}")
            await socket.receive()
            listening = asyncio.create_task(person.listen())
            try:
                await person.emit("connection_successful")
                await person.next("set_commands")
                yield person
            finally:
                listening.cancel()
