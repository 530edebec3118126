"""The door of a shared server: a name and a password, and then a cookie."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl

from jinja2 import StrictUndefined, Template
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import Receive

from chat.guard import ID, is_page, refusal, too_large
from chat.server.address import Address
from chat.server.sockets import Sockets
from store.accounts import SESSION_LIFE, Accounts, UnfitPasswordError, WrongPasswordError
from story.errors import LimitError, StoreError

_SESSION = "talewright_session"
_BROWSER = "talewright_browser"
_BROWSER_SECONDS = 365 * 24 * 60 * 60

_HASHES_AT_ONCE = 2
"""Each takes 64 MB, and a core for a moment."""
_WAITING = 200
_STATUS: dict[type, int] = {UnfitPasswordError: 400, WrongPasswordError: 401, LimitError: 429}

_PAGE = Template(Path(__file__).with_name("login.html").read_text("utf-8"), autoescape=True, undefined=StrictUndefined)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'"
_UNWELL = "The server cannot reach its database. Try again in a moment."


class Login:
    def __init__(self, accounts: Accounts, address: Address) -> None:
        self.origins = address.origins
        self.place = f"at {address.url}"
        self._secure = address.is_encrypted
        self._accounts = accounts
        self._sockets = Sockets(accounts)
        self._hashing = ThreadPoolExecutor(_HASHES_AT_ONCE)
        self._waiting = 0

    async def admit(self, request: HTTPConnection) -> str | Response:
        try:
            return await self._admit(request)
        except StoreError:
            return _page(503, request.scope["path"], problem=_UNWELL) if _wants_page(request) else refusal(503, _UNWELL)

    def listening(self, request: HTTPConnection, receive: Receive) -> AbstractContextManager[Receive]:
        return self._sockets.watching(request.cookies[_SESSION], receive)

    async def _admit(self, request: HTTPConnection) -> str | Response:
        path, token = request.scope["path"], request.cookies.get(_SESSION, "")
        if isinstance(request, Request) and request.method == "POST" and path in ("/login", "/logout"):
            if path == "/logout":
                return await self._sign_out(token)
            return too_large(request, 0) or await self._sign_in(request, token)
        # Not in asyncio's few threads, where it would wait behind other people's photos.
        if token and (account := (await run_in_threadpool(self._accounts.signed_in, [token])).get(token)):
            if request.scope["type"] == "websocket" and not self._sockets.has_room(token):
                return refusal(429, "Too many tabs are open.")
            if is_page(request) and path == "/login" and "changed" in request.query_params:
                return _page(200, request.query_params["changed"], has_changed=True)
            return account
        if is_page(request):
            return _page(200 if path == "/login" else 401, path)
        return refusal(401, "You are signed out. Sign in again.")

    async def _sign_in(self, request: Request, old_token: str) -> Response:
        form = dict(parse_qsl((await request.body()).decode(errors="replace")))
        name, goal, new, again = (form.get(field, "") for field in ("name", "next", "new", "again"))
        refused = partial(_page, goal=goal, name=name, is_changing=bool(new or again))
        if new != again:
            return refused(400, problem="The two new passwords differ.")
        if self._waiting >= _WAITING:
            return refused(503, problem="Many people are signing in. Try again in a moment.")
        address, browser = request.client.host if request.client else "", request.cookies.get(_BROWSER, "")
        self._waiting += 1
        try:
            welcome = await asyncio.wrap_future(
                self._hashing.submit(self._accounts.sign_in, name, form.get("password", ""), address, browser, new)
            )
        except (UnfitPasswordError, WrongPasswordError, LimitError) as error:
            return refused(_STATUS[type(error)], problem=str(error))
        except StoreError:
            return refused(503, problem=_UNWELL)
        finally:
            self._waiting -= 1
        if old_token:
            with suppress(StoreError):  # The browser is about to lose that token, and a new password already holds.
                await run_in_threadpool(self._accounts.sign_out, old_token)
        response = RedirectResponse(("/login?changed=" if welcome.has_new_password else "") + _own_page(goal), 303)
        self._set(response, _SESSION, welcome.token, int(SESSION_LIFE.total_seconds()))
        self._set(response, _BROWSER, welcome.browser, _BROWSER_SECONDS, "/login")
        return response

    async def _sign_out(self, token: str) -> Response:
        await run_in_threadpool(self._accounts.sign_out, token)
        self._set(response := Response(status_code=204), _SESSION, "", 0)
        return response

    def _set(self, response: Response, name: str, value: str, seconds: int, path: str = "/") -> None:
        # Lax, so that a link in a mail leads in. The guard gives another site nothing but the page.
        response.set_cookie(name, value, seconds, path=path, secure=self._secure, httponly=True, samesite="lax")


def _wants_page(request: HTTPConnection) -> bool:
    return is_page(request) or request.scope["path"] == "/login"


def _own_page(goal: str) -> str:
    return goal if re.fullmatch(f"/thread/{ID}", goal, re.ASCII) else "/"


def _page(
    status: int, goal: str, name: str = "", problem: str = "", is_changing: bool = False, has_changed: bool = False
) -> Response:
    page = _PAGE.render(
        status=status,
        next=_own_page(goal),
        name=name,
        problem=problem,
        is_changing=is_changing,
        has_changed=has_changed,
    )
    return HTMLResponse(page, status, {"Content-Security-Policy": _POLICY})
