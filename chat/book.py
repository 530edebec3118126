"""A story as the page draws it (public/book.js). Every string in it is plain text."""

from collections import Counter
from itertools import chain, pairwise
from typing import Any, TypedDict

from story.photo import Photo
from story.story import Passage, Story


class Picture(TypedDict):
    id: str
    name: str
    width: int
    height: int
    """As shown, so after the rotation."""
    rotation: int


class Spread(TypedDict):
    key: str
    """Stays the same when a waiting photo gets its passage, so that the page does not redraw the photo."""
    passage: str | None
    photos: list[Picture]
    dateline: str
    number: int | None
    """What messages call it: the photo's place in the story."""
    caption: str
    text: str
    runs: list[tuple[str, bool]]
    """The text in stretches, each with whether the user wrote it."""
    locked: bool
    alternatives: list[str]
    checks: list[dict[str, Any]]


class Book(TypedDict):
    title: str
    spreads: list[Spread]


def book_of(story: Story) -> Book:
    """The passages in their own order. A photo that has none yet waits before the first one with a later photo."""
    position = {photo.id: index for index, photo in enumerate(story.photos)}
    waiting = list(story.untold())
    spreads: list[Spread] = []
    for passage in story.passages:
        places = [position[photo_id] for photo_id in passage.photos if photo_id in position]
        while waiting and places and position[waiting[0].id] < places[0]:
            spreads.append(_spread(story, [position[waiting.pop(0).id]]))
        spreads.append(_spread(story, places, passage))
    spreads += [_spread(story, [position[photo.id]]) for photo in waiting]
    seen: Counter[str] = Counter()
    for spread in spreads:
        seen[key := spread["key"]] += 1
        spread["key"] = f"{key}-{seen[key]}"
    return {"title": story.title, "spreads": spreads}


def picture_of(photo: Photo) -> Picture:
    width, height = (photo.height, photo.width) if photo.rotation % 180 else (photo.width, photo.height)
    return {"id": photo.id, "name": photo.name, "width": width, "height": height, "rotation": photo.rotation}


def dateline(photo: Photo) -> str:
    parts = [photo.place] if photo.place else []
    if photo.rough_date:
        parts.append(photo.rough_date.removeprefix("in "))
    elif taken := photo.taken:
        parts.append(f"{taken.day} {taken:%B} {taken.year}")
        if not photo.day_only and photo.taken_from != "gps":
            parts.append(f"{taken:%H:%M}")
    return " · ".join(parts)


def _spread(story: Story, places: list[int], passage: Passage | None = None) -> Spread:
    photos = [story.photos[place] for place in places]
    told = passage or Passage(id="")
    caption = story.captions.get(photos[0].id) if photos else None
    return {
        "key": photos[0].id if photos else told.id,
        "passage": told.id or None,
        "photos": [picture_of(photo) for photo in photos],
        "dateline": dateline(photos[0]) if photos else "",
        "number": places[0] + 1 if places else None,
        "caption": caption.text if caption else "",
        "text": told.text,
        "runs": _runs(told),
        "locked": told.locked,
        "alternatives": list(told.alternatives),
        "checks": [check.model_dump() for check in told.checks],
    }


def _runs(passage: Passage) -> list[tuple[str, bool]]:
    """Cut here, because a browser counts an emoji as two characters."""
    cuts = sorted({0, len(passage.text), *chain.from_iterable(passage.user_spans)})
    return [
        (passage.text[start:end], any(first <= start < last for first, last in passage.user_spans))
        for start, end in pairwise(cuts)
    ]
