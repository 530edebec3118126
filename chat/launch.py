"""The two ways to start the chat. Both end in `chat.assembly.assemble`."""

import logging
import os
import socket
import sys
from pathlib import Path

from dotenv import dotenv_values

from backends.imports import import_for_good
from chat.guard import HOST
from chat.studio import Studio
from store.home import home_folder
from store.scratch import Scratch
from story.errors import TalewrightError

# Chainlit acts on these while it is imported. The names without a prefix are the fields of its settings class.
_CHAINLIT_PREFIXES = ("CHAINLIT_", "SLACK_", "TEAMS_")
_CHAINLIT_FIELDS = {"ROOT", "RUN", "FEATURES", "UI", "PROJECT", "CODE"}


def serve(port: int | None, open_browser: bool) -> None:
    """Prints the address, and serves until the process is told to end. Without a port, any free one is taken."""
    with _listen(port or 0) as listener:
        studio = Studio(home_folder())
        with Scratch(studio.home) as scratch:
            for name in list(os.environ):
                if name.startswith(_CHAINLIT_PREFIXES) or name.upper() in _CHAINLIT_FIELDS:
                    del os.environ[name]
            # Otherwise importing Chainlit writes into the current folder and reads its .env.
            os.environ.update(CHAINLIT_APP_ROOT=str(scratch.folder), PYTHON_DOTENV_DISABLED="1")
            import_for_good("chat.assembly")
            import uvicorn

            from chat.assembly import assemble

            app = assemble(studio, scratch, listener.getsockname()[1], open_browser)
            # No access log: the launch link is a secret. Left to choose, uvicorn would take uvloop and httptools,
            # which Chroma installs and the chat is not tested on.
            config = uvicorn.Config(
                app, loop="asyncio", http="h11", log_level="error", access_log=False, timeout_graceful_shutdown=2
            )
            uvicorn.Server(config).run([listener])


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
        _listen(run.port).close()
        studio = Studio(home_folder())
        assemble(studio, Scratch(studio.home), run.port, not run.headless)
    except TalewrightError as error:
        raise SystemExit(str(error)) from None


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise TalewrightError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from error
