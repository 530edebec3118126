"""Makes Chainlit's app into Talewright's. It needs nothing to have been set before Chainlit was imported."""

import asyncio
import logging
import os
import sys
import warnings
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import chainlit as cl
import chainlit.config
from chainlit.auth.cookie import _auth_cookie_name
from chainlit.auth.jwt import create_jwt
from chainlit.config import (
    AudioFeature,
    FeaturesSettings,
    ProjectSettings,
    SpontaneousFileUploadFeature,
    UISettings,
    config,
)
from chainlit.server import app
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from pydantic.warnings import UnsupportedFieldAttributeWarning

from chat import archive_routes, handlers, model_routes, page, story_routes
from chat.dictation import RATE, Dictation
from chat.guard import Door, Guard
from chat.history import History
from chat.studio import Studio
from chat.turns import Turns
from chat.uploads import Uploads
from chat.visitor import explained
from store.home import private_contents
from store.scratch import Scratch
from story.errors import BusyError, NotFoundError, TalewrightError
from story.limits import PHOTO_BYTES, PHOTOS_A_MESSAGE


def assemble(studio: Studio, scratch: Scratch, door: Door, announce: Callable[[], None]) -> FastAPI:
    """`announce` is called when the app is about to answer."""
    turns = app.state.turns = Turns(studio)
    uploads = Uploads(scratch.folder)
    _configure(scratch.folder)
    private_contents(scratch.folder)
    cl.data_layer(lambda: History(studio.store, turns.stop))
    handlers.register(studio.store, turns, uploads, Dictation(studio))

    chainlit_routes, app.router.routes = app.router.routes, []
    for router in (
        page.router,
        uploads.router(),
        story_routes.router(studio.store, turns),
        archive_routes.router(studio.store, uploads, scratch.folder),
        model_routes.router(studio),
    ):
        app.include_router(router)
    app.router.routes += chainlit_routes
    app.add_exception_handler(TalewrightError, _explain)
    app.add_middleware(Guard, door, lambda owner: f"{_auth_cookie_name}={create_jwt(cl.User(owner))}")

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        """In place of Chainlit's, which starts chat bots named in the environment and deletes a shared folder."""
        announce()
        warming = asyncio.create_task(studio.warm_up())
        yield
        warming.cancel()
        await turns.stop_all()
        studio.close()
        scratch.close()
        sys.stdout.flush()
        # A thread that is downloading or loading a model cannot be interrupted, and Python would wait for it.
        os._exit(0)

    app.router.lifespan_context = lifespan
    return app


def _configure(scratch: Path) -> None:
    """In code, so that no config.toml in the current folder has a say."""
    os.environ.update(CHAINLIT_CUSTOM_AUTH="1", CHAINLIT_AUTH_SECRET=os.urandom(32).hex())
    logging.getLogger("chainlit").setLevel(logging.ERROR)
    # FastAPI silences this one while it builds a route, in a way that the imports in our other threads undo.
    warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)
    chainlit.config.FILES_DIRECTORY = scratch / "sessions"
    # The wheel has chainlit.md in this package, a checkout above it.
    here = Path(__file__).parent
    config.root = str(here if (here / "chainlit.md").exists() else here.parent)
    config.project = ProjectSettings(allow_origins=[])
    config.ui = UISettings(name="Talewright", cot="hidden", layout="wide", language="en-US", confirm_new_chat=False)
    config.features = FeaturesSettings(
        audio=AudioFeature(enabled=True, sample_rate=RATE),
        edit_message=True,
        user_message_markdown=False,
        user_message_autoscroll=False,
        assistant_message_autoscroll=False,
        # Any type: the intake goes by content, and names what it cannot read.
        spontaneous_file_upload=SpontaneousFileUploadFeature(
            enabled=True, accept={}, max_files=PHOTOS_A_MESSAGE, max_size_mb=PHOTO_BYTES // 10**6
        ),
    )


def _explain(_: Request, error: Exception) -> JSONResponse:
    status = 404 if isinstance(error, NotFoundError) else 409 if isinstance(error, BusyError) else 400
    return JSONResponse({"detail": explained(str(error))}, status)
