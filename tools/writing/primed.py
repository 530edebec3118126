"""How a small writer is asked: started off, and watched."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from backends.base import Model, Request
from story.story import Story
from story.text import is_whole, mentions, word_count
from tools.asking import ask, clipped
from tools.bench import Bench
from tools.checking.rules import Rules
from tools.checking.wording import unwanted
from tools.language.kin import FIGURES
from tools.language.things import heads, things
from tools.notes import richest, subject_of, with_articles
from tools.writing.beats import has_moved, subject
from tools.writing.leads import SIGHTINGS, reactions
from tools.writing.occasion import background
from tools.writing.requests import Attempt, photo_facts, wanted_notes, wishes
from tools.writing.watching import Watch
from tools.writing.work import Work

_SMALL_BRIEF = 600
"""Characters. A small model loses the notes behind more."""
_SMALL_NOTES = 48
"""Words. With more, a small model copies them out."""
_NEVER = (*'image photo picture foreground background notes : " ; ('.split(), "\n")
"""Kept from being drawn at all, which an endpoint can do too."""
_SPARE_TOKENS = 60
_REACTION_WORDS = 15
_REST_OF_SENTENCE = 8
_SHOWN_WORDS = 26
"""A passage has shown too little before these for the narrator to make anything of it."""
_NEARBY = 9
"""Passages on either side whose phrases a reader still remembers."""


@dataclass
class _Race:
    """Once enough candidates for a passage are done, the rest stop. They are those that keep being sent back."""

    places: int

    def entry(self, request: Request) -> Callable[[str], bool]:
        def enough(reply: str) -> bool:
            if self.places and request.enough and request.enough(reply):
                self.places -= 1
                return True
            return not self.places

        return enough


def primed_attempts(bench: Bench, writer: Model, works: Sequence[Work], each: int, anchored: bool) -> list[Attempt]:
    """`anchored` starts a passage with the photo's subject, for when free openings have all strayed."""
    written = {passage.photos[0]: passage.text for passage in bench.story.passages}
    live: dict[str, Watch] = {}
    order = [photo.id for photo in bench.story.photos]

    def nearby(photo_id: str) -> list[str]:
        places = [order.index(photo_id) + side * gap for gap in range(1, _NEARBY + 1) for side in (-1, 1)]
        return [order[place] for place in places if 0 <= place < len(order)]

    def others(ids: Sequence[str]) -> list[str]:
        return [live[id_].text if id_ in live else written.get(id_, "") for id_ in ids]

    found = []
    shift, runs = bench.seed(), bench.store.shelves.runs()
    races = {id(work): _Race(3 if work.manner else 2) for work in works}
    for row, (work, _) in enumerate(product(works, range(each))):
        photo, notes = work.beat.photo, _small_notes(bench.story.but(brief=work.brief), work)
        request = _primed(bench, writer, work, notes, anchored)
        if "check" not in bench.without:
            rules = Rules(bench.story, photo, work.brief)
            known = f"{rules.given.seen} {notes} {work.lead}"
            models = " ".join([*(reply for _, reply in request.examples), *work.style])
            main = [] if work.given else subject_of(notes)
            watch = Watch(rules, request.primer, known, main, partial(others, nearby(photo.id)), models)
            watch.runs = runs
            if work.brief.mode == "memoir" and not work.lead:
                leads = reactions(work.brief)
                near = [written.get(id_, "") for id_ in nearby(photo.id)]
                leads = [lead for lead in leads if not any(lead in text for text in near)] or leads
                watch.reaction = leads[(shift + row) % len(leads)]
                turn = (shift + row) % len(SIGHTINGS)
                watch.verbs = [*SIGHTINGS[turn:], *SIGHTINGS[:turn]]
                watch.react_at = range(max(_goal(work) - _REACTION_WORDS, _SHOWN_WORDS), _goal(work))
            live.setdefault(photo.id, watch)
            request = replace(request, watch=watch, spare_tokens=_SPARE_TOKENS)
        request = replace(request, enough=races[id(work)].entry(request))
        found.append(Attempt(work, request, work.text))
    return found


