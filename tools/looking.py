"""Getting checked descriptions of photos from the vision model."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from backends.base import Model, Picture, Request
from photos.preview import is_blank
from story.errors import ModelError
from story.photo import Photo
from story.story import Caption
from story.text import is_whole, listed, sentences, word_count, words
from tools.asking import ask
from tools.bench import Bench
from tools.checking.review import DESCRIBED, SEEN
from tools.language.lexicon import singular
from tools.language.tagging import tagged
from tools.language.things import Thing, heads, things
from tools.notes import colourless, distinct, notes, tied, without
from tools.writing.voice import corrected

_MOST_NOTES = 10
_QUICK_EDGE = 200


async def describe(bench: Bench, photos: Sequence[Photo]) -> None:
    """Gives each photo that lacks one a caption, whose first sentence names its subject."""
    photos = [photo for photo in photos if photo.id not in bench.story.captions and not photo.is_page]
    if not photos:
        return
    vision = (await bench.roles()).vision
    found = await checked(bench, list(zip(photos, await _glances(bench, vision, photos), strict=True)))
    fresh = {photo.id: Caption(text=text) for photo, text in zip(photos, found, strict=True)}
    bench.change(bench.story.but(captions=bench.story.captions | fresh))


async def _glances(bench: Bench, vision: Model, photos: Sequence[Photo]) -> list[list[str]]:
    async def answers(asked: Sequence[Sequence[Request]]) -> list[list[str]]:
        replies = iter(await bench.look([(p, one) for p, own in zip(photos, asked, strict=True) for one in own]))
        return [[next(replies) for _ in own] for own in asked]

    # In a thread, since it decodes each picture to see whether it is blank.
    first = await answers(await asyncio.to_thread(lambda: [_first_look(vision, bench.picture(p)) for p in photos]))
    closer = await answers([_closer_look(vision, bench.picture(p), own) for p, own in zip(photos, first, strict=True)])
    return [[*own[:2], *more, *own[2:]] for own, more in zip(first, closer, strict=True)]


def _first_look(vision: Model, picture: Picture) -> list[Request]:
    # Reduced, a night sky loses its stars. So that look can only show that the picture is not blank.
    if is_blank(picture.at_least(_QUICK_EDGE)) and is_blank(picture.load()):
        return []
    if vision.abilities.strong:
        return [ask(vision, "caption", Request(picture=picture, max_tokens=200))]
    if not vision.abilities.priming:
        return [ask(vision, "glance", Request(picture=picture, max_tokens=90), at="whole")]
    how = Request(picture=picture, max_tokens=30, enough=is_whole)
    return [ask(vision, "glance", how, at=at) for at in ("subject", "whole", "far")]


def _closer_look(vision: Model, picture: Picture, glances: Sequence[str]) -> list[Request]:
    """At the first thing that a small model has named."""
    found = [
        thing
        for glance in glances
        for note in notes(glance, False)
        for thing in things(note)
        # Not "tennis", of "a tennis match".
        if not any(token.is_noun for token in tagged(note) if token.start == thing.end + 1)
    ]
    if vision.abilities.strong or not vision.abilities.priming or not found:
        return []
    how = Request(picture=picture, max_tokens=26, enough=is_whole)
    return [ask(vision, "glance", how, at=at, subject=found[0]) for at in ("doing", "looks")]


async def look_again(bench: Bench, passages: Sequence[tuple[Photo, str]]) -> list[str]:
    """What each photo shows of the things in its passage. It adds to the caption, unless the user wrote that."""
    if not passages:
        return []
    vision, captioner = (await bench.roles()).vision, await _captioner(bench)
    model = captioner or vision
    captions = dict(bench.story.captions)
    requests = []
    for photo, passage in passages:
        how, caption = Request(picture=bench.picture(photo), max_tokens=200), captions[photo.id].text
        # A trained captioner has never been without a story, so the caption stands in for a missing passage.
        story = passage or caption
        requests.append(trained_look(model, how, story) if captioner else _guided_look(model, how, passage, caption))
    replies = await bench.write(model, requests)
    texts = [[request.primer + reply.text] for request, reply in zip(requests, replies, strict=True)]
    found = await checked(bench, [(photo, text) for (photo, _), text in zip(passages, texts, strict=True)])
    for (photo, _), text in zip(passages, found, strict=True):
        if (old := captions[photo.id]).author == "model":
            captions[photo.id] = Caption(text=" ".join(distinct(sentences(f"{old.text} {text}"))[:_MOST_NOTES]))
    bench.change(bench.story.but(captions=captions))
    return found


async def _captioner(bench: Bench) -> Model | None:
    """One that no longer fits the vision model is no reason to lose a story."""
    try:
        return await bench.tuned("captioner")
    except ModelError as error:
        bench.notify(f"The trained captioner was not used. {error}")
        return None


def trained_look(model: Model, how: Request, passage: str) -> Request:
    """What a captioner is asked, in its training and ever after."""
    return ask(model, "trained_caption", how, passage=" ".join(passage.split()))


def _guided_look(vision: Model, how: Request, passage: str, caption: str) -> Request:
    known = heads(caption)
    focus = listed([f"the {head}" for head in ([h for h in heads(passage) if h in known] or known)[:2]])
    if not vision.abilities.strong:
        how = replace(how, max_tokens=48, enough=lambda text: is_whole(text) and word_count(text) > 20)
    return ask(vision, "recaption", how, passage=passage, focus=focus)


async def checked(bench: Bench, described: Sequence[tuple[Photo, Sequence[str]]]) -> list[str]:
    """A small model's mistakes would pass into every draft, so its description is checked as a passage is."""
    trusted = (await bench.roles()).vision.abilities.strong
    found = [(photo, distinct([n for text in texts for n in notes(text, trusted)])) for photo, texts in described]
    if not trusted and "check" not in bench.without:
        found = await _confirmed(bench, found, [" ".join(texts) for _, texts in described])
    kept = [distinct([corrected(bench.story, photo.id, note) for note in own if note]) for photo, own in found]
    return [" ".join(own if trusted else tied(own)) for own in kept]


async def _confirmed(
    bench: Bench, found: Sequence[tuple[Photo, list[str]]], replies: Sequence[str]
) -> list[tuple[Photo, list[str]]]:
    asked = [(photo, thing) for photo, own in found for note in own for thing in things(note) if not thing.is_part]
    said = {photo: [singular(word) for word in words(text)] for (photo, _), text in zip(found, replies, strict=True)}

    async def doubted(claims: Sequence[tuple[Photo, Thing]]) -> set[tuple[Photo, str]]:
        return {
            (photo, thing.phrase)
            for (photo, thing), yes in zip(claims, await bench.sees(claims), strict=True)
            if yes < (DESCRIBED if thing.phrase == thing.name and said[photo].count(thing.head) > 1 else SEEN)
        }

    absent = await doubted(asked)
    # Most often it is only the colour that is wrong.
    absent |= await doubted([(p, replace(one, phrase=one.name)) for p, one in asked if (p, one.phrase) in absent])

    def true_part(photo: Photo, note: str) -> str:
        for _ in things(note):
            if wrong := next((thing for thing in things(note) if (photo, thing.phrase) in absent), None):
                note = without(note, wrong) if (photo, wrong.name) in absent else colourless(note, wrong)
        return "" if any((photo, thing.phrase) in absent for thing in things(note)) else note

    return [(photo, [true_part(photo, note) for note in own]) for photo, own in found]
