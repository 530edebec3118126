"""The options that one model takes, learnt from what its server refuses. No list of model names could stay true."""

import re
from dataclasses import dataclass, replace
from typing import Any

from backends.base import Request
from backends.endpoint.survey import NO_THINKING

_COMPLAINTS = {
    "max_tokens": r"max_tokens",
    "temperature": r"temperature",
    "logprobs": r"log.?prob",
    "seed": r"seed",
    "stream_options": r"stream_options|include_usage",
    "reasoning_effort": r"reasoning.effort|think",
    "system": r"system (role|message|prompt)|developer instruction|roles must alternate|'system'",
}


@dataclass(frozen=True)
class Dialect:
    llama: bool = False
    refused: frozenset[str] = frozenset()
    thinks: bool = False
    """Reasoning counts against the token cap."""
    opens_thinking: bool = False
    one_at_a_time: bool = False

    def options(self, request: Request, thinking_tokens: int, alternatives: int) -> dict[str, Any]:
        # Local servers ignore the new name of the cap in silence, whereas OpenAI refuses the old one aloud.
        cap = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        options: dict[str, Any] = {
            cap: request.max_tokens + (thinking_tokens if self.thinks else 0),
            "temperature": request.temperature,
            "seed": request.seed % 2**31,
            "stream_options": {"include_usage": True},
        }
        if alternatives and "logprobs" not in self.refused:
            options |= {"logprobs": True, "top_logprobs": alternatives}
        if request.tools:
            options["tools"] = list(request.tools)
        if self.llama:
            options["chat_template_kwargs"] = NO_THINKING
        elif self.thinks:
            options["reasoning_effort"] = "none"
        return {name: value for name, value in options.items() if name not in self.refused}

    def without(self, *options: str) -> "Dialect":
        return replace(self, refused=self.refused.union(options))


def blamed(complaint: str, sent: set[str]) -> list[str]:
    """The options, among those sent, that a server's complaint is about."""
    return [name for name, words in _COMPLAINTS.items() if name in sent and re.search(words, complaint, re.IGNORECASE)]
