"""The door of the chat on one's own computer: a link with a token."""

import secrets
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.types import Receive

from chat.guard import is_page, refusal
from story.turn import LOCAL_OWNER

HOST = "127.0.0.1"


def loopback_origins(port: int) -> dict[str, str]:
    hosts = (name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost"))
    return {host: f"http://{host}" for host in hosts}


@dataclass(frozen=True)
class Entrance:
    """One launch's address and secret."""

    port: int
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    place: str = "on this computer"

    @property
    def link(self) -> str:
        return f"http://{HOST}:{self.port}/?token={self.token}"

    @property
    def origins(self) -> dict[str, str]:
        return loopback_origins(self.port)

    @property
    def _cookie(self) -> str:
        """Browsers share cookies among ports, so two chats need two names."""
        return f"talewright_{self.port}"

    async def admit(self, request: HTTPConnection) -> str | Response:
        if is_page(request) and self._opens_with(request.query_params.get("token")):
            return self._welcome(request.scope["path"])
        if self._opens_with(request.cookies.get(self._cookie)):
            return LOCAL_OWNER
        if is_page(request):
            return HTMLResponse(Path(__file__).with_name("locked.html").read_text("utf-8"), 401)
        return refusal(401, "Open the link that Talewright printed when it started.")

    def listening(self, request: HTTPConnection, receive: Receive) -> AbstractContextManager[Receive]:
        return nullcontext(receive)

    def _opens_with(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self.token.encode())

    def _welcome(self, path: str) -> Response:
        # Not a redirect: one that began on another site would arrive without the strict cookie.
        response = HTMLResponse("<!doctype html><title>Talewright</title>", headers={"Refresh": f"0; url={path}"})
        response.set_cookie(self._cookie, self.token, httponly=True, samesite="strict")
        return response
