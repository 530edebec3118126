"""The ways to start the chat. All end in `chat.assembly.assemble`."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import uvicorn
from dotenv import dotenv_values
from fastapi import FastAPI
from starlette.types import ASGIApp

from backends.imports import import_for_good
from chat.entrance import HOST, Entrance
from chat.guard import Door
from chat.socket_protocol import SocketProtocol
from chat.studio import Studio
from store.home import home_folder
from store.scratch import Scratch
from story.errors import TalewrightError

# Chainlit acts on these while it is imported. The names without a prefix are the fields of its settings class.
_CHAINLIT_PREFIXES = ("CHAINLIT_", "SLACK_", "TEAMS_")
_CHAINLIT_FIELDS = {"ROOT", "RUN", "FEATURES", "UI", "PROJECT", "CODE"}


def serve(port: int | None, open_browser: bool) -> None:
    """Prints the address, and serves until the process is told to end. Without a port, any free one is taken."""
    with listen(HOST, port or 0) as listener:
        entrance = Entrance(listener.getsockname()[1])
        with assembled(Studio(home_folder()), entrance, partial(_announce, entrance, open_browser)) as app:
            uvicorn.Server(configured(app)).run([listener])


@contextmanager
def assembled(studio: Studio, door: Door, announce: Callable[[], None]) -> Iterator[FastAPI]:
    with Scratch(studio.home) as scratch:
        for name in list(os.environ):
            if name.startswith(_CHAINLIT_PREFIXES) or name.upper() in _CHAINLIT_FIELDS:
                del os.environ[name]
        # Otherwise importing Chainlit writes into the current folder and reads its .env.
        os.environ.update(CHAINLIT_APP_ROOT=str(scratch.folder), PYTHON_DOTENV_DISABLED="1")
        import_for_good("chat.assembly")
        from chat.assembly import assemble

        yield assemble(studio, scratch, door, announce)


def configured(app: ASGIApp, proxies: Sequence[str] = ()) -> uvicorn.Config:
    """X-Forwarded-For counts only from the `proxies`."""
    # No access log: the launch link is a secret. Left to choose, uvicorn would take uvloop and httptools,
    # which Chroma installs and the chat is not tested on.
    return uvicorn.Config(
        app,
        loop="asyncio",
        http="h11",
        ws=SocketProtocol,
        log_level="error",
        access_log=False,
        timeout_graceful_shutdown=2,
        forwarded_allow_ips=list(proxies),
    )


def _announce(entrance: Entrance, open_browser: bool) -> None:
    print(f"Talewright is at {entrance.link}\nThe link is your key to it. Press Ctrl-C to stop.", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(entrance.link,), daemon=True).start()


def under_chainlit_run() -> None:
    """Chainlit's command has imported Chainlit, and goes on to serve its app when this returns."""
    from chainlit import env_file
    from chainlit.config import config

    from chat.assembly import assemble

    for name, value in dotenv_values(Path.cwd() / env_file).items():
        if value is not None and os.environ.get(name) == value:
            del os.environ[name]
    # Chainlit takes the app's folder off the path again, and the agent is imported later.
    sys.path.append(str(Path(__file__).parents[1]))
    logging.getLogger().setLevel(logging.WARNING)
    run = config.run
    try:
        if run.host not in (HOST, "localhost"):
            raise TalewrightError(f"Talewright serves this computer only, so it cannot listen on {run.host}.")
        if run.root_path or run.ssl_cert or not run.port:
            raise TalewrightError("Talewright does not work with --root-path, --ssl-cert or --port 0.")
        listen(HOST, run.port).close()
        studio = Studio(home_folder())
        entrance = Entrance(run.port)
        assemble(studio, Scratch(studio.home), entrance, partial(_announce, entrance, not run.headless))
    except TalewrightError as error:
        raise SystemExit(str(error)) from None


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        where, options = (f"port {port}", "--port") if host == HOST else (f"{host}, port {port}", "--host or --port")
        raise TalewrightError(f"Cannot listen on {where}: {cause}. Choose another with {options}.") from error
