"""The page around Chainlit's app, and our own files. Chainlit's page names Google Fonts and a CDN."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

import chainlit
from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from chat.visitor import has_account

_HERE = Path(__file__).parent
_PUBLIC = _HERE / "public"
_CHAINLIT = Path(chainlit.__file__).parent

_ON_A_SERVER = {"common.status.error.serverConnection": "The server is not answering. Trying again…"}

router = APIRouter()


@router.get("/")
@router.get("/thread/{_}")
def index() -> HTMLResponse:
    theirs = (_CHAINLIT / "frontend" / "dist" / "index.html").read_text("utf-8")
    built = re.findall(r'<(?:script|link)[^>]*"/assets/[^>]*>(?:</script>)?', theirs)
    ours = (_HERE / "index.html").read_text("utf-8")
    return HTMLResponse(ours.replace("<!-- Chainlit -->", "\n".join(built)).replace("<!-- Styles -->", _styles(ours)))


def _styles(page: str) -> str:
    """Every style sheet but those that the page names itself, because their order matters."""
    addresses = (f"/public/{sheet.name}" for sheet in sorted(_PUBLIC.glob("*.css")))
    return "\n".join(f'<link rel="stylesheet" href="{address}" />' for address in addresses if address not in page)


@router.get("/login")
def login() -> RedirectResponse:
    """Where Chainlit's app goes when it is refused. Whoever gets past the guard needs no login."""
    return RedirectResponse("/")


@router.get("/public/{name:path}")
async def public(name: str, request: Request) -> Response:
    return await StaticFiles(directory=_PUBLIC).get_response(name, request.scope)


@router.get("/favicon")
@router.get("/avatars/{_}")
def icon() -> FileResponse:
    return FileResponse(_PUBLIC / "icon.svg")


@router.get("/logo")
def logo(theme: Literal["light", "dark"] = "light") -> FileResponse:
    return FileResponse(_PUBLIC / f"logo-{theme}.svg")


@router.get("/project/translations")
def translations() -> dict[str, Any]:
    return _wording(has_account())


@cache
def _wording(on_a_server: bool) -> dict[str, Any]:
    """Chainlit's English, with the entries of wording.json in place of its own."""
    words = json.loads((_CHAINLIT / "translations" / "en-US.json").read_text("utf-8"))
    ours = json.loads((_HERE / "wording.json").read_text("utf-8"))
    for path, text in (ours | _ON_A_SERVER if on_a_server else ours).items():
        *parents, last = path.split(".")
        group = words
        for parent in parents:
            group = group[parent]
        group[last] = text
    return {"translation": words}
