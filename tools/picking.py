"""The photos that a tool's arguments name."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from story.errors import RequestError
from story.photo import Photo, name_key
from story.story import Story
from story.text import counted
from tools.asking import clipped
from tools.bench import Bench

Numbers = Annotated[list[int] | None, "Numbers of photos, or of their passages, from 1. Leave out for the whole story."]
Files = Annotated[list[str] | None, "File names, for photos that have no number."]


def picked(bench: Bench, numbers: Sequence[int] | None, files: Sequence[str] | None = None) -> list[Photo]:
    """Numbers go by the order that the user saw, even after an earlier call of the turn has moved photos."""
    story, seen = bench.story, bench.numbering
    if not story.photos:
        unwritten = 'Nothing is written yet. Say "write it" first.'
        raise RequestError(unwritten if story.fiction.begun else "There are no photos here yet. Add some first.")
    if files:
        return by_name(story, files)
    present = {photo.id: photo for photo in story.photos}
    for number in numbers or ():
        if not 1 <= number <= len(seen):
            noun = "passage" if any(photo.is_page for photo in seen) else "photo"
            raise RequestError(f"There is no {noun} {number}: the story has {counted(len(seen), noun)}.")
        if (photo := seen[number - 1]).id != story.lead_of(photo.id):
            raise RequestError(f"{photo.name} now shares passage {story.number(photo.id)}. Call it by its file name.")
        if photo.id not in present:
            raise RequestError(f"Photo {number} has just been removed.")
    return [present[seen[number - 1].id] for number in dict.fromkeys(numbers)] if numbers else list(story.photos)


def by_name(story: Story, files: Sequence[str]) -> list[Photo]:
    """Each is a photo's id, or its name with or without the folder and the ending."""
    exact: defaultdict[str, list[Photo]] = defaultdict(list)
    loose: defaultdict[str, list[Photo]] = defaultdict(list)
    for photo in story.album():
        name = name_key(photo.name)
        for index, key in ((exact, photo.id), (exact, photo.name), (loose, name), (loose, name.rpartition(".")[0])):
            index[key].append(photo)
    found: dict[str, Photo] = {}
    for file in files:
        if not (photos := exact.get(file) or loose.get(name_key(file))):
            raise RequestError(
                f"There is no photo called {clipped(file, 80)} here. One that was removed can be sent again."
            )
        found |= {photo.id: photo for photo in photos}
    return list(found.values())


def picked_one(bench: Bench, numbers: Sequence[int] | None) -> Photo:
    return only(picked(bench, numbers))


def picked_photos(bench: Bench, numbers: Sequence[int] | None, files: Sequence[str] | None = None) -> list[Photo]:
    """For what needs a picture."""
    if not (photos := [photo for photo in picked(bench, numbers, files) if not photo.is_page]):
        raise RequestError(f"{'That passage has' if numbers else 'This story has'} no photo.")
    return photos


def picked_photo(bench: Bench, numbers: Sequence[int] | None) -> Photo:
    return only(picked_photos(bench, numbers))


def only(photos: Sequence[Photo]) -> Photo:
    if len(photos) > 1:
        raise RequestError("That takes one photo or passage. Say which, by its number.")
    return photos[0]


def label(story: Story, photo: Photo) -> str:
    return f"Photo {story.number(photo.id)}" if story.lead_of(photo.id) == photo.id else photo.name
