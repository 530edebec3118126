"""Writing, checking and choosing the suggestions for one spot."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from backends.base import Model
from story.declining import declines
from story.text import words
from tools.bench import Bench
from tools.borrowing.shelf import primer
from tools.checking.copying import uncopied
from tools.checking.wording import overlap
from tools.fiction.replies import declined
from tools.fiction.work import in_voice, tail
from tools.looking import describe
from tools.suggesting.measures import Sentences, best_of
from tools.suggesting.prompting import attempts
from tools.suggesting.rules import true_to_photo
from tools.suggesting.seam import Piece
from tools.suggesting.spot import Spot
from tools.suitability.judged import suitable
from tools.writing.requests import is_primed, notes_on
from tools.writing.voice import corrected, voiced

OFFERED = 3
RANKED = 10
_FINISHED = 7
"""Of those, after which the rest keep to their first sentence."""
_ROUNDS = 3
_ALIKE = 0.55
"""The share of its pairs of words that a suggestion may have from another."""
_FEWEST_WORDS = 3


async def suggestions(bench: Bench, spot: Spot, best: bool = False, wanted: int = OFFERED) -> list[str]:
    """Each as it would go in. Fewer than `wanted` only if no more held up in all the rounds."""
    writer = await bench.teller()
    await describe(bench, [spot.photo])
    spot = replace(spot, story=bench.story)
    about = tail(spot.so_far, 30) or notes_on(spot.story, spot.photo) or f"{spot.story.title} {spot.story.fiction.idea}"
    samples = await primer(bench, about) if spot.brief.genre or (best and writer.abilities.reading) else []
    chosen: list[Sentences] = []
    for round_ in range(_ROUNDS):
        missing = wanted - len(chosen)
        if best and not round_:
            count, places = RANKED, _FINISHED
        else:
            # One to spare costs a batch less than waiting for its slowest, or another round.
            count, places = missing + (writer.abilities.batching and wanted > 1) * (1 + round_), missing
        found = await _candidates(bench, writer, spot, samples if spot.brief.genre else [], count, places, best)
        found = _unlike(found, chosen)
        found = await best_of(bench, spot, samples, found, missing) if best else found[:missing]
        chosen += found if spot.is_memoir else await _suitable(bench, found)
        if len(chosen) == wanted:
            break
    return [spot.seam.fitted("".join(one), spot.curly) for one in chosen]


async def _candidates(
    bench: Bench, writer: Model, spot: Spot, samples: Sequence[str], count: int, places: int, full: bool
) -> list[Sentences]:
    asked = attempts(bench, writer, spot, samples, count, places, full)
    replies = await bench.write(writer, [one.request for one in asked], lambda *_: bench.meter.words_appeared())
    if all(declines(reply.text) for reply in replies) and not is_primed(writer):
        raise declined(writer)
    written = [one.pieces(reply.text) for one, reply in zip(asked, replies, strict=True) if not declines(reply.text)]
    written.sort(key=lambda pieces: not (spot.ending or asked[0].is_complete(pieces)))
    found = [[_as_wished(writer, spot, piece) for piece in pieces] for pieces in written]
    checked = await true_to_photo(bench, spot, found) if spot.is_memoir else found
    kept = [_uncopied(bench, spot, pieces) for pieces in checked]
    return [
        own
        for own, pieces in zip(kept, found, strict=True)
        if len(words("".join(own))) >= _FEWEST_WORDS and (len(own) == len(pieces) or not spot.ending)
    ]


def _as_wished(writer: Model, spot: Spot, piece: Piece) -> Piece:
    """With the user's corrections, and in the brief's voice unless the sentence was begun in another."""
    text = piece.begun + corrected(spot.story, spot.photo.id, piece.text)
    told = voiced(text, spot.brief) if spot.is_memoir else in_voice(writer, text, spot.brief)
    return Piece((told if told.startswith(piece.begun) else text)[len(piece.begun) :], piece.begun)


def _uncopied(bench: Bench, spot: Spot, pieces: Sequence[Piece]) -> Sentences:
    texts = [piece.text for piece in pieces]
    kept = uncopied(bench, spot.seam.before, "".join(texts))
    return tuple(text for text, so_far in zip(texts, accumulate(texts), strict=True) if len(so_far) <= len(kept))


def _unlike(candidates: Sequence[Sentences], chosen: Sequence[Sentences]) -> list[Sentences]:
    kept = list(chosen)
    for one in candidates:
        text = "".join(one)
        if all(max(overlap(text, other), overlap(other, text)) < _ALIKE for other in map("".join, kept)):
            kept.append(one)
    return kept[len(chosen) :]


async def _suitable(bench: Bench, candidates: Sequence[Sentences]) -> list[Sentences]:
    """Together they are shorter than a scene, and are judged as one. Only if that fails is each asked about."""
    texts = ["".join(one).strip() for one in candidates]
    if len(texts) > 1 and all(await suitable(bench, [" ".join(texts)])):
        return list(candidates)
    return [one for one, fits in zip(candidates, await suitable(bench, texts), strict=True) if fits]
