"""The looks of an album's photos, each worked out once and kept beside its preview."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from backends.base import Picture
from photos.likeness import Look, look_of
from story.events import Progress
from story.photo import Photo
from tools.bench import Bench

_FILE = "look-1.npy"
_BATCH = 25


async def looks_of(bench: Bench, photos: Sequence[Photo]) -> dict[str, Look]:
    looks: dict[str, Look] = {}
    for start in range(0, len(photos), _BATCH):
        bench.emit(Progress("Comparing the photos", start, len(photos)))
        pictures = {photo.id: bench.picture(photo.but(rotation=0)) for photo in photos[start : start + _BATCH]}
        looks |= await asyncio.to_thread(_looks, pictures)
    return looks


def _looks(pictures: dict[str, Picture]) -> dict[str, Look]:
    return {photo_id: _look(picture) for photo_id, picture in pictures.items()}


def _look(picture: Picture) -> Look:
    assert picture.cache
    with suppress(OSError, ValueError, EOFError):  # Not there yet, or cut short.
        kept = np.load(picture.cache / _FILE)
        return Look(kept[1:], float(kept[0]))
    look = look_of(picture.load())
    kept = np.insert(look.vector, 0, look.quality)
    with suppress(OSError):
        (picture.cache / _FILE).touch(0o600)
        np.save(picture.cache / _FILE, kept)
    return Look(kept[1:], float(kept[0]))
