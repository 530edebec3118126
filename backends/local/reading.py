"""The likelihood of given text. Everything here blocks."""

from collections.abc import Callable, Sequence
from statistics import fmean
from threading import Event

import torch

from backends.base import Reply
from backends.local.checkpoint import Checkpoint
from backends.local.tree import Tree
from backends.local.worker import Cancelled

_PASS_TOKENS = 256
"""Each has logits for the whole vocabulary: 0.2 to 1 MB."""


def read_texts(
    checkpoint: Checkpoint, new_tree: Callable[[int], Tree], pairs: Sequence[tuple[str, str]], cancel: Event
) -> list[Reply]:
    following: dict[str, dict[str, list[int]]] = {}
    for before, text in pairs:
        following.setdefault(before, {})[text] = checkpoint.plain_tokens(text)
    replies = {}
    for before, texts in following.items():
        longest = max(map(len, texts.values()))
        room = checkpoint.context - len(checkpoint.opening) - longest
        if room < 0:
            raise ValueError(f"a text of {longest} tokens does not fit its context of {checkpoint.context}.")
        own = checkpoint.plain_tokens(before)
        start = checkpoint.opening + own[max(0, len(own) - room) :]
        found = _after(new_tree(len(start) + longest + _PASS_TOKENS), start, list(texts.values()), cancel)
        for text, each in zip(texts, found, strict=True):
            likelihood = fmean(each) if each else None
            replies[before, text] = Reply(text, False, likelihood, len(start) + len(each), by_token=tuple(each))
    return [replies[pair] for pair in pairs]


def _after(tree: Tree, start: list[int], texts: Sequence[list[int]], cancel: Event) -> list[list[float]]:
    """The log-probability of each token of each text."""
    # The last token of the start is read with each text, since its logits give the text's first token.
    trunk = tree.trunk(start[:-1], _PASS_TOKENS, cancel)
    tips = [trunk] * len(texts)
    found: list[list[float]] = [[] for _ in texts]
    while spans := _next_pass(texts, found):
        if cancel.is_set():
            raise Cancelled
        runs = [(tips[index], (start[-1:] + texts[index])[span]) for index, span in spans.items()]
        grown, logits = tree.grow(runs, every=True)
        wanted = torch.tensor([token for index, span in spans.items() for token in texts[index][span]])
        scores = iter((logits.gather(1, wanted[:, None])[:, 0] - logits.logsumexp(1)).tolist())
        del logits  # Or the next pass would hold two lots.
        for (index, span), tip in zip(spans.items(), grown, strict=True):
            found[index] += [next(scores) for _ in texts[index][span]]
            tips[index] = tip
            if len(found[index]) == len(texts[index]):
                tree.prune(tip, trunk)
    return found


def _next_pass(texts: Sequence[list[int]], found: Sequence[list[float]]) -> dict[int, slice]:
    """By text, the tokens to read next. Only the last of them can be left unfinished."""
    spans, room = {}, _PASS_TOKENS
    for index, (text, done) in enumerate(zip(texts, found, strict=True)):
        if size := min(room, len(text) - len(done)):
            spans[index] = slice(len(done), len(done) + size)
            room -= size
    return spans
