"""The continuation score: how surely one text goes on from another."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from math import exp
from statistics import fmean

from backends.base import Model, Reply, Request
from backends.scoring import Scorer
from tools.asking import ask, clipped
from tools.bench import Bench

THRESHOLD = 0.5
"""Even odds, for a trained scorer too. CCI's 0.1 would pass most misplaced paragraphs on this scale."""
_BEFORE_CHARACTERS = 850
_TEXT_CHARACTERS = 150
"""More tells a true continuation no better."""
_SCORER_CHARACTERS = 260
"""A trained scorer has learnt how far to trust the later words."""
SCORER_LEAD = "So it went on for some time, and nothing more was said.\n"
"""Stands before a text that is read alone. With nothing there, a small model finds any start of prose unlikely."""
_MOST_GAIN = 3.0
"""Nats a token, either way, so that one rare name does not decide."""
_SLOPE, _EVEN_GAIN = 4.3, 0.64
"""Fitted on the tuning books, with the small writer: see docs/continuation.md."""


async def continuation_scores(bench: Bench, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each text before and text that may follow it, from 0 to 1. All take one round trip."""
    if bench.settings.scorer:
        return await trained_scores(bench, await bench.scorer(), pairs)
    writer = (await bench.roles()).writer
    score = _by_likelihood if writer.abilities.reading else _by_judge
    return await _once_each(partial(score, bench, writer), [_seam(*pair, _TEXT_CHARACTERS) for pair in pairs])


async def trained_scores(bench: Bench, scorer: Scorer, pairs: Sequence[tuple[str, str]]) -> list[float]:
    async def score(seams: Sequence[tuple[str, str]]) -> list[float]:
        after = await scorer.tuned.read([(f"{before}\n", text) for before, text in seams])
        alone = await scorer.plain.read([(SCORER_LEAD, text) for _, text in seams])
        bench.meter.count([*after, *alone])
        return list(map(scorer.probability, after, alone))

    return await _once_each(score, [scorer_seam(*pair) for pair in pairs])


def scorer_seam(before: str, text: str) -> tuple[str, str]:
    return _seam(before, text, _SCORER_CHARACTERS)


def _seam(before: str, text: str, characters: int) -> tuple[str, str]:
    return clipped(before.strip()[::-1], _BEFORE_CHARACTERS)[::-1], clipped(text.strip(), characters)


async def _once_each(
    score: Callable[[Sequence[tuple[str, str]]], Awaitable[list[float]]], seams: Sequence[tuple[str, str]]
) -> list[float]:
    """A blank text gets 0."""
    asked = [seam for seam in dict.fromkeys(seams) if seam[1]]
    scores = dict(zip(asked, await score(asked) if asked else [], strict=True))
    return [scores.get(seam, 0.0) for seam in seams]


async def gains(bench: Bench, writer: Model, seams: Sequence[tuple[str, str]]) -> list[float]:
    """How much likelier each second text is after its first than alone, in nats a token. The writer needs `reading`."""
    readings = await writer.read([(start, text) for before, text in seams for start in (f"{before}\n", "")])
    bench.meter.count(readings)
    return [_gain(after, alone) for after, alone in zip(readings[::2], readings[1::2], strict=True)]


def _gain(after: Reply, alone: Reply) -> float:
    each = [max(-_MOST_GAIN, min(_MOST_GAIN, a - b)) for a, b in zip(after.by_token, alone.by_token, strict=True)]
    return fmean(each) if each else -_MOST_GAIN


async def _by_likelihood(bench: Bench, writer: Model, seams: Sequence[tuple[str, str]]) -> list[float]:
    return [1 / (1 + exp(_SLOPE * (_EVEN_GAIN - gain))) for gain in await gains(bench, writer, seams)]


async def _by_judge(bench: Bench, writer: Model, seams: Sequence[tuple[str, str]]) -> list[float]:
    how = Request(max_tokens=1)
    return await bench.judge(writer, [ask(writer, "continuation", how, before=b, text=text) for b, text in seams])
