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
_OPEN = f"(?:{'|'.join(map(re.escape, _MARKS))})"
_CLOSE = f"(?:{'|'.join(map(re.escape, _MARKS.values()))})"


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

    def add_call(self, index: int | None, name: str, arguments: str) -> None:
        """A name opens a call, as some servers give every call the same index. Others repeat it in each piece."""
        place = self._places.get(index)
        if place is None or (name and (name != self.calls[place][0] or _closed(self.calls[place][1]))):
            place = self._places[index] = len(self.calls)
            self.calls.append((name, ""))
        self.calls[place] = self.calls[place][0], self.calls[place][1] + arguments

    @property
    def thought(self) -> bool:
        return self.thought_apart or bool(re.search(f"{_OPEN}|{_CLOSE}", self.raw))

    @property
    def closed_unopened(self) -> bool:
        return bool(re.search(_CLOSE, self.raw)) and not re.search(_OPEN, self.raw)

    @property
    def text(self) -> str:
        """The reply so far, without reasoning and without the primer, which some servers repeat."""
        *before, text = re.split(_CLOSE, re.sub(f"(?s){_OPEN}.*?{_CLOSE}", "", self.raw))
        if self.opens_thinking and not before and self.finish != "stop":
            return ""
        text = re.split(_OPEN, text)[0]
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
