"""What the writer is asked, by what it can do."""

import re
from dataclasses import dataclass

from backends.base import Model, Request
from story.photo import Photo
from story.story import Story
from story.text import is_whole, sentences, word_count
from tools.asking import ask, clipped
from tools.bench import Bench
from tools.checking.wording import find, unwanted
from tools.language.things import heads
from tools.notes import note_before, richest
from tools.writing.work import Work

_SMALL_BRIEF = 600
"""Characters. A small model loses the notes behind more."""
_SMALL_NOTES = 42
"""Words. With more, a small model copies them out."""
# Kept from being drawn at all: each would cost its whole sentence in the check, or is a small model's tic.
_NEVER = (
    *"image photo picture foreground background notes testament tapestry symbol hustle connection".split(),
    *"beacon :".split(),
    "\n",
)
_NOT_IN_MEMOIR = 'reminded reminding reminder childhood memories countless spent shared always nostalgia "'.split()
_HABITS = (
    "ourselves stumbled couldn lingered caught sense swaying strolled seemed quaint vibrant serene contrast stories"
    " beauty footsteps peaceful weathered struck sat"
).split()
"""Passages written side by side all reach for these. Each may use its own few, so no two neighbours share one."""


@dataclass(frozen=True)
class Attempt:
    work: Work
    request: Request
    kept: str
    """Checked text that the reply goes on from."""

    def text(self, reply: str) -> str:
        """All that is new: the reply, and any opening that it was primed with."""
        new = self.request.primer[len(self.kept.strip()) :] + reply
        return re.sub(r"^\s*(?:Paragraph|Passage):", "", " ".join(new.split())).strip()


def is_primed(writer: Model) -> bool:
    return writer.abilities.priming and not writer.abilities.strong


def wishes(story: Story, limit: int = 8000) -> dict[str, object]:
    """The variables of the `_wishes` template."""
    facts = " ".join(fact.text for fact in story.facts if fact.text and not fact.photos)
    brief = story.brief.but(wish=clipped(story.brief.wish, limit))
    # The latest facts matter most.
    facts = facts[-limit:]
    return {"brief": brief, "about": clipped(story.brief.about, limit), "facts": facts}


def attempt(bench: Bench, writer: Model, work: Work, anchored: bool = False) -> Attempt:
    """`anchored` starts the passage with the photo's subject, for when free openings have all strayed."""
    return _primed(bench, writer, work, anchored) if is_primed(writer) else _instructed(bench, writer, work)


def _primed(bench: Bench, writer: Model, work: Work, anchored: bool) -> Attempt:
    story = bench.story.but(brief=work.brief)
    notes = _small_notes(story, work)
    primer = f"{work.text} {work.lead if work.text == work.given else ''}".strip() or work.beat.opening
    if anchored and not work.text and (subject := re.match(r"An? [\w ,'-]+?(?= (?:is|are|has|\w+s) \w|\.)", notes)):
        primer = f"{primer} saw a{subject[0][1:]}"
    goal = (work.length.least + work.length.aim) // 2

    def enough(reply: str) -> bool:
        return is_whole(reply) and word_count(primer + reply) >= goal

    place = story.photos.index(work.beat.photo)
    banned = [
        *_NEVER,
        *unwanted(story, work.beat.photo),
        *(word for index, word in enumerate(_HABITS) if (index - place) % 5),
    ]
    if story.brief.mode == "memoir":
        banned += [*_NOT_IN_MEMOIR, *(claim for claim in work.wrong() if " " not in claim)]
    tokens = round(max(goal + 20 - word_count(primer), 30) * 1.25)
    how = Request(
        primer=primer,
        max_tokens=tokens,
        min_tokens=tokens,
        temperature=0.7,
        seed=bench.seed(),
        # Barred from finishing a word of several tokens, the model would spell a non-word instead.
        banned=tuple(word for word in banned if word.isspace() or writer.count_tokens(f" {word}") == 1),
        enough=enough,
    )
    return Attempt(work, ask(writer, "passage_primed", how, notes=notes, **wishes(story, _SMALL_BRIEF)), work.text)


def _small_notes(story: Story, work: Work) -> str:
    """The subject, what the user said, and what sets the photo apart from its neighbours and is not used yet."""
    photo = work.beat.photo
    index = story.photos.index(photo)
    nearby = [story.captions.get(other.id) for other in story.photos[max(0, index - 3) : index + 3] if other != photo]
    stale = heads(" ".join([work.text, *(caption.text for caption in nearby if caption)]))
    caption = _wanted(story, photo, story.captions[photo.id].text)
    first = [*caption[:1], *_photo_facts(story, photo)]
    return " ".join(richest([*_wanted(story, photo, work.fresh_notes), *caption[1:]], first, stale, _SMALL_NOTES))


def _instructed(bench: Bench, writer: Model, work: Work) -> Attempt:
    story, photo = bench.story.but(brief=work.brief), work.beat.photo
    index = story.photos.index(photo)
    before = story.captions.get(story.photos[index - 1].id) if index else None
    request = ask(
        writer,
        "passage",
        Request(max_tokens=work.length.most * 2 + 40, temperature=0.7, seed=bench.seed()),
        before=" ".join(sentences(before.text)[:1]) if before else "",
        moment=work.beat.moment,
        notes=notes_on(story, photo),
        draft="" if work.given else work.text,
        kept=work.text if work.given else "",
        lead=work.lead,
        wrong=", ".join(work.wrong()),
        words=max(work.length.aim - work.words, 10) if work.given else work.length.aim,
        opening=work.beat.opening,
        **wishes(story),
    )
    return Attempt(work, request, work.text if work.given else "")


def notes_on(story: Story, photo: Photo) -> str:
    caption = story.captions.get(photo.id)
    return " ".join([*_wanted(story, photo, caption.text if caption else ""), *_photo_facts(story, photo)])


def _wanted(story: Story, photo: Photo, notes: str) -> list[str]:
    """A writer that reads of a thing writes of it, whatever it is told."""
    kept = sentences(notes)
    for thing in unwanted(story, photo):
        kept = [note if (start := find(note, thing)) is None else note_before(note, start) for note in kept]
    return list(filter(None, kept))


def _photo_facts(story: Story, photo: Photo) -> list[str]:
    return [fact.text for fact in story.facts if fact.text and photo.id in fact.photos]
