"""BLEU, ROUGE-L and CIDEr-D as the COCO caption evaluation defines them, times 100 as in VIVID's table 2."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import exp, hypot, log
from statistics import fmean

from rapidfuzz.distance import LCSseq
from sacrebleu.metrics.bleu import BLEU

from story.text import words

_ORDERS = (1, 2, 3, 4)
_RECALL_WEIGHT = 1.2**2
_LENGTH_SPREAD = 6

_Words = tuple[str, ...]


@dataclass(frozen=True)
class Scores:
    bleu_1: float
    bleu_4: float
    rouge_l: float
    cider_by_photo: tuple[float, ...]

    @property
    def cider(self) -> float:
        return fmean(self.cider_by_photo)


def scores(captions: Sequence[str], references: Sequence[Sequence[str]]) -> Scores:
    """Case and punctuation do not count."""
    said = [_words(caption) for caption in captions]
    wanted = [[_words(one) for one in own] for own in references]
    rouge = fmean(map(_rouge_l, said, wanted))
    return Scores(_bleu(said, wanted, 1), _bleu(said, wanted, 4), 100 * rouge, tuple(_cider(said, wanted)))


def _words(text: str) -> _Words:
    return tuple(words(text.lower()))


def _bleu(said: Sequence[_Words], wanted: Sequence[Sequence[_Words]], order: int) -> float:
    streams = list(zip_longest(*([" ".join(one) for one in own] for own in wanted)))
    metric = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order)
    return float(metric.corpus_score([" ".join(one) for one in said], streams).score)


def _rouge_l(said: _Words, wanted: Sequence[_Words]) -> float:
    common = [LCSseq.similarity(said, one) for one in wanted]
    if not any(common):
        return 0
    precision = max(common) / len(said)
    recall = max(length / len(one) for length, one in zip(common, wanted, strict=True))
    return (1 + _RECALL_WEIGHT) * precision * recall / (recall + _RECALL_WEIGHT * precision)


def _cider(said: Sequence[_Words], wanted: Sequence[Sequence[_Words]]) -> list[float]:
    """A run of words counts for less, the more photos have it in their references."""
    photos = Counter(run for own in wanted for run in {run for one in own for n in _ORDERS for run in _runs(one, n)})

    def weights(text: _Words, order: int) -> dict[_Words, float]:
        return {run: count * log(len(wanted) / max(1, photos[run])) for run, count in _runs(text, order).items()}

    def likeness(text: _Words, reference: _Words, order: int) -> float:
        ours, theirs = weights(text, order), weights(reference, order)
        shared = sum(min(ours.get(run, 0), weight) * weight for run, weight in theirs.items())
        penalty = exp(-((len(text) - len(reference)) ** 2) / (2 * _LENGTH_SPREAD**2))
        return shared and penalty * shared / (hypot(*ours.values()) * hypot(*theirs.values()))

    return [
        1000 * fmean(likeness(text, one, order) for one in own for order in _ORDERS)
        for text, own in zip(said, wanted, strict=True)
    ]


def _runs(text: _Words, order: int) -> Counter[_Words]:
    return Counter(text[start : start + order] for start in range(len(text) - order + 1))
