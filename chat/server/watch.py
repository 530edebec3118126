"""What an operator sees of a replica: whether it lives, whether it is ready, and how it ends."""

import asyncio
import gc
import logging
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import TYPE_CHECKING

import uvicorn
from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from backends.endpoint.server import OverloadError, Server
from backends.models import Models
from backends.open_files import allow_many_files
from chat.launch import configured
from chat.server.logs import log_as_json, note
from chat.server.metrics import Counted, Metrics
from store.site import Site
from story.errors import ModelError

if TYPE_CHECKING:
    from chat.turns import Turns  # It imports Chainlit, which must wait for `chat.launch.assembled`.

GRACE_SECONDS = 20
"""For running turns to end in. With the stop that follows, it is under the 30 that Kubernetes allows."""
_FRESH_SECONDS = 2
_CHECK_SECONDS = 3
_IDLE_SECONDS = 75
"""Longer than a proxy keeps an idle connection. A request that arrives just as the replica closes one is lost."""
_THREADS = 100
"""A message holds one while its photos are read. With asyncio's own few, every other turn would wait for those."""
_YOUNG_OBJECTS = 20_000
"""At Python's own few, every model call's objects grow old, and bring on full collections that halt all turns."""

logger = logging.getLogger(__name__)


def run_watched(
    app: FastAPI, listener: socket.socket, proxies: Sequence[str], readiness: "Readiness", metrics_port: int | None
) -> None:
    turns: Turns = app.state.turns
    metrics = Metrics(turns.count_running)
    turns.on_end = metrics.count_turn
    if metrics_port:
        metrics.serve(metrics_port)
    config = configured(Probes(Counted(app, metrics), readiness), proxies)
    config.timeout_keep_alive = _IDLE_SECONDS
    log_as_json()  # After uvicorn has set up its own.
    Draining(config, readiness, turns).run([listener])


class Readiness:
    """Anyone may ask, so one look at the database, the photos and the models serves all who ask for a while."""

    def __init__(self, site: Site, models: Models) -> None:
        self.ending = False
        self._site = site
        self._models = models
        self._endpoints: dict[str, Server] = {}
        self._look: asyncio.Task[bool] | None = None
        self._stale_at = 0.0

    async def holds(self) -> bool:
        if self.ending:
            return False
        if self._look is None or (self._look.done() and monotonic() > self._stale_at):
            self._look = asyncio.create_task(self._all_answer())
        look = self._look
        await asyncio.wait([look], timeout=_CHECK_SECONDS)
        return look.done() and look.result()

    async def _all_answer(self) -> bool:
        try:
            await run_in_threadpool(self._site.check)
            await self._models.load()
            for choice in self._models.choices():
                if choice.url and choice.url not in self._endpoints:
                    self._endpoints[choice.url] = Server(choice.url, choice.key)
            for endpoint in self._endpoints.values():
                await _reach(endpoint)
        except Exception:
            logger.exception("Not ready")
            return False
        finally:
            self._stale_at = monotonic() + _FRESH_SECONDS
        return True


async def _reach(endpoint: Server) -> None:
    try:
        await endpoint.models()
    except ModelError as error:
        # Some gateways list nothing and still answer.
        if isinstance(error, OverloadError):
            raise


class Probes:
    """Answers /healthz and /readyz in front of the guard: to anyone, under any host name, and with no detail."""

    def __init__(self, app: ASGIApp, readiness: Readiness) -> None:
        self._app = app
        self._readiness = readiness

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("GET", "HEAD") or scope["path"] not in ("/healthz", "/readyz"):
            await self._app(scope, receive, send)
            return
        well = scope["path"] == "/healthz" or await self._readiness.holds()
        text, status = ("ok\n", 200) if well else ("not ready\n", 503)
        await PlainTextResponse(text, status, {"Cache-Control": "no-store"})(scope, receive, send)


class Draining(uvicorn.Server):
    """Told to end, it stays up but not ready until its turns are over. Those that outlast the grace are stopped."""

    def __init__(self, config: uvicorn.Config, readiness: Readiness, turns: "Turns") -> None:
        super().__init__(config)
        self._readiness = readiness
        self._turns = turns
        self._hurried = False

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        allow_many_files()
        gc.set_threshold(_YOUNG_OBJECTS)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        await super().startup(sockets)

    def handle_exit(self, sig: int, frame: object) -> None:
        """A second signal cuts the grace short. uvicorn's own would skip the clean-up as well."""
        self._hurried = self.should_exit
        self.should_exit = self._readiness.ending = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        note("ending", turns=self._turns.count_running())
        end = monotonic() + GRACE_SECONDS
        while self._turns.count_running() and monotonic() < end and not self._hurried:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        # Before the sockets close, so that a page which moves to another replica finds its turn at an end.
        await self._turns.stop_all()
        await super().shutdown(sockets)
