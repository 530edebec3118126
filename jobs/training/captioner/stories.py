"""VIVID's noisy stories: a vivid rewrite of a description, whose adjectives are then turned to their opposites."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from random import Random

from backends.base import Model, Request
from jobs.training.captioner.data import Described
from jobs.training.job import Job
from store.atomic import replacing
from story.base import Frozen
from story.events import Progress
from story.text import as_sentence, edit_ratio, is_whole, sentences, word_count, words
from tools.asking import ask
from tools.language.lexicon import gist, lemmas
from tools.language.swapping import with_article
from tools.language.tagging import Token, tagged
from tools.language.things import COLOURS

_BATCH = 32
_TRIES = 4
_CHANGED = 0.5
"""The least edit ratio of a rewrite."""
_KEPT = 0.4
"""The least share of the description's gist that it keeps."""


class Noisy(Frozen):
    source: str
    """The description that it was made from."""
    vivid: str
    text: str


@dataclass(frozen=True)
class Case:
    photo: Described
    story: Noisy


class _Saved(Frozen):
    stories: dict[str, Noisy | None]
    opposites: dict[str, str]
    """Empty where the writer gave none."""


async def noisy_stories(job: Job, writer: Model, photos: Sequence[Described]) -> list[Case]:
    """One for each photo, saved as they come. A photo for which every try fails is named and left out."""
    file = job.work / "stories.json"
    saved = _Saved(stories={}, opposites={})
    with suppress(OSError, ValueError):
        saved = _Saved.model_validate_json(file.read_bytes())
    keys = {
        photo: sha256(repr((writer.name, job.seed, photo.id, photo.descriptions)).encode()).hexdigest()
        for photo in photos
    }
    waiting = [(photo, 0) for photo in photos if keys[photo] not in saved.stories]
    while waiting:
        job.report(Progress("Writing noisy stories", len(photos) - len(waiting), len(photos)))
        batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
        chances = [Random(f"{keys[photo]} {tries}") for photo, tries in batch]
        sources = [chance.choice(photo.descriptions) for (photo, _), chance in zip(batch, chances, strict=True)]
        rewrites = await _rewrites(writer, sources, chances)
        unknown = {token.lower for text in rewrites for token in _adjectives(text)} - saved.opposites.keys()
        saved.opposites.update(await _opposites(writer, sorted(unknown)))
        for (photo, tries), source, vivid in zip(batch, sources, rewrites, strict=True):
            if (text := turned(vivid, saved.opposites)) != vivid:
                saved.stories[keys[photo]] = Noisy(source=source, vivid=vivid, text=text)
            elif tries + 1 < _TRIES:
                waiting.append((photo, tries + 1))
            else:
                saved.stories[keys[photo]] = None
        with replacing(file) as out:
            out.write(saved.model_dump_json(indent=1).encode())
    for photo in photos:
        if not saved.stories[keys[photo]]:
            job.note(f"{photo.name} is left out: in {_TRIES} tries, the writer made no usable story of it.")
    return [Case(photo, story) for photo in photos if (story := saved.stories[keys[photo]])]


async def _rewrites(writer: Model, sources: Sequence[str], chances: Iterable[Random]) -> list[str]:
    """Empty where it copied its source or strayed from it."""

    def request(source: str, chance: Random) -> Request:
        least = word_count(source) + 6
        how = Request(
            max_tokens=(4 if writer.abilities.strong else 2) * least + 12,
            temperature=0.6,
            seed=chance.getrandbits(31),
            enough=lambda text: is_whole(text) and word_count(text) >= least,
        )
        return ask(writer, "vivid", how, description=as_sentence(source), opening=chance.getrandbits(8))

    requests = [request(source, chance) for source, chance in zip(sources, chances, strict=True)]
    found = []
    for source, asked, reply in zip(sources, requests, await writer.write(requests), strict=True):
        text = " ".join(filter(is_whole, sentences(asked.primer + reply.text)))
        kept = len(gist(source) & gist(text)) >= _KEPT * len(gist(source))
        found.append(text if kept and edit_ratio(source.lower(), text.lower()) >= _CHANGED else "")
    return found


async def _opposites(writer: Model, adjectives: Sequence[str]) -> dict[str, str]:
    how = Request(max_tokens=8, enough=lambda text: re.search(r"\w[^\w-]", text) is not None)
    requests = [ask(writer, "opposite", how, adjective=one, colour=one in COLOURS) for one in adjectives]
    replies = await writer.write(requests) if requests else []
    said = (" ".join(words(reply.text.lower().strip().partition("\n")[0])) for reply in replies)
    return {old: new if new != old and "ADJ" in lemmas(new) else "" for old, new in zip(adjectives, said, strict=True)}


def _adjectives(text: str) -> list[Token]:
    return [token for token in tagged(text) if token.tag == "JJ" and token.text.islower()]


def turned(text: str, opposites: dict[str, str]) -> str:
    """With each adjective's opposite in its place, and "a" or "an" to suit."""
    for token in reversed(_adjectives(text)):
        if new := opposites.get(token.lower):
            before = text[: token.start]
            if article := re.search(r"\b([Aa])n? $", before):
                before, new = before[: article.end(1)], with_article(new)[1:]
            text = before + new + text[token.end :]
    return text
