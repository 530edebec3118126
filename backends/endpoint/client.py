"""One streamed chat completion, through the OpenAI client that LangChain sets up."""

from collections.abc import Callable
from typing import Any

import httpx2
from langchain_openai.chat_models.base import BaseChatOpenAI
from openai import AsyncStream
from pydantic_core import to_json

from backends.endpoint.answer import Answer
from backends.endpoint.server import CONNECT_SECONDS, Server

SILENCE_SECONDS = 300.0
"""Long, since a local server may first load the model or work through a queue."""
RETRIES = 2


class Client(BaseChatOpenAI):
    @classmethod
    def at(cls, server: Server, model: str) -> "Client":
        return cls(
            model=model,
            base_url=server.url,
            api_key=_placeholder,
            http_async_client=server.http,
            openai_proxy=None,
            http_socket_options=(),
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
            max_retries=RETRIES,
        )

    async def fill(
        self, answer: Answer, messages: list[dict[str, Any]], options: dict[str, Any], stop: Callable[[], bool]
    ) -> None:
        """Streams into `answer` until the server is done or `stop` says so."""
        # Plain data both ways: the two libraries' objects for each word took over half of a call's processor time.
        # Nor are there callbacks down here, so no tracer sees the call, whatever the environment says.
        stream = await self.root_async_client.post(
            "/chat/completions",
            content=to_json({"model": self.model_name, "messages": messages, "stream": True, **options}),
            cast_to=object,
            stream=True,
            stream_cls=AsyncStream[object],
        )
        async with stream:
            async for chunk in stream:
                if answer.take(chunk) and stop():
                    return


async def _placeholder() -> str:
    """Keeps LangChain from taking OPENAI_API_KEY and from building a second, blocking client. It is never sent."""
    return "unused"
