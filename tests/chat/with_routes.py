"""Serves the chat as with_fake.py does, having written the app's own table of routes to the file "routes.json"."""

import json
import runpy
from pathlib import Path

import uvicorn

from store.home import home_folder

RUN = uvicorn.Server.run


def paths_of(routes):
    for route in routes:
        if included := getattr(route, "original_router", None):
            yield from paths_of(included.routes)
        else:
            yield route.path


def run(server, sockets):
    paths = sorted(set(paths_of(server.config.app.routes)))
    home_folder().with_name("routes.json").write_text(json.dumps(paths), encoding="utf-8")
    RUN(server, sockets)


uvicorn.Server.run = run
runpy.run_path(str(Path(__file__).with_name("with_fake.py")))
