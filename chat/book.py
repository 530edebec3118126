"""A story as the page draws it (public/book.js). Every string in it is plain text."""

from collections import Counter
from typing import TypedDict

from story.photo import Photo
from story.story import Story


class Picture(TypedDict):
    id: str
    name: str
    width: int
    height: int


class Spread(TypedDict):
    key: str
    """Stays the same when a waiting photo gets its passage, so that the page does not redraw the photo."""
    passage: str | None
    photos: list[Picture]
    dateline: str
    text: str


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
            spreads.append(_spread([waiting.pop(0)]))
        spreads.append(_spread([story.photos[place] for place in places], passage.id, passage.text))
    spreads += [_spread([photo]) for photo in waiting]
    seen: Counter[str] = Counter()
    for spread in spreads:
        seen[key := spread["key"]] += 1
        spread["key"] = f"{key}-{seen[key]}"
    return {"title": story.title, "spreads": spreads}


def picture_of(photo: Photo) -> Picture:
    return {"id": photo.id, "name": photo.name, "width": photo.width, "height": photo.height}


def dateline(photo: Photo) -> str:
    parts = [photo.place] if photo.place else []
    if taken := photo.taken:
        parts.append(f"{taken.day} {taken:%B} {taken.year}")
        if not photo.day_only and photo.taken_from != "gps":
            parts.append(f"{taken:%H:%M}")
    return " · ".join(parts)


def _spread(photos: list[Photo], passage: str | None = None, text: str = "") -> Spread:
    return {
        "key": photos[0].id if photos else passage or "",
        "passage": passage,
        "photos": [picture_of(photo) for photo in photos],
        "dateline": dateline(photos[0]) if photos else "",
        "text": text,
    }
