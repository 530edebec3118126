"""Getting checked descriptions of photos from the vision model."""

from collections.abc import Sequence

from backends.base import Model, Picture, Request
from photos.preview import is_blank
from story.photo import Photo
from story.story import Caption
from story.text import is_whole, listed, sentences, word_count
from tools.asking import ask
from tools.bench import Bench
from tools.checking.review import SEEN
from tools.language.things import heads, things
from tools.notes import distinct, note_before, notes
from tools.writing.voice import corrected

_GLANCES = ("subject", "whole", "near", "far", "striking")
_MOST_NOTES = 10


async def describe(bench: Bench, photos: Sequence[Photo]) -> None:
    """Gives each photo that lacks one a caption, whose first sentence names its subject."""
    photos = [photo for photo in photos if photo.id not in bench.story.captions]
    if not photos:
        return
    vision = (await bench.roles()).vision
    asked = [_first_look(vision, bench.picture(photo)) for photo in photos]
    replies = iter(await bench.look([(p, request) for p, own in zip(photos, asked, strict=True) for request in own]))
    found = await _checked(bench, [(p, [next(replies) for _ in own]) for p, own in zip(photos, asked, strict=True)])
    fresh = {photo.id: Caption(text=text) for photo, text in zip(photos, found, strict=True)}
    bench.change(bench.story.but(captions=bench.story.captions | fresh))


def _first_look(vision: Model, picture: Picture) -> list[Request]:
    if is_blank(picture.load()):
        return []
    if vision.abilities.strong:
        return [ask(vision, "caption", Request(picture=picture, max_tokens=200))]
    if not vision.abilities.priming:
        return [ask(vision, "glance", Request(picture=picture, max_tokens=90), at="whole")]
    return [ask(vision, "glance", Request(picture=picture, max_tokens=36, enough=is_whole), at=at) for at in _GLANCES]


async def look_again(bench: Bench, passages: Sequence[tuple[Photo, str]]) -> list[str]:
    """What each photo shows of the things in its passage. It adds to the caption, unless the user wrote that."""
    if not passages:
        return []
    vision = (await bench.roles()).vision
    captions = dict(bench.story.captions)
    requests = []
    for photo, passage in passages:
        known = heads(captions[photo.id].text)
        focus = listed([f"the {head}" for head in ([h for h in heads(passage) if h in known] or known)[:2]])
        how = Request(
            picture=bench.picture(photo),
            max_tokens=200 if vision.abilities.strong else 48,
            enough=None if vision.abilities.strong else lambda text: is_whole(text) and word_count(text) > 20,
        )
        requests.append(ask(vision, "recaption", how, passage=passage, focus=focus))
    replies = await bench.write(vision, requests)
    texts = [[request.primer + reply.text] for request, reply in zip(requests, replies, strict=True)]
    found = await _checked(bench, [(photo, text) for (photo, _), text in zip(passages, texts, strict=True)])
    for (photo, _), text in zip(passages, found, strict=True):
        if (old := captions[photo.id]).author == "model":
            captions[photo.id] = Caption(text=" ".join(distinct(sentences(f"{old.text} {text}"))[:_MOST_NOTES]))
    bench.change(bench.story.but(captions=captions))
    return found


async def _checked(bench: Bench, described: Sequence[tuple[Photo, Sequence[str]]]) -> list[str]:
    """A small model's mistakes would pass into every draft, so its description is checked as a passage is."""
    trusted = (await bench.roles()).vision.abilities.strong
    found = [(photo, distinct([n for text in texts for n in notes(text, trusted)])) for photo, texts in described]
    asked = [] if trusted else [(photo, thing) for photo, own in found for note in own for thing in things(note)]
    absent = {claim for claim, yes in zip(asked, await bench.sees(asked), strict=True) if yes < SEEN}

    def true_part(photo: Photo, note: str) -> str:
        wrong = [thing.start for thing in things(note) if (photo, thing) in absent]
        return corrected(bench.story, photo.id, note_before(note, min(wrong)) if wrong else note)

    return [" ".join(distinct([kept for note in own if (kept := true_part(photo, note))])) for photo, own in found]
