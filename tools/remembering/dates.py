"""Dates and places that the user gives. They outrank the files."""

import calendar
import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from story.errors import RequestError
from story.order import in_story_order, with_new
from story.photo import Photo
from story.text import capitalised, mentions
from tools.bench import Bench
from tools.changes import passages
from tools.revising import renaming
from tools.revising.linking import relink

_MONTHS = "january february march april may june july august september october november december".split()
_ROUGHLY = r"\b(?:about|around|roughly|circa|ca?\.|approx\w*|maybe|probably|or so)|ish\b"


def read_date(text: str) -> tuple[datetime, str] | None:
    """A moment to sort by, and how to say it: "around 1958". None if the text has no year."""
    text = text.lower()
    if numeric := re.search(r"\b(\d\d?)[./-](\d\d?)[./-](\d{4})\b", text):
        one, other, year = map(int, numeric.groups())
        if one != other and max(one, other) <= 12:
            raise RequestError(f"{numeric[0]} can be read two ways. Give the month by name.")
        return _day(year, min(one, other), max(one, other))
    if iso := re.search(r"\b(\d{4})-(\d\d)-(\d\d)\b", text):
        return _day(*map(int, iso.groups()))
    if decade := re.search(r"\b(1[89]|20)?([0-9]0)'?s\b", text):
        start = int((decade[1] or "19") + decade[2])
        return datetime(start + 5, 1, 1), f"in the {start}s"
    if not (found := re.search(r"\b(1[89]\d\d|20\d\d)(?!\d)", text)):
        return None
    year = int(found[1])
    month = next((n for n, name in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{name}|{name[:3]}t?)\b", text)), 0)
    if month and (day := re.search(r"\b(\d\d?)(?:st|nd|rd|th)?\b", text)):
        return _day(year, month, int(day[1]))
    season = re.search(r"\b(?:spring|summer|autumn|fall|winter|christmas)\b", text)
    within = calendar.month_name[month] or (season[0].replace("christmas", "December") if season else "")
    when = f"{'around' if re.search(_ROUGHLY, text) else 'in'} {f'{within} {year}'.lstrip()}"
    return datetime(year, month or 7, 1), when


def _day(year: int, month: int, day: int) -> tuple[datetime, str]:
    try:
        return datetime(year, month, day), ""
    except ValueError as error:
        raise RequestError(f"That is not a date: {error}.") from None


async def set_date(bench: Bench, photos: Sequence[Photo], text: str) -> str:
    if not (date := read_date(text)):
        raise RequestError('I need at least a year, as in "about 1958" or "3 May 2020".')
    taken, rough = date
    changes = {"taken": taken, "rough_date": rough, "taken_from": "user", "day_only": True, "utc_offset_minutes": None}
    dated = [photo.but(**changes) for photo in photos]
    ids = {photo.id for photo in photos}
    order = with_new([photo for photo in bench.story.photos if photo.id not in ids], dated)
    when = rough or f"on {taken.day} {taken:%B %Y}"
    return await _reordered(bench, order, dated, f"as taken {when}")


async def shift_clock(bench: Bench, photos: Sequence[Photo], camera: str, hours: float) -> str:
    named = [word for word in camera.split() if word.lower() not in {"the", "my", "our", "camera", "clock"}]
    own = [p for p in photos if all(word.lower() in (p.camera or "").lower() for word in named)]
    if not (own := [photo for photo in own if photo.taken and photo.taken_from == "metadata"]):
        cameras = ", ".join(sorted({photo.camera for photo in photos if photo.camera})) or "none"
        raise RequestError(f"No photo has a time from a camera called “{camera}”. The files name: {cameras}.")
    # The offset that was derived from the wrong clock is wrong too.
    moved = [p.but(taken=p.taken + timedelta(hours=hours), utc_offset_minutes=None) for p in own if p.taken]
    order = in_story_order(bench.story.with_photos(moved).photos)
    return await _reordered(bench, order, moved, f"as taken {abs(hours):g} hours {'later' if hours > 0 else 'earlier'}")


async def _reordered(bench: Bench, order: Sequence[Photo], changed: Sequence[Photo], how: str) -> str:
    old = bench.story
    which = passages([old.number(photo.id) for photo in changed], "photo")
    bench.change(old.in_order(order))
    moved = [photo.id for photo in order] != [photo.id for photo in old.photos]
    mended = (await relink(bench, changed)).told("I mended the opening of {}.")
    return f"I now count {which} {how}{', which changes the order' if moved else ''}. {mended}".strip()


async def set_place(bench: Bench, photos: Sequence[Photo], place: str) -> str:
    place = capitalised(place.strip(" ."))
    which = passages([bench.story.number(photo.id) for photo in photos], "photo")
    whole = len(photos) == len(bench.story.photos)
    before = bench.story.passages
    for town in {photo.place for photo in photos if photo.place and photo.place != place}:
        await renaming.replace(bench, None if whole else photos, town, place)
    placed = [bench.story.photo(photo.id).but(place=place, place_km=None) for photo in photos]
    bench.change(bench.story.with_photos(placed))
    if not any(mentions(passage.text, place) for passage in bench.story.passages):
        await relink(bench, placed[:1])
    mended = [bench.story.number(passage.photos[0]) for passage in bench.story.passages if passage not in before]
    return f"I now place {which} in {place}{f', and mended {passages(mended)}' if mended else ''}."
