"""A chat completion as a mock reads and sends it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from story.turn import ToolCall

_PICTURE_TOKENS = 565
"""One for each 28 pixels squared, of 768 by 576."""
_LETTERS_A_TOKEN = 4


def asked(body: dict[str, Any]) -> tuple[str, str]:
    """The prompt, and the picture's address if there is one."""
    content = body["messages"][-1]["content"]
    return (content, "") if isinstance(content, str) else (content[1]["text"], content[0]["image_url"]["url"])


def events(body: dict[str, Any], text: str, probabilities: bool = True, calls: Sequence[ToolCall] = ()) -> list[str]:
    """One for each word and each call, and those that end the stream."""
    pieces = re.findall(r"\s*\S+", text)
    choices: list[dict[str, Any]] = [{"delta": {"role": "assistant", "content": piece}} for piece in pieces]
    if probabilities and body.get("logprobs"):
        for choice, piece in zip(choices, pieces, strict=True):
            token = {"token": piece, "logprob": -0.01}
            choice["logprobs"] = {"content": [{**token, "top_logprobs": [token]}]}
    for index, call in enumerate(calls):
        function = {"name": call.name, "arguments": json.dumps(call.args)}
        choices.append({"delta": {"tool_calls": [{"index": index, "function": function}]}})
    choices.append({"delta": {}, "finish_reason": "tool_calls" if calls else "stop"})
    chunks = [json.dumps({"choices": [{"index": 0, **choice}]}) for choice in choices]
    if "stream_options" in body:
        usage = {"prompt_tokens": _tokens_in(body), "completion_tokens": len(choices) - 1}
        chunks.append(json.dumps({"choices": [], "usage": usage}))
    return [f"data: {chunk}\n\n" for chunk in (*chunks, "[DONE]")]


def _tokens_in(body: dict[str, Any]) -> int:
    prompt, picture = asked(body)
    letters = len(prompt) + len(json.dumps([body["messages"][:-1], body.get("tools")]))
    return letters // _LETTERS_A_TOKEN + _PICTURE_TOKENS * bool(picture)
