"""Dates, clocks and places that the user gives. They outrank the files."""

from collections.abc import Sequence
from datetime import timedelta

from story.errors import RequestError
from story.order import in_story_order, with_new
from story.photo import Photo
from story.text import capitalised, mentions
from tools.bench import Bench
from tools.changes import passages
from tools.language.dates import dated, read_date
from tools.revising import renaming
from tools.revising.linking import relink


async def set_date(bench: Bench, photos: Sequence[Photo], text: str) -> str:
    if not (date := read_date(text)):
        raise RequestError('I need at least a year, as in "about 1958" or "3 May 2020".')
    taken, rough = date
    changed = [dated(photo, date) for photo in photos]
    ids = {photo.id for photo in photos}
    order = with_new([photo for photo in bench.story.photos if photo.id not in ids], changed)
    when = rough or f"on {taken.day} {taken:%B %Y}"
    return await _reordered(bench, order, changed, f"as taken {when}")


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
