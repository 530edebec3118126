"""A streamed answer, and what of it counts as the reply."""

import re
from dataclasses import dataclass, field
from math import exp
from typing import Any

_MARKS = {
    **{f"<{tag}>": f"</{tag}>" for tag in ("think", "thinking", "thought", "reasoning", "seed:think")},
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
"""What opens reasoning, and what closes it."""
_OPEN = re.compile("|".join(map(re.escape, _MARKS)))
_CLOSE = re.compile("|".join(map(re.escape, _MARKS.values())))
_THOUGHT = re.compile(f"(?:{_OPEN.pattern}).*?(?:{_CLOSE.pattern})", re.DOTALL)


@dataclass
class Answer:
    primer: str = ""
    opens_thinking: bool = False
    """The model's template opens the thinking, so only its end is marked."""
    raw: str = ""
    refusal: str = ""
    finish: str | None = None
    thought_apart: bool = False
    """The server sent reasoning beside the reply, or counted tokens for it."""
    chunks: int = 0
    tokens: list[dict[str, Any]] = field(default_factory=list)
    """Log-probabilities, in OpenAI's form."""
    usage: tuple[int, int] | None = None
    calls: list[tuple[str, str]] = field(default_factory=list)
    """Names and arguments, so far."""
    _places: dict[int | None, int] = field(default_factory=dict)

    def take(self, chunk: dict[str, Any]) -> bool:
        """Whether the chunk had words, or a piece of a call."""
        choice = (chunk.get("choices") or [{}])[0]
        delta = choice.get("delta") or {}
        words, pieces = delta.get("content") or "", delta.get("tool_calls") or ()
        if isinstance(words, list):  # Some servers send parts, with the reasoning among them.
            words = "".join(part.get("text", "") for part in words if part.get("type") == "text")
        self.raw += words
        self.chunks += bool(words)
        self.refusal += delta.get("refusal") or ""
        self.thought_apart |= bool(delta.get("reasoning_content") or delta.get("reasoning"))
        self.finish = choice.get("finish_reason") or self.finish
        self.tokens += (choice.get("logprobs") or {}).get("content") or ()
        if usage := chunk.get("usage"):
            self.usage = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
            self.thought_apart |= bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        for piece in pieces:
            function = piece.get("function") or {}
            self.add_call(piece.get("index"), function.get("name") or "", function.get("arguments") or "")
        return bool(words or pieces)

    def add_call(self, index: int | None, name: str, arguments: str) -> None:
        """A name opens a call, as some servers give every call the same index. Others repeat it in each piece."""
        place = self._places.get(index)
        if place is None or (name and (name != self.calls[place][0] or _closed(self.calls[place][1]))):
            place = self._places[index] = len(self.calls)
            self.calls.append((name, ""))
        self.calls[place] = self.calls[place][0], self.calls[place][1] + arguments

    @property
    def thought(self) -> bool:
        return self.thought_apart or bool(_OPEN.search(self.raw) or _CLOSE.search(self.raw))

    @property
    def closed_unopened(self) -> bool:
        return bool(_CLOSE.search(self.raw)) and not _OPEN.search(self.raw)

    @property
    def text(self) -> str:
        """The reply so far, without reasoning and without the primer, which some servers repeat."""
        *before, text = _CLOSE.split(_THOUGHT.sub("", self.raw))
        if self.opens_thinking and not before and self.finish != "stop":
            return ""
        text = _OPEN.split(text)[0]
        bare, primer = text.lstrip(), self.primer.strip()
        if self.finish is None and any(start.startswith(bare) for start in (primer, *_MARKS)):
            return ""
        if not primer:
            return bare
        return bare.removeprefix(primer) if bare.startswith(primer) else text

    @property
    def likelihood(self) -> float | None:
        scores = [token["logprob"] for token in self.tokens if token.get("logprob") is not None]
        return sum(scores) / len(scores) if scores and not self.thought else None

    @property
    def yes(self) -> float:
        """The share of "yes" among yes and no at the first word; failing that, what the text says."""
        first = next((token for token in self.tokens if _word(token.get("token"))), None)
        if first and not self.thought:
            yes, no = (
                sum(exp(option["logprob"]) for option in _options(first) if _word(option.get("token")) == word)
                for word in ("yes", "no")
            )
            # With next to no weight on either, their ratio is noise.
            if yes + no > 0.05:
                return yes / (yes + no)
        said = re.match(r"[\W_]*(?:(?:the )?answer(?: is)?[\W_]+)?(yes|no)(?![^\W_])", self.text.lower())
        return float(said[1] == "yes") if said else 0.5


def _closed(arguments: str) -> bool:
    return arguments.rstrip().endswith("}")


def _options(token: dict[str, Any]) -> list[dict[str, Any]]:
    return [option for option in token.get("top_logprobs") or () if option.get("logprob") is not None]


def _word(token: str | None) -> str:
    # vLLM can give tokens as the vocabulary spells them, with a mark for the space.
    return re.sub(r"[\W_Ġ]", "", token or "").lower()
