"""The peer: VIVID's steps on a llama-server.

The server's prompt cache outlives a run and cannot be emptied from outside. So each run marks its JPEGs, which the
server knows by their bytes: it reuses a photo within the run, and never from an earlier one. Calls without a photo,
which share only a few tokens within a run, do without the cache.
"""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any

import httpx2
import openai

from backends.base import Reply, Request
from backends.endpoint.server import CONNECT_SECONDS, Server
from evals.speed.records import Job, Result
from evals.speed.vivid import Vivid
from story.base import new_id
from story.errors import ModelError

_SILENCE_SECONDS = 3600
"""The last of a large album's calls waits for all the others."""


async def tell(job: Job, together: bool) -> Result:
    server = Server(job.peer, None)
    if not (names := list(await server.models())):
        raise ModelError(f"The server at {server.url} has no model.")
    peer = _Peer(server, names[0], job.full_replies)
    return (await Vivid(peer.ask, job, together).tell()).but(tokens_cached=peer.tokens_cached)


class _Peer:
    def __init__(self, server: Server, model: str, full_replies: bool) -> None:
        self._server, self._model, self._full_replies = server, model, full_replies
        self._completions = openai.AsyncOpenAI(
            base_url=server.url,
            api_key="unused",
            http_client=server.http,
            timeout=httpx2.Timeout(_SILENCE_SECONDS, connect=CONNECT_SECONDS),
            max_retries=0,
        ).chat.completions
        self._mark = new_id()
        self.tokens_cached = 0

    async def ask(self, request: Request, heard: Callable[[str], None]) -> Reply:
        try:
            return await self._streamed(request, heard)
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise self._server.unreachable(error) from None
        except openai.APIError as error:
            raise self._server.refused(getattr(error, "status_code", None), error.body) from None

    async def _streamed(self, request: Request, heard: Callable[[str], None]) -> Reply:
        stream = await self._completions.create(
            model=self._model,
            messages=[{"role": "user", "content": self._content(request)}],
            max_tokens=request.max_tokens,
            temperature=request.temperature,
            seed=request.seed,
            stream=True,
            stream_options={"include_usage": True},
            extra_body={"cache_prompt": bool(request.picture), "ignore_eos": self._full_replies},
        )
        text, usage = "", None
        async with stream:
            async for chunk in stream:
                usage = chunk.usage or usage
                if chunk.choices and (piece := chunk.choices[0].delta.content):
                    text += piece
                    heard(piece)
        if not usage:
            raise ModelError(f"The reply from {self._server.url} ended without its count of tokens.")
        if details := usage.prompt_tokens_details:
            self.tokens_cached += details.cached_tokens or 0
        return Reply(text, tokens_in=usage.prompt_tokens, tokens_out=usage.completion_tokens)

    def _content(self, request: Request) -> Any:
        if not request.picture:
            return request.prompt
        jpeg = BytesIO()
        request.picture.load().save(jpeg, "JPEG", quality=85, comment=self._mark)
        url = f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
        return [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": request.prompt}]
