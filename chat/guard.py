"""Who gets in. It stands in front of Chainlit and relies on none of Chainlit's own checks."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from story.limits import PHOTO_BYTES

HOST = "127.0.0.1"
ID = r"[\w-]{1,64}"

_PAGE = rf"/|/thread/{ID}|/login"
_SOCKET = r"/ws/socket\.io/?"
_OPEN = {
    "GET": (
        _PAGE,
        _SOCKET,
        r"/(assets|public)/.+|/favicon|/logo|/avatars/\w+",
        rf"/auth/config|/user|/project/(settings|translations)|/project/thread/{ID}",
        rf"/photos/{ID}|/stories/{ID}/(\d{{1,9}}|turns|file)|/characters|/models",
        rf"/stories/{ID}/files/{ID}(/\d{{1,9}})?",
    ),
    "POST": (
        _SOCKET,
        r"/set-session-cookie|/project/(threads|file)|/models/(list|try|choose)",
        rf"/stories/{ID}/(actions|stop|unfold|\d{{1,9}}/branch)|/import",
    ),
    "PUT": (r"/project/thread",),
    "DELETE": (r"/project/thread",),
}
"""Every other route of Chainlit's is closed: elements, actions, feedback, sharing, login, MCP, files, API docs."""

_ARCHIVE_BYTES = 2000 * 10**6
_FORM_BYTES = 100_000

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


@dataclass(frozen=True)
class Entrance:
    """One launch's address and secret."""

    port: int
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)

    @property
    def link(self) -> str:
        return f"http://{HOST}:{self.port}/?token={self.token}"

    @property
    def cookie(self) -> str:
        """Browsers share cookies among ports, so two chats need two names."""
        return f"talewright_{self.port}"

    @property
    def hosts(self) -> set[str]:
        return {name if self.port == 80 else f"{name}:{self.port}" for name in (HOST, "localhost")}

    def opens_with(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, entrance: Entrance, inner_cookie: Callable[[], str]) -> None:
        """`inner_cookie` gives the Cookie header that signs a request in to `app`. No browser ever sees it."""
        self._app = app
        self._entrance = entrance
        self._inner_cookie = inner_cookie

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # A deleted photo or story must not live on in the browser's cache. Chainlit asks for an element's
                # code once for each use of it, which is hundreds of times in a long conversation.
                is_code = scope["path"].startswith(("/assets/", "/public/elements/")) and message["status"] == 200
                headers["Cache-Control"] = "private, max-age=600" if is_code else "no-store"
            await send(message)

        if (answer := self._own_answer(HTTPConnection(scope))) is None:
            MutableHeaders(scope=scope)["Cookie"] = self._inner_cookie()
            await self._app(scope, receive, send_protected)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await answer(scope, receive, send_protected)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        """None lets the request through."""
        path, method = request.scope["path"], request.scope.get("method", "GET")
        is_page = method == "GET" and re.fullmatch(_PAGE, path, re.ASCII) is not None
        if not self._is_from_here(request, is_page):
            return _refusal(403, "Talewright answers only its own page, on this computer.")
        if is_page and self._entrance.opens_with(request.query_params.get("token")):
            return self._welcome(path)
        if not self._entrance.opens_with(request.cookies.get(self._entrance.cookie)):
            if is_page:
                return HTMLResponse(Path(__file__).with_name("locked.html").read_text("utf-8"), 401)
            return _refusal(401, "Open the link that Talewright printed when it started.")
        if not any(re.fullmatch(route, path, re.ASCII) for route in _OPEN.get(method, ())):
            return _refusal(404, "Not found.")
        limit = _ARCHIVE_BYTES if path == "/import" else PHOTO_BYTES
        if int(request.headers.get("content-length", 0)) > limit + _FORM_BYTES:
            return _refusal(413, f"That is larger than the limit of {limit // 10**6:,} MB a file.")
        return None

    def _is_from_here(self, request: HTTPConnection, is_page: bool) -> bool:
        host = request.headers.get("host")
        own_origin = f"http://{host}"
        if host not in self._entrance.hosts or request.headers.get("origin", own_origin) != own_origin:
            return False
        # Another port of this computer is the same site: its <img> carries our cookie and no Origin.
        return is_page or request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")

    def _welcome(self, path: str) -> Response:
        # Not a redirect: one that began on another site would arrive without the strict cookie.
        response = HTMLResponse("<!doctype html><title>Talewright</title>", headers={"Refresh": f"0; url={path}"})
        response.set_cookie(self._entrance.cookie, self._entrance.token, httponly=True, samesite="strict")
        return response


def _refusal(status: int, cause: str) -> Response:
    return JSONResponse({"detail": cause}, status)
