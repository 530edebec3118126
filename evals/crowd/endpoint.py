"""The mock endpoint, as a process that takes little of the cores that it shares with the server.

python -m evals.crowd.endpoint SECONDS prints its address, and serves until it is ended.
"""

import asyncio
import json
import re
import socket
import sys
from contextlib import suppress
from math import ceil
from typing import Any

from aiohttp import web

from evals.crowd.script import SCRIPT
from evals.delays.replies import Replies
from evals.delays.server import MODEL
from evals.delays.wire import asked, events

_CONTEXT = 32_768
_PARTS = 4
"""A reply's words come in this many parts over the second half of the delay, so that the page is sent drafts."""
_JOKE = "Nobody hurried us, and we grinned and giggled for no good reason at all."
_END_OF_PICTURE = 200
"""Characters that tell one picture from another."""


class _Endpoint:
    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._replies = Replies("pass")
        self._running = 0
        self._most_at_once = 0

    async def models(self, _: web.Request) -> web.Response:
        return web.json_response({"data": [{"id": MODEL, "max_model_len": _CONTEXT}]})

    async def most_at_once(self, _: web.Request) -> web.Response:
        return web.json_response(self._most_at_once)

    async def complete(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self._running += 1
        self._most_at_once = max(self._most_at_once, self._running)
        try:
            with suppress(ConnectionError):  # The caller has had enough.
                await self._stream(request, response, self._events(json.loads(await request.read())))
        finally:
            self._running -= 1
        return response

    async def _stream(self, request: web.Request, response: web.StreamResponse, sent: list[str]) -> None:
        clock = asyncio.get_running_loop().time
        end, size = clock() + self._delay, max(ceil(len(sent) / _PARTS), _PARTS)
        parts = ["".join(sent[start : start + size]).encode() for start in range(0, len(sent), size)]
        await response.prepare(request)
        for left in reversed(range(len(parts))):
            await asyncio.sleep(end - left * self._delay / (2 * _PARTS) - clock())
            await (response.write if left else response.write_eof)(parts[-1 - left])

    def _events(self, body: dict[str, Any]) -> list[str]:
        prompt, picture = asked(body)
        if "tools" in body:
            return events(body, "", calls=[line.call for line in SCRIPT if line.call and prompt.endswith(line.text)])
        if old := re.search(r"^The text to change: (.*)", prompt, re.MULTILINE):
            return events(
                body, old[1].rsplit(". ", 1)[0] + "." if "Make it funnier" not in prompt else f"{old[1]} {_JOKE}"
            )
        if _JOKE not in prompt and "funn" in prompt and "yes or no" in prompt:
            return events(body, "No")
        return events(body, self._replies.to(prompt, picture[-_END_OF_PICTURE:]))


def main() -> None:
    endpoint, app = _Endpoint(float(sys.argv[1])), web.Application(client_max_size=2**24)
    app.router.add_get("/v1/models", endpoint.models)
    app.router.add_get("/v1/most-at-once", endpoint.most_at_once)
    app.router.add_post("/v1/chat/completions", endpoint.complete)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", flush=True)
        web.run_app(app, sock=listener, backlog=4096, print=None, access_log=None, shutdown_timeout=0)


if __name__ == "__main__":
    main()
