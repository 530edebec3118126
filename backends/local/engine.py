"""Running requests in batches. Everything here blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from threading import Event

import torch
from torch import Tensor

from backends.base import Reply, Request, Verdict
from backends.local.checkpoint import Checkpoint
from backends.local.hardware import release_memory
from backends.local.pen import Pen
from backends.local.prefixes import Prefixes
from backends.local.reading import Switch, read_texts
from backends.local.tree import PASS_TOKENS, Branch, Prefix, Tree, read_prefix
from backends.local.worker import Cancelled

_CPU_BYTES = 500_000_000
"""The most attention states of one batch. A step reads the weights once for all its replies, so large batches pay."""
_GPU_BYTES = 1_000_000_000
_MOST_TOKENS = 8000
"""However little memory a token takes, it attends over the whole batch."""
_JUDGING_TOKENS = 700
"""Questions gain nothing from a larger batch."""


@dataclass
class _Row:
    index: int
    request: Request
    prefix: Prefix | None
    prompt: tuple[int, ...]

    @property
    def tokens_in(self) -> int:
        return len(self.prompt) + (self.prefix.tokens if self.prefix else 0)


class Engine:
    def __init__(self, checkpoint: Checkpoint, identity: str) -> None:
        self._checkpoint = checkpoint
        with torch.inference_mode():
            ids = torch.tensor([checkpoint.tokens(".")[:1]], device=checkpoint.device)
            self._one_token = read_prefix(checkpoint.model, {"input_ids": ids}).states
        budget = _CPU_BYTES if checkpoint.device.type == "cpu" else _GPU_BYTES
        self._compact = self._one_token.to(checkpoint.kept_type)
        self._prefixes = Prefixes(checkpoint, identity, self._compact)
        self._batch_tokens = min(budget // self._compact.nbytes, _MOST_TOKENS)
        self._yes, self._no = (sorted({checkpoint.tokens(form)[0] for form in _forms(word)}) for word in ("yes", "no"))
        self._banned: dict[str, list[list[int]]] = {}

    @torch.inference_mode()
    def write(self, requests: Sequence[Request], on_text: Callable[[int, str], None], cancel: Event) -> list[Reply]:
        replies = []
        for rows, size in self._batches(requests, self._batch_tokens, True, cancel):
            replies += self._decode(self._tree(size), rows, on_text, cancel)
        return replies

    @torch.inference_mode()
    def judge(self, questions: Sequence[Request], cancel: Event) -> list[Verdict]:
        verdicts = []
        for rows, size in self._batches(questions, min(self._batch_tokens, _JUDGING_TOKENS), False, cancel):
            _, logits = self._read(self._tree(size), rows, cancel)
            yes = (logits[:, self._yes].logsumexp(1) - logits[:, self._no].logsumexp(1)).sigmoid()
            verdicts += [Verdict(share, row.tokens_in, 1) for row, share in zip(rows, yes.tolist(), strict=True)]
        return verdicts

    @torch.inference_mode()
    def read(self, pairs: Sequence[tuple[str, str]], cancel: Event, tuned: Switch | None = None) -> list[Reply]:
        return read_texts(self._checkpoint, self._tree, pairs, cancel, tuned)

    def _tree(self, size: int) -> Tree:
        """Compact states must be widened at every step, so only a tree that needs them has them."""
        roomy = size * self._one_token.nbytes <= self._batch_tokens * self._compact.nbytes // 2
        return Tree(self._checkpoint.model, self._one_token if roomy else self._compact, size)

    def _batches(
        self, requests: Sequence[Request], limit: int, writing: bool, cancel: Event
    ) -> Iterator[tuple[list[_Row], int]]:
        """Runs of requests, each with the tokens that its tree must hold. One request alone may pass the limit."""
        rows: list[_Row] = []
        size = 0
        for index, request in enumerate(requests):
            if cancel.is_set():
                raise Cancelled
            shared, own = self._checkpoint.split(request)
            prefix = self._prefixes.of_picture(request.picture) if request.picture else None
            if shared:
                prefix = self._prefixes.of_text(tuple(shared))
            row = _Row(index, request, prefix, tuple(own))
            reply = request.max_tokens if writing else 0
            if rows and size + _added(row, rows) + reply > limit:
                yield rows, size
                rows, size = [], 0
            size += _added(row, rows) + reply
            rows.append(row)
        if rows:
            yield rows, size

    def _read(self, tree: Tree, rows: Sequence[_Row], cancel: Event) -> tuple[list[Branch], Tensor]:
        """Reads the prompts, and what they have in common only once."""
        prefixes = {id(row.prefix): row.prefix for row in rows}
        planted = {key: tree.plant(prefix) if prefix else tree.root for key, prefix in prefixes.items()}
        tips = [planted[id(row.prefix)] for row in rows]
        read = [0] * len(rows)
        logits: dict[int, Tensor] = {}
        while waiting := [index for index in range(len(rows)) if index not in logits]:
            if cancel.is_set():
                raise Cancelled
            groups: dict[tuple[int, int], list[int]] = {}
            for index in waiting:
                groups.setdefault((id(tips[index]), rows[index].prompt[read[index]]), []).append(index)
            runs: list[tuple[Branch, Sequence[int]]] = []
            room = PASS_TOKENS
            for group in groups.values():
                if room:
                    run = _common([rows[index].prompt[read[index] :] for index in group])[:room]
                    runs.append((tips[group[0]], run))
                    room -= len(run)
            grown, following = tree.grow(runs)
            for group, (_, tokens), tip, scores in zip(groups.values(), runs, grown, following, strict=False):
                for index in group:
                    tips[index] = tip
                    read[index] += len(tokens)
                    if read[index] == len(rows[index].prompt):
                        logits[index] = scores
        return tips, torch.stack([logits[index] for index in range(len(rows))])

    def _decode(
        self, tree: Tree, rows: Sequence[_Row], on_text: Callable[[int, str], None], cancel: Event
    ) -> list[Reply]:
        tips, logits = self._read(tree, rows, cancel)
        release_memory()  # The prompts' activations, before the replies fill the tree.
        pens = [Pen(self._checkpoint, row.request, self._runs(row.request.banned), tree) for row in rows]
        live = list(zip(rows, pens, strict=True))
        while not cancel.is_set():
            going, runs = [], []
            for (row, pen), tip, scores in zip(live, tips, logits.log_softmax(1), strict=True):
                before = pen.text
                if run := pen.advance(tip, scores):
                    going.append((row, pen))
                    runs.append(run)
                else:
                    pen.release()
                if pen.text != before:
                    on_text(row.index, pen.text)
            if not (live := going):
                return [pen.reply(row.tokens_in) for row, pen in zip(rows, pens, strict=True)]
            tips, logits = tree.grow(runs)
        raise Cancelled

    def _runs(self, banned: Sequence[str]) -> list[list[int]]:
        for word in banned:
            if word not in self._banned:
                self._banned[word] = [self._checkpoint.tokens(form) for form in _forms(word)]
        return [run for word in banned if word for run in self._banned[word] if run]


def _forms(word: str) -> set[str]:
    return {gap + form for form in (word, word[:1].upper() + word[1:]) for gap in ("", " ")}


def _common(runs: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """What all of them start with."""
    first, last = min(runs), max(runs)
    return first[: next((index for index, token in enumerate(first) if token != last[index]), None)]


def _added(row: _Row, rows: Sequence[_Row]) -> int:
    """The tokens that the row's prompt adds to a tree that holds `rows`."""
    shared = [len(_common([row.prompt, other.prompt])) for other in rows if other.prefix is row.prefix]
    return len(row.prompt) - max(shared) if shared else row.tokens_in
