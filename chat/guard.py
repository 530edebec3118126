"""Who gets in. It stands in front of Chainlit and relies on none of Chainlit's own checks."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from chat.visitor import visitor
from story.limits import PHOTO_BYTES

ID = r"[\w-]{1,64}"

_PAGE = rf"/|/thread/{ID}|/login"
_SOCKET = r"/ws/socket\.io/?"
_OPEN = {
    "GET": (
        _PAGE,
        r"/(assets|public)/.+|/favicon|/logo|/avatars/\w+",
        rf"/auth/config|/user|/project/(settings|translations)|/project/thread/{ID}",
        rf"/photos/{ID}|/stories/{ID}/(\d{{1,9}}|turns|file)|/characters|/models",
        rf"/stories/{ID}/files/{ID}(/\d{{1,9}})?",
    ),
    "POST": (
        r"/project/(threads|file)|/models/(list|try|choose)",
        rf"/stories/{ID}/(actions|stop|unfold|\d{{1,9}}/branch)|/import",
    ),
    "PUT": (r"/project/thread",),
    "DELETE": (r"/project/thread",),
}
"""Every other route of Chainlit's is closed: elements, actions, feedback, sharing, login, MCP, files, API docs."""

ARCHIVE_BYTES = 2000 * 10**6
FORM_BYTES = 100_000
_FILE_BYTES = {"/import": ARCHIVE_BYTES, "/project/file": PHOTO_BYTES}
_JSON_BYTES = 10 * 10**6

_HEADERS = {
    # Chainlit compiles custom elements in the browser, hence 'unsafe-eval'. Its recorder is a blob.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self' 'unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' blob: data:; media-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


class Door(Protocol):
    """What differs between one's own computer and a shared server."""

    @property
    def origins(self) -> Mapping[str, str]:
        """The page's origin, by the Host header that goes with it."""

    @property
    def place(self) -> str:
        """Where the page is, for a refusal."""

    async def admit(self, request: HTTPConnection) -> str | Response:
        """The visitor's owner id, or the door's own answer."""

    def listening(self, request: HTTPConnection, receive: Receive) -> AbstractContextManager[Receive]:
        """For as long as an admitted socket is open. What it gives may end the socket."""


class Guard:
    def __init__(self, app: ASGIApp, door: Door, inner_cookie: Callable[[str], str]) -> None:
        """`inner_cookie` gives the Cookie header that signs an owner in to `app`. No browser ever sees it."""
        self._app = app
        self._door = door
        self._inner_cookie = inner_cookie

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                # A deleted photo or story must not live on in the browser's cache. Chainlit asks for an element's
                # code once for each use of it, which is hundreds of times in a long conversation.
                is_code = scope["path"].startswith(("/assets/", "/public/elements/")) and message["status"] == 200
                headers["Cache-Control"] = "private, max-age=600" if is_code else "no-store"
            await send(message)

        is_socket = scope["type"] == "websocket"
        request = HTTPConnection(scope) if is_socket else Request(scope, receive)
        outcome = await self._admit(request)
        if isinstance(outcome, Response):
            await (WebSocketClose(1008) if is_socket else outcome)(scope, receive, send_protected)
        elif is_socket:
            with self._door.listening(request, receive) as watched:
                await self._serve(outcome, scope, watched, send)
        else:
            await self._serve(outcome, scope, receive, send_protected)

    async def _serve(self, owner: str, scope: Scope, receive: Receive, send: Send) -> None:
        MutableHeaders(scope=scope)["Cookie"] = self._inner_cookie(owner)
        # A proxy's connection carries many people's requests, and the next may inherit this one's context.
        before = visitor.set(owner)
        try:
            await self._app(scope, receive, send)
        finally:
            visitor.reset(before)

    async def _admit(self, request: HTTPConnection) -> str | Response:
        if not self._is_from_here(request):
            return refusal(403, f"Talewright answers only its own page, {self._door.place}.")
        if isinstance(owner := await self._door.admit(request), Response):
            return owner
        if not _is_open(request):
            return refusal(404, "Not found.")
        return too_large(request, _FILE_BYTES.get(request.scope["path"], _JSON_BYTES)) or owner

    def _is_from_here(self, request: HTTPConnection) -> bool:
        own_origin = self._door.origins.get(request.headers.get("host", "").lower())
        if not own_origin or request.headers.get("origin", own_origin) != own_origin:
            return False
        # Another port of this computer is the same site: its <img> carries our cookie and no Origin.
        return is_page(request) or request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")


def _is_open(request: HTTPConnection) -> bool:
    path = request.scope["path"]
    if request.scope["type"] == "websocket":
        # By polling or with a sid, a request would join a connection that somebody else may have opened.
        return bool(re.fullmatch(_SOCKET, path)) and "sid" not in request.query_params
    return any(re.fullmatch(route, path, re.ASCII) for route in _OPEN.get(request.scope["method"], ()))


def is_page(request: HTTPConnection) -> bool:
    return request.scope.get("method") == "GET" and re.fullmatch(_PAGE, request.scope["path"], re.ASCII) is not None


def too_large(request: HTTPConnection, limit: int) -> Response | None:
    if "transfer-encoding" in request.headers:
        return refusal(411, "A request must say its length beforehand.")
    if int(request.headers.get("content-length", 0)) > limit + FORM_BYTES:
        return refusal(413, f"That is larger than the limit of {limit // 10**6:,} MB a file.")
    return None


def refusal(status: int, cause: str) -> Response:
    return JSONResponse({"detail": cause}, status)
