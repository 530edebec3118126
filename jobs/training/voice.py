"""An adapter that gives the local writer the voice of a shelf."""

import asyncio
from collections.abc import Sequence
from functools import cache
from math import ceil, exp

from backends.local.checkpoint import Checkpoint
from backends.local.model import LocalModel
from backends.models import Models
from jobs.training.books import Book
from jobs.training.comparison import Comparison, Figure
from jobs.training.job import Job
from jobs.training.loop import Plan, fit
from jobs.training.top_layers import Example, TopLayers
from jobs.training.voice_texts import Texts, texts_of
from story.errors import ModelError
from story.events import Progress
from story.text import counted

_LAYERS = 8
_RANK = 16
_RATE = 3e-3
_BATCH = 2
_CPU_STEPS = 75
_GPU_STEPS = 2000
_MOST_EPOCHS = 2
"""Unless more steps are asked for. Beyond that, a short text is learnt by heart."""
_READ_AT_ONCE = 6


def train(job: Job, books: Sequence[Book]) -> Comparison:
    texts = texts_of(books, job.seed)
    writer = _writer(job)
    most = _CPU_STEPS if writer.checkpoint.device.type == "cpu" else _GPU_STEPS
    steps = job.steps or min(most, ceil(_MOST_EPOCHS * len(texts.taught) / _BATCH))
    _tune(job, writer.checkpoint, texts.taught, steps)
    return asyncio.run(_compare(job, writer, texts, steps))


def _writer(job: Job) -> LocalModel:
    remote = job.settings.writer and job.settings.writer.url
    writer = None if remote else asyncio.run(Models(job.settings, job.home).writer(job.report))
    if not isinstance(writer, LocalModel):
        raise ModelError(
            "A voice is trained for a writer on this computer, and yours is at an endpoint. That one can still follow "
            'a shelf: add your writing with "talewright library add PATH --genre mine", and say "write like my shelf".'
        )
    return writer


def _tune(job: Job, checkpoint: Checkpoint, passages: list[str], steps: int) -> None:
    job.report(Progress("Preparing the adapter"))
    top = TopLayers(checkpoint, _LAYERS, _RANK, job.seed)

    def example(passage: str) -> Example:
        return top.examples([(checkpoint.opening, checkpoint.plain_tokens(passage))])[0]

    read = cache(example) if steps * _BATCH > len(passages) else example
    plan, data = Plan(steps, _BATCH, _RATE, "the voice"), [checkpoint.name, passages]
    fit(job, top, passages, lambda batch: top.loss([read(passage) for passage in batch]), plan, data)
    top.save(job.out)


async def _compare(job: Job, plain: LocalModel, texts: Texts, steps: int) -> Comparison:
    """Through the engine that writes, with the adapter as it was saved."""
    tuned = await plain.tuned(job.out)
    before: list[tuple[float, ...]] = []
    after: list[tuple[float, ...]] = []
    for at in job.timed("Comparing the writers", range(0, len(texts.apart), _READ_AT_ONCE)):
        pairs = [("", passage) for passage in texts.apart[at : at + _READ_AT_ONCE]]
        before += [reply.by_token for reply in await plain.read(pairs)]
        after += [reply.by_token for reply in await tuned.read(pairs)]
    nats = Figure.mean(
        [[new - old for old, new in zip(*both, strict=True)] for both in zip(before, after, strict=True)]
    )
    span = nats.interval and (1 - exp(-nats.interval[0]), 1 - exp(-nats.interval[1]))
    used, total = min(steps * _BATCH, len(texts.taught)), len(texts.taught)
    more = f" --steps {ceil(total / _BATCH)} reads them all." if used < total else ""
    return Comparison(
        trained="the tuned writer",
        default="the plain writer",
        kept_apart=f"{counted(len(before), 'passage')} ({sum(map(len, before)):,} tokens) from {texts.source}",
        rows={"plain writer": _perplexity(before), "tuned writer": _perplexity(after)},
        measure="perplexity (the share by which it fell)",
        gain=Figure(1 - exp(-nats.value), span, ".1%"),
        notes=(
            f"{plain.name} was trained for {counted(steps, 'step')}, on {used:,} of {total:,} passages.{more}",
            'Lower perplexity is better. While it is switched on, say "write it in my voice" to use it.',
        ),
    )


def _perplexity(scores: Sequence[Sequence[float]]) -> dict[str, Figure]:
    return {"perplexity": Figure(exp(-sum(map(sum, scores)) / sum(map(len, scores))), form=".1f")}
