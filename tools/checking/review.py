"""The check that every new passage goes through."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from story.photo import Photo
from story.story import Brief, Check
from story.text import sentences, words
from tools.bench import Bench
from tools.checking.contradictions import contradictions, facts_on
from tools.checking.inventions import Fault, Given, inventions, unknown_person
from tools.checking.repair import mended
from tools.checking.wording import find, unwanted, wording
from tools.language.lexicon import singular
from tools.language.things import Thing, heads, things
from tools.writing.voice import corrected

SEEN = 0.5
"""The least probability of "yes" at which a thing counts as being in the photo."""


@dataclass(frozen=True)
class Draft:
    photo: Photo
    text: str
    brief: Brief
    settled: str = ""
    """Text before it, which is not in question."""
    old: frozenset[str] = frozenset()
    """Sentences that were there before. They were checked then, or are the user's."""


@dataclass(frozen=True)
class Reviewed:
    kept: tuple[str, ...]
    """For each sentence of the draft, what can stay of it."""
    checks: tuple[Check, ...]
    on_users_word: bool
    """It mentions something that the user said is in the photo."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.kept))


async def review(bench: Bench, drafts: Sequence[Draft]) -> list[Reviewed]:
    """Asks each photo about the things that its draft claims, and takes out what does not hold."""
    drafts = [replace(draft, text=corrected(bench.story, draft.photo.id, draft.text)) for draft in drafts]
    given = [Given.of(bench.story.but(brief=draft.brief), draft.photo) for draft in drafts]
    claims = [
        [[] if s in d.old else _claims(s, known) for s in sentences(d.text)]
        for d, known in zip(drafts, given, strict=True)
    ]
    asked = [(d.photo, thing) for d, found in zip(drafts, claims, strict=True) for row in found for thing in row]
    answers = iter(await bench.sees(asked))
    return [
        _reviewed(bench, draft, known, [[(thing, next(answers)) for thing in row] for row in found])
        for draft, known, found in zip(drafts, given, claims, strict=True)
    ]


def _claims(sentence: str, given: Given) -> list[Thing]:
    """The user's word outranks the model's eyes, so what they said was there is not asked about."""
    said = {singular(word) for word in words(given.about_photo)}
    return [
        thing
        for thing in things(sentence)
        if thing.head not in said and (thing.head not in given.companions) and not _is_setting(thing, given)
    ]


def _is_setting(thing: Thing, given: Given) -> bool:
    return thing.phrase in {"town", "city"} and bool(given.town)


def _reviewed(bench: Bench, draft: Draft, given: Given, answers: Sequence[Sequence[tuple[Thing, float]]]) -> Reviewed:
    avoid = unwanted(bench.story.but(brief=draft.brief), draft.photo)
    parts = sentences(draft.text)
    faults: list[list[Fault]] = []
    for index, (sentence, seen) in enumerate(zip(parts, answers, strict=True)):
        found = list(wording(sentence, [*sentences(draft.settled), *parts[:index]], avoid))
        found += contradictions(sentence, facts_on(bench.story, draft.photo))
        if draft.brief.mode == "memoir":
            found += inventions(sentence, given)
            found += unknown_person(sentence, " ".join([draft.settled, *parts[:index]]), given)
            found += [Fault(thing.start, _seen(thing, yes)) for thing, yes in seen if yes < SEEN]
        # Twin Falls has no twin in it, and Winter Park no winter.
        names = [place.span() for place in re.finditer(re.escape(given.town), sentence)]
        found = [
            fault
            for fault in found
            if not any(start <= fault.start < end for start, end in names) or fault.check.kind == "wording"
        ]
        faults.append([] if sentence in draft.old else found)
    kept = mended(parts, [min((fault.start for fault in found), default=None) for found in faults])
    checks = [
        fault.check.but(sentence=sentence) for sentence, found in zip(parts, faults, strict=True) for fault in found
    ]
    for text, seen in zip(kept, answers, strict=True):
        checks += [_seen(thing, yes) for thing, yes in seen if yes >= SEEN and find(text, thing.head) is not None]
    told = any(find(given.about_photo, head) is not None for head in heads(" ".join(kept)))
    return Reviewed(tuple(kept), tuple(dict.fromkeys(checks)), told)


def _seen(thing: Thing, yes: float) -> Check:
    return Check(claim=thing.phrase, passed=yes >= SEEN, confidence=round(yes, 4))
