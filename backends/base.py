"""The one interface between tools and models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray
    from PIL.Image import Image


@dataclass(frozen=True)
class Abilities:
    context: int
    """Tokens in one call: prompt, picture and reply together."""
    images: bool = False
    priming: bool = False
    """Continues a reply that was started for it, and obeys `Request.banned`."""
    probabilities: bool = False
    reading: bool = False
    """Gives the likelihood of a text that it did not write."""
    batching: bool = False
    """Several candidates cost little more than one."""
    tool_calls: bool = False
    strong: bool = False
    """Follows writing instructions unaided."""


@dataclass(frozen=True)
class Picture:
    key: str
    """Equal keys mean equal pixels."""
    load: Callable[[], "Image"]
    """Gives it upright, in sRGB, without metadata."""
    cache: Path | None = None
    """A folder for what a model works out from the picture. It is deleted with the photo."""
    load_reduced: Callable[[int], "Image"] | None = None

    @property
    def own_key(self) -> tuple[Path | None, str]:
        """For a cache in memory. Each owner has their own folders, so no quick answer tells that another has it."""
        return self.cache, self.key

    def at_least(self, edge: int) -> "Image":
        """As `load`, but it may be reduced as far as that length of its longest side."""
        return self.load_reduced(edge) if self.load_reduced else self.load()


@dataclass(frozen=True)
class Cue:
    """Takes a reply back to `position`. It goes on with `words`, or else in any way but the one it took."""

    position: int
    words: str = ""


@dataclass(frozen=True)
class Request:
    prompt: str = ""
    picture: Picture | None = None
    system: str = ""
    examples: tuple[tuple[str, str], ...] = ()
    """Prompts and replies that stand before it, as earlier turns. Not with a picture."""
    primer: str = ""
    """The start of the reply. Only for a model with `priming`."""
    max_tokens: int = 80
    min_tokens: int = 0
    """The reply does not end of itself before this. Only local models obey."""
    temperature: float = 0
    seed: int = 0
    banned: tuple[str, ...] = ()
    """Words to keep out of the reply. A model without `priming` ignores them."""
    loop: int = 3
    """No run of this many tokens comes twice in a local model's reply. A name may have several."""
    enough: Callable[[str], bool] | None = None
    """Given the reply so far, whether it may stop here. A saving, so a backend may ignore it."""
    watch: Callable[[str], Cue | None] | None = None
    """Reads the reply so far after each token, and may step in. Only local models obey."""
    spare_tokens: int = 0
    """It can take back about this many tokens."""
    tools: tuple[dict[str, Any], ...] = ()
    """Functions that the reply may call, in OpenAI's form. Only for a model with `tool_calls`."""


@dataclass(frozen=True)
class Reply:
    text: str
    """Without the primer."""
    cut_short: bool = False
    """It ran into `max_tokens`."""
    likelihood: float | None = None
    """Mean log-probability of its tokens."""
    tokens_in: int = 0
    tokens_out: int = 0
    calls: tuple[tuple[str, str], ...] = ()
    """The name and the arguments of each function that it called. The arguments ought to be JSON."""
    by_token: tuple[float, ...] = ()
    """The log-probability of each of its tokens. Only from `Model.read`; see also `Tuned.diverge`."""


@dataclass(frozen=True)
class Verdict:
    yes: float
    """The probability of "yes"; without token probabilities 1 or 0, and 0.5 for an answer that is neither."""
    tokens_in: int = 0
    tokens_out: int = 0


OnText = Callable[[int, str], None]
"""Called on the event loop with a request's index and its whole reply so far."""


class Model(Protocol):
    """Every failure is a `ModelError`. Cancelling a call stops its work."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    def count_tokens(self, text: str) -> int:
        """Exact where the tokenizer is at hand, otherwise on the high side."""

    def room(self, request: Request) -> int:
        """Tokens of the context that the request leaves free; below zero, it does not fit and is refused."""

    async def write(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        """Answers independent requests together, in their order."""

    async def judge(self, questions: Sequence[Request]) -> list[Verdict]:
        """Answers independent yes-or-no questions together, in their order."""

    async def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reply]:
        """How likely each second text is straight after its first, as plain text. Only for a model with `reading`.

        A second text has the same tokens after any first, so it brings its own leading space. A first text may be
        empty, is read once for all its pairs, and loses its start where the context is too small.
        """


class Tuned(Model, Protocol):
    """A local model with an adapter."""

    async def diverge(self, pairs: Sequence[tuple[str, str]]) -> list[Reply]:
        """As `read`, but for each token the KL divergence, in nats, of the tuned from the plain prediction."""


class Embedder(Protocol):
    async def embed(self, texts: Sequence[str], keep: bool = False) -> "NDArray[float32]":
        """A row of length 1 for each text. `keep` saves them for later runs, so it is not for a user's words."""
