"""The likelihood of given text. Everything here blocks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from statistics import fmean
from threading import Event

import torch
from torch import Tensor
from torch.nn.functional import kl_div

from backends.base import Reply
from backends.local.checkpoint import Checkpoint
from backends.local.tree import Tree
from backends.local.worker import Cancelled

_PASS_TOKENS = 256
"""Each has logits for the whole vocabulary: 0.2 to 1 MB."""


Switch = Callable[[], AbstractContextManager[None]]


def read_texts(
    checkpoint: Checkpoint,
    new_tree: Callable[[int], Tree],
    pairs: Sequence[tuple[str, str]],
    cancel: Event,
    tuned: Switch | None = None,
) -> list[Reply]:
    """With `tuned`, under which the model is another, each token has the divergence of that one from this."""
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
        size, runs = len(start) + longest + _PASS_TOKENS, list(texts.values())
        plain = _passes(new_tree(size), start, runs, cancel)
        scores = (
            _divergences(plain, _passes(new_tree(size), start, runs, cancel), tuned) if tuned else _likelihoods(plain)
        )
        found = [list(islice(scores, len(run))) for run in runs]
        del plain, scores  # They hold the trees.
        for text, each in zip(texts, found, strict=True):
            likelihood = fmean(each) if each else None
            replies[before, text] = Reply(text, False, likelihood, len(start) + len(each), by_token=tuple(each))
    return [replies[pair] for pair in pairs]


def _likelihoods(passes: Iterator[tuple[Tensor, Tensor]]) -> Iterator[float]:
    for logits, tokens in passes:
        scores = (logits.gather(1, tokens[:, None])[:, 0] - logits.logsumexp(1)).tolist()
        del logits  # Or the next pass would hold two lots.
        yield from scores


def _divergences(
    plain: Iterator[tuple[Tensor, Tensor]], other: Iterator[tuple[Tensor, Tensor]], tuned: Switch
) -> Iterator[float]:
    for logits, _ in plain:
        with tuned():
            theirs = next(other)[0].log_softmax(1)
        yield from kl_div(logits.log_softmax(1), theirs, reduction="none", log_target=True).sum(1).tolist()


def _passes(tree: Tree, start: list[int], texts: Sequence[list[int]], cancel: Event) -> Iterator[tuple[Tensor, Tensor]]:
    """The tokens of all the texts in their order, some at a time, after the logits that predict them."""
    # The last token of the start is read with each text, since its logits give the text's first token.
    trunk = tree.trunk(start[:-1], _PASS_TOKENS, cancel)
    tips, read = [trunk] * len(texts), [0] * len(texts)

    def grow(spans: dict[int, slice]) -> Tensor:
        runs = [(tips[index], (start[-1:] + texts[index])[span]) for index, span in spans.items()]
        grown, logits = tree.grow(runs, every=True)
        for (index, span), tip in zip(spans.items(), grown, strict=True):
            tips[index], read[index] = tip, span.stop
            if span.stop == len(texts[index]):
                tree.prune(tip, trunk)
        return logits

    while spans := _next_pass(texts, read):
        if cancel.is_set():
            raise Cancelled
        yield grow(spans), torch.tensor([token for index, span in spans.items() for token in texts[index][span]])


def _next_pass(texts: Sequence[list[int]], read: Sequence[int]) -> dict[int, slice]:
    """By text, the tokens to read next. Only the last of them can be left unfinished."""
    spans, room = {}, _PASS_TOKENS
    for index, (text, done) in enumerate(zip(texts, read, strict=True)):
        if size := min(room, len(text) - done):
            spans[index] = slice(done, done + size)
            room -= size
    return spans
