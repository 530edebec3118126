"""FairyTailor's six measures, and its ranking at each sentence end."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from statistics import fmean
from typing import TYPE_CHECKING

from story.errors import ModelError
from story.story import SOMBRE, Story
from story.text import sentences, words
from tools.asking import clipped
from tools.bench import Bench
from tools.borrowing.shelf import common_words
from tools.continuation import gains
from tools.fiction.briefing import for_a_child
from tools.language.lexicon import gist
from tools.ranking import Measure, better_half
from tools.suggesting.spot import Spot

if TYPE_CHECKING:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

Sentences = tuple[str, ...]

_BRIGHT = ("cheer", "funny", "light-hearted", "warm", "happy", "hopeful", "uplifting", "positive", "optimis")
_DARK = (SOMBRE, "spooky")
_READ_CHARACTERS = 80
_STORY_SENTENCES = 40
_SENTENCES_A_TOPIC = 3


async def best_of(
    bench: Bench, spot: Spot, samples: Sequence[str], candidates: Sequence[Sentences], wanted: int
) -> list[Sentences]:
    """The best first. At each sentence end the better half stays, by what each has said up to there."""
    left = list(candidates)
    common = common_words(bench)
    primed: dict[str, float] = {}
    for end in range(1, max(map(len, left), default=0) + 1):
        said = {one: one[:end] for one in left}
        primed |= await _tale_likeness(
            bench, samples, [text for own in said.values() for text in own if text not in primed]
        )
        measures = _measures(spot, said, common, primed)
        left = better_half(left, measures, wanted)
    return left[:wanted]


def _measures(
    spot: Spot, said: dict[Sentences, Sentences], common: frozenset[str], primed: dict[str, float]
) -> list[Measure[Sentences]]:
    told = sentences(spot.so_far[-5000:])[-_STORY_SENTENCES:]
    first = next(iter(sentences(spot.beginning)), spot.story.title)
    near = closeness(first, told, [text for own in said.values() for text in own])
    return [
        Measure(lambda one: readability(said[one])),
        Measure(lambda one: positivity(said[one]) if wants_cheer(spot.story) else 0),
        Measure(lambda one: diversity(said[one])),
        Measure(lambda one: len(common.intersection(_meaningful(said[one])))),
        Measure(lambda one: sum(near[text] for text in said[one])),
        Measure(lambda one: fmean(primed.get(text, 0) for text in said[one])),
    ]


def readability(texts: Sentences) -> float:
    found = words(" ".join(texts))
    return 0.5 * fmean(map(len, found)) + len(found) / len(texts)


def wants_cheer(story: Story) -> bool:
    tone = story.brief.tone
    return tone not in _DARK and (for_a_child(story) or any(word in tone for word in _BRIGHT))


def positivity(texts: Sentences) -> float:
    return float(_vader().polarity_scores(" ".join(texts))["compound"])


@cache
def _vader() -> "SentimentIntensityAnalyzer":
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer  # Imported late: few briefs need it.

    return SentimentIntensityAnalyzer()


def diversity(texts: Sentences) -> float:
    found = _meaningful(texts)
    return len(set(found)) / max(len(found), 1)


def _meaningful(texts: Sentences) -> list[str]:
    return [word for word in words(" ".join(texts).lower()) if gist(word)]


def closeness(first: str, story: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    """Each text's cosine with the story's first sentence, by latent semantic analysis of all the sentences."""
    import numpy as np  # Imported late: it is slow to load.

    rows = [gist(text) for text in (first, *story, *texts)]
    terms = sorted(set().union(*rows))
    if not rows[0]:
        return dict.fromkeys(texts, 0)
    counts = np.array([[term in row for term in terms] for row in rows], dtype=float)
    weighted = counts * (np.log(len(rows) / counts.sum(0)) + 1)
    left, weights, _ = np.linalg.svd(weighted, full_matrices=False)
    vectors = (left * weights)[:, : max(2, len(rows) // _SENTENCES_A_TOPIC)]
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return dict(zip(texts, (vectors[len(rows) - len(texts) :] @ vectors[0]).round(6).tolist(), strict=True))


async def _tale_likeness(bench: Bench, samples: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    """As in the paper, how far the tuned writer's predictions are from the plain one's, along each sentence.

    Without a voice, how much likelier the sentence is once the writer has read the shelf's.
    """
    writer, tuned = (await bench.roles()).writer, None
    with suppress(ModelError):  # Whoever asks for the voice is told why it cannot be had.
        tuned = await bench.tuned("own_voice")
    if tuned and texts:
        readings = await tuned.diverge([("", clipped(text.strip(), _READ_CHARACTERS)) for text in texts])
        bench.meter.count(readings)
        return {text: fmean(one.by_token or [0]) for text, one in zip(texts, readings, strict=True)}
    if not (samples and texts and writer.abilities.reading):
        return {}
    seams = [(" ".join(samples), clipped(text.strip(), _READ_CHARACTERS)) for text in texts]
    return dict(zip(texts, await gains(bench, writer, seams), strict=True))