def _goal(work: Work) -> int:
    """Words after which it finishes its sentence and stops."""
    return max((4 * work.length.least + work.length.aim) // 5, work.length.aim - _REST_OF_SENTENCE)


def _primed(bench: Bench, writer: Model, work: Work, notes: str, anchored: bool) -> Request:
    story = bench.story.but(brief=work.brief)
    primer = f"{work.text} {work.lead if work.text == work.given else ''}".strip() or work.beat.opening
    if (
        anchored
        and not work.text
        and (found := re.match(r"A(?:n|nother)? [\w ,'-]+?(?= (?:is|are|has|\w+s) \w|\.)", notes))
    ):
        who = "" if primer != work.beat.link else f" {subject(work.brief, by_name=False)}"
        primer = f"{primer}{who} saw a{found[0][1:]}"
    goal = _goal(work)

    def enough(reply: str) -> bool:
        return is_whole(reply) and word_count(primer + reply) >= goal

    banned = [*_NEVER, *unwanted(story, work.beat.photo)]
    if story.brief.mode == "memoir":
        banned += [claim for claim in work.wrong() if " " not in claim]
    tokens = round(max(goal + 28 - word_count(primer), 30) * 1.25)
    how = Request(
        primer=primer,
        max_tokens=tokens,
        min_tokens=tokens,
        # A cooler writer makes more sense. A rewrite, a tone or a tale needs more choice.
        temperature=0.6 if work.revision or story.brief.tone or story.brief.mode == "fiction" else 0.3,
        seed=bench.seed(),
        # Barred from finishing a word of several tokens, the model would spell a non-word instead.
        banned=tuple(word for word in banned if not word.isalpha() or writer.count_tokens(f" {word}") == 1),
        enough=enough,
    )
    told = wishes(story, _SMALL_BRIEF) | {"style": work.style}
    if story.brief.mode == "memoir":
        # What happened, it would put in every passage.
        told["about"] = clipped(background(story.brief), _SMALL_BRIEF)
    return ask(writer, "passage_primed", how, notes=notes.replace("Further off,", "Behind it,"), **told)


def _small_notes(story: Story, work: Work) -> str:
    """The subject, what the user said, and what sets the photo apart from its neighbours and is not used yet."""
    photo = work.beat.photo
    index = story.photos.index(photo)
    nearby = [story.captions.get(other.id) for other in story.photos[max(0, index - 3) : index + 3] if other != photo]
    stale = heads(" ".join([work.text, *(caption.text for caption in nearby if caption)]))
    caption = wanted_notes(story, photo, story.captions[photo.id].text)
    first = [*caption[:1], *photo_facts(story, photo)]
    notes = " ".join(richest([*wanted_notes(story, photo, work.fresh_notes), *caption[1:]], first, stale, _SMALL_NOTES))
    for earlier in story.photos[max(0, index - _NEARBY) : index]:
        if earlier.id in story.captions:
            notes = _after(notes, story.captions[earlier.id].text, has_moved(earlier, photo))
    return notes


def _after(notes: str, earlier: str, elsewhere: bool) -> str:
    """A subject that an earlier photo had loses its adjective. If it cannot have come along, it is "another"."""
    own, other = (next(iter(things(text)), None) for text in (notes, earlier))
    if not (own and other) or own.head != other.head or own.head in FIGURES:
        return notes
    lead = re.fullmatch(r"An? (?:(\w+) )?", notes[: own.start])
    if lead and lead[1] and mentions(earlier[: other.start], lead[1]):
        notes = with_articles(re.sub(rf"\b{lead[1]},? (?:and )?(?=\w)", "", notes))
    return re.sub(r"^An? ", "Another ", notes) if elsewhere else notes
