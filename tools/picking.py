"""The photos that a tool's arguments name."""

from collections.abc import Sequence
from typing import Annotated

from story.errors import RequestError
from story.photo import Photo
from story.story import Story
from story.text import counted
from tools.bench import Bench

Numbers = Annotated[list[int] | None, "Numbers of photos, or of their passages, from 1. Leave out for the whole story."]


def picked(bench: Bench, numbers: Sequence[int] | None) -> list[Photo]:
    """Numbers go by the order that the user saw, even after an earlier call of the turn has moved photos."""
    story, seen = bench.story, bench.numbering
    if not story.photos:
        raise RequestError("There are no photos here yet. Add some first.")
    present = {photo.id: photo for photo in story.photos}
    for number in numbers or ():
        if not 1 <= number <= len(seen):
            raise RequestError(f"There is no photo {number}: the story has {counted(len(seen), 'photo')}.")
        if seen[number - 1].id not in present:
            raise RequestError(f"Photo {number} has just been removed.")
    return [present[seen[number - 1].id] for number in dict.fromkeys(numbers)] if numbers else list(story.photos)


def picked_one(bench: Bench, numbers: Sequence[int] | None) -> Photo:
    photos = picked(bench, numbers)
    if len(photos) > 1:
        raise RequestError("That takes one photo or passage. Say which, by its number.")
    return photos[0]


def label(story: Story, photo: Photo) -> str:
    return f"Photo {story.number(photo.id)}"
