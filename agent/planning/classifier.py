"""The intent of a clause that no rule knows: kernel ridge regression over the examples' embeddings."""

from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from agent.planning.examples import examples
from agent.planning.slots import names
from agent.planning.words import Words
from backends.base import Embedder

_SHARPNESS = 2.0
_RIDGE = 0.15
_STAND_INS = {"PART": "this part", "STORY": "the story", "LINES": "this sentence", "QUOTE": "that"}


@dataclass(frozen=True)
class _Fitted:
    vectors: NDArray[np.float32]
    weights: NDArray[np.float32]


_fitted: WeakKeyDictionary[Embedder, _Fitted] = WeakKeyDictionary()


async def ranked(words: Words, embedder: Embedder) -> list[tuple[str, float]]:
    """Every intent with its score, the best first. An example itself scores nearly 1, and a stranger nearly 0."""
    fitted = await prepared(embedder)
    vector = await embedder.embed([_as_seen(words)])
    scores = (_kernel(vector, fitted.vectors) @ fitted.weights)[0]
    return sorted(zip(_intents(), scores.tolist(), strict=True), key=lambda pair: -pair[1])


async def prepared(embedder: Embedder) -> _Fitted:
    if embedder not in _fitted:
        vectors = await embedder.embed([wording for _, wording in _examples()], keep=True)
        targets = np.array([[own == intent for intent in _intents()] for own, _ in _examples()], np.float32)
        gram = _kernel(vectors, vectors) + _RIDGE * np.eye(len(vectors), dtype=np.float32)
        _fitted[embedder] = _Fitted(vectors, np.linalg.solve(gram, targets).astype(np.float32))
    return _fitted[embedder]


def _as_seen(words: Words) -> str:
    """Which passage or person it is says nothing about the intent."""
    named = {word for name in names(words) for word in name.items}
    return " ".join("john" if word in named else _STAND_INS.get(word.text, word.text) for word in words.items)


def _kernel(some: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(np.exp(_SHARPNESS * (some @ others.T - 1)), np.float32)


def _examples() -> list[tuple[str, str]]:
    return [example for example in examples() if example[0] != "spelling"]


@cache
def _intents() -> list[str]:
    return list(dict.fromkeys(intent for intent, _ in _examples()))
