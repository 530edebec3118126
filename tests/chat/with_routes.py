"""Serves the chat as with_fake.py does, having written the app's own routes and events to the file "routes.json"."""

import json
import runpy
from pathlib import Path

import uvicorn

from store.home import home_folder

RUN = uvicorn.Server.run


def routes_of(routes, prefix=""):
    for route in routes:
        if included := getattr(route, "original_router", None):
            yield from routes_of(included.routes, prefix + route.include_context.prefix)
        else:
            yield from ((method, prefix + route.path) for method in getattr(route, "methods", None) or ["MOUNT"])


def run(server, sockets):
    from chainlit.server import app, sio

    table = {"routes": sorted(set(routes_of(app.routes))), "events": sorted(sio.handlers["/"])}
    home_folder().with_name("routes.json").write_text(json.dumps(table), encoding="utf-8")
    RUN(server, sockets)


uvicorn.Server.run = run
runpy.run_path(str(Path(__file__).with_name("with_fake.py")))
