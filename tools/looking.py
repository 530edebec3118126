"""Getting checked descriptions of photos from the vision model."""

import re
from collections.abc import Sequence

from backends.base import Request
from story.photo import Photo
from story.story import Caption
from story.text import capitalised, is_whole, listed, sentences
from tools.asking import ask
from tools.bench import Bench
from tools.checking.repair import cut_before, mended
from tools.checking.review import SEEN
from tools.checking.wording import overlap
from tools.language.things import heads, things

_LEAD_IN = re.compile(
    r"^(?:(?:the|this) (?:image|photo|photograph|picture) (?:shows|depicts|features|captures|is of|is)"
    r"|in (?:the|this) (?:image|photo|picture),?(?: we can see| there (?:is|are))?|a (?:black and white )?photo of)\s+"
    r"(?:a (?:close-up|view|photo|picture)(?: view| shot)? of )?",
    re.IGNORECASE,
)
_LAYOUT = re.compile(
    r"(?:,? |^)(?:in|on|at|to|towards) the (?:(?:far|upper|lower|top|bottom) )?(?:foreground|background|forefront|left|right"
    r"|center|middle)(?: side| corner)?(?: of the (?:image|photo|frame|picture))?(?! of)\b(?:(?<!^),(?= there))?",
    re.IGNORECASE,
)
_GUESS = re.compile(
    r",? (?:suggest\w+|indicat\w+|likely|possibly|perhaps|which (?:gives?|is an?|adds?|creates?|suggests?)|giving|creating"
    r"|and (?:it|they) appears?|(?:and|but) (?:appears?|seems?) to|that (?:appears?|seems?|says|reads))\b.*",
    re.IGNORECASE,
)
_NOT_A_NOTE = re.compile(
    r"\b(?:image|photo|picture|frame|foreground|background|positioned|visible|likely|appears?|no|not|text|letter)\b|[\"*#:]",
    re.IGNORECASE,
)


async def describe(bench: Bench, photos: Sequence[Photo]) -> None:
    """Gives each photo that lacks one a caption, whose first sentence names its subject."""
    photos = [photo for photo in photos if photo.id not in bench.story.captions]
    if not photos:
        return
    vision = (await bench.roles()).vision
    # A small model's long description can miss the subject that its short one finds.
    jobs = {"caption": 200} if vision.abilities.strong else {"subject": 28, "caption": 60}
    questions = [
        (photo, ask(vision, job, Request(picture=bench.picture(photo), max_tokens=tokens)))
        for photo in photos
        for job, tokens in jobs.items()
    ]
    replies = iter(await bench.look(questions))
    notes = await _checked(bench, [(photo, [next(replies) for _ in jobs]) for photo in photos])
    fresh = {photo.id: Caption(text=text) for photo, text in zip(photos, notes, strict=True)}
    bench.change(bench.story.but(captions=bench.story.captions | fresh))


async def look_again(bench: Bench, passages: Sequence[tuple[Photo, str]]) -> list[str]:
    """What each photo shows of the things in its passage. It adds to the caption, unless the user wrote that."""
    vision = (await bench.roles()).vision
    captions = dict(bench.story.captions)
    requests = []
    for photo, passage in passages:
        known = heads(captions[photo.id].text)
        focus = listed([f"the {head}" for head in ([h for h in heads(passage) if h in known] or known)[:2]])
        how = Request(picture=bench.picture(photo), max_tokens=200 if vision.abilities.strong else 45)
        requests.append(ask(vision, "recaption", how, passage=passage, focus=focus))
    replies = await bench.write(vision, requests)
    texts = [[request.primer + reply.text] for request, reply in zip(requests, replies, strict=True)]
    found = await _checked(bench, [(photo, text) for (photo, _), text in zip(passages, texts, strict=True)])
    for (photo, _), text in zip(passages, found, strict=True):
        if (old := captions[photo.id]).author == "model":
            captions[photo.id] = Caption(text=" ".join(_distinct([*sentences(old.text), *sentences(text)])[:8]))
    bench.change(bench.story.but(captions=captions))
    return found


async def _checked(bench: Bench, described: Sequence[tuple[Photo, Sequence[str]]]) -> list[str]:
    """A description's mistakes would pass into every draft, so it is checked as a passage is."""
    strong = (await bench.roles()).vision.abilities.strong
    notes = [_distinct([note for text in texts for note in _notes(text, strong)]) for _, texts in described]
    if strong:
        return [" ".join(own) for own in notes]
    asked = [
        (photo, thing) for (photo, _), own in zip(described, notes, strict=True) for s in own for thing in things(s)
    ]
    absent = {claim for claim, yes in zip(asked, await bench.sees(asked), strict=True) if yes < SEEN}
    checked = []
    for (photo, _), own in zip(described, notes, strict=True):
        faults = [min((t.start for t in things(note) if (photo, t) in absent), default=None) for note in own]
        kept = [text or _phrase_before(n, at) for text, n, at in zip(mended(own, faults), own, faults, strict=True)]
        checked.append(" ".join(filter(None, kept)))
    return checked


def _phrase_before(note: str, position: int | None) -> str:
    """A note need not be a sentence: "A church with a cross" still tells of a church."""
    joints = list(re.finditer(r",? (?:with|and|in front of|next to|surrounded by|near) |, ", note[: position or 0]))
    head = note[: joints[-1].start()] if joints and note.startswith(("A ", "An ")) else ""
    return f"{head}." if any(head.endswith(thing.phrase) for thing in things(head)) else ""


def _notes(description: str, strong: bool) -> list[str]:
    """Its sentences without talk of the picture as a picture and, from a small model, without guesses."""
    notes = []
    for sentence in sentences(description):
        note = _LEAD_IN.sub("", sentence if is_whole(sentence) else cut_before(sentence, len(sentence)))
        if not strong:
            note = _GUESS.sub(".", _LAYOUT.sub("", note)).lstrip(", ")
            if _NOT_A_NOTE.search(note) or re.search(r"\b(?:is|are|was|and|by)\.$", note) or not things(note):
                note = _phrase_before(note, found.start()) if (found := _NOT_A_NOTE.search(note)) else ""
        if note:
            notes.append(capitalised(note))
    return notes


def _distinct(notes: Sequence[str]) -> list[str]:
    kept: list[str] = []
    for note in notes:
        if overlap(note, " ".join(kept)) < 0.6:
            kept.append(note)
    return kept
