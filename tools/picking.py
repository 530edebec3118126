"""The photos that a tool's arguments name."""

from collections.abc import Sequence
from typing import Annotated

from story.errors import NotFoundError
from story.photo import Photo
from story.story import Story
from story.text import counted

Numbers = Annotated[list[int] | None, "Places in the story, counted from 1. Leave out for all."]


def picked(story: Story, numbers: Sequence[int] | None) -> list[Photo]:
    if not story.photos:
        raise NotFoundError("There are no photos here yet. Add some first.")
    for number in numbers or ():
        if not 1 <= number <= len(story.photos):
            raise NotFoundError(f"There is no photo {number}: the story has {counted(len(story.photos), 'photo')}.")
    return [story.photos[number - 1] for number in dict.fromkeys(numbers)] if numbers else list(story.photos)


def label(story: Story, photo: Photo) -> str:
    return f"Photo {story.photos.index(photo) + 1}"
