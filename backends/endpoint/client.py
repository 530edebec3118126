"""One streamed chat completion, through LangChain."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, cast

import httpx2
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai.chat_models.base import BaseChatOpenAI

from backends.endpoint.answer import Answer
from backends.endpoint.server import CONNECT_SECONDS, Server

SILENCE_SECONDS = 300.0
"""Long, since a local server may first load the model or work through a queue."""
RETRIES = 2


class Client(BaseChatOpenAI):
    """Unlike `ChatOpenAI`, the base class keeps the name `max_tokens` and never turns to the Responses API."""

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
            stream_chunk_timeout=None,
            max_retries=RETRIES,
            use_responses_api=False,
            stream_usage=False,
            output_version="v0",
        )

    async def fill(
        self, answer: Answer, messages: list[BaseMessage], options: dict[str, Any], stop: Callable[[], bool]
    ) -> None:
        """Streams into `answer` until the server is done or `stop` says so."""
        # Below `astream` there are no callbacks, so no tracer sees the call, whatever the environment says.
        stream = cast("AsyncGenerator[ChatGenerationChunk]", self._astream(messages, extra_body=options))
        async with aclosing(stream):
            async for chunk in stream:
                info = chunk.generation_info or {}
                answer.raw += chunk.text
                answer.chunks += bool(chunk.text)
                answer.refusal += info.get("refusal") or ""
                answer.thought_apart |= bool(info.get("reasoning"))
                answer.finish = info.get("finish_reason") or answer.finish
                answer.tokens += (info.get("logprobs") or {}).get("content") or ()
                if isinstance(chunk.message, AIMessageChunk) and (usage := chunk.message.usage_metadata):
                    answer.usage = usage["input_tokens"], usage["output_tokens"]
                    answer.thought_apart |= bool(usage.get("output_token_details", {}).get("reasoning"))
                pieces = chunk.message.tool_call_chunks if isinstance(chunk.message, AIMessageChunk) else []
                for piece in pieces:
                    answer.add_call(piece["index"], piece["name"] or "", piece["args"] or "")
                if (chunk.text or pieces) and stop():
                    return

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        """Keeps what LangChain drops: a refusal, the sign of reasoning, and a last chunk that has no delta."""
        choices = [{**choice, "delta": choice.get("delta") or {}} for choice in chunk.get("choices") or ()]
        delta = choices[0]["delta"] if choices else {}
        kept = {"refusal": delta.get("refusal"), "reasoning": delta.get("reasoning_content") or delta.get("reasoning")}
        return super()._convert_chunk_to_generation_chunk({**chunk, "choices": choices}, AIMessageChunk, kept)


async def _placeholder() -> str:
    """Keeps LangChain from taking OPENAI_API_KEY and from building a second, blocking client. It is never sent."""
    return "unused"
