"""The requests in evals/data, and the stories that they are about."""

from hashlib import sha256
from importlib.resources import files
from typing import Literal

from pydantic import Field, JsonValue, TypeAdapter

from story.base import Frozen
from story.photo import Photo
from story.story import Brief, Caption, Passage, Story
from story.turn import ToolCall


class Expected(Frozen):
    tool: str
    photos: tuple[int, ...] | Literal["all", "any"] = "any"
    """By place, from 1."""
    args: dict[str, tuple[JsonValue, ...]] = Field(default_factory=dict)
    """The key arguments, each with its acceptable values. True and false stand for given and not given."""


class EarlierTurn(Frozen):
    text: str
    calls: tuple[ToolCall, ...]


class Case(Frozen):
    id: int
    split: Literal["dev", "test"]
    kind: str
    story: str
    earlier: tuple[EarlierTurn, ...] = ()
    """Between the telling of the story and this request."""
    interviewing: int | None = None
    offered: int | None = None
    """The passage that has alternatives on offer."""
    locked: tuple[int, ...] = ()
    sent: int = 0
    """How many new photos come with the request."""
    text: str
    accept: tuple[tuple[Expected, ...], ...]
    """Any one of these plans is right. An empty one is a question to the user."""


class _Page(Frozen):
    name: str
    caption: str
    text: str
    camera: str | None = None


class _Album(Frozen):
    title: str
    brief: Brief
    photos: tuple[_Page, ...]


def load_cases() -> list[Case]:
    return [Case.model_validate_json(line) for line in _read("requests.jsonl").splitlines()]


def load_stories() -> dict[str, Story]:
    albums = TypeAdapter(dict[str, _Album]).validate_json(_read("stories.json"))
    return {name: _story(album) for name, album in albums.items()}


def invented_photo(name: str, camera: str | None = None) -> Photo:
    """It has no file: planning never looks at one."""
    return Photo(id=sha256(name.encode()).hexdigest(), name=name, width=1600, height=1200, camera=camera)


def _story(album: _Album) -> Story:
    pages = {invented_photo(page.name, page.camera): page for page in album.photos}
    return Story(
        title=album.title,
        brief=album.brief,
        photos=tuple(pages),
        captions={photo.id: Caption(text=page.caption) for photo, page in pages.items()},
        passages=tuple(Passage(photos=(photo.id,), text=page.text) for photo, page in pages.items()),
    )


def _read(name: str) -> str:
    return (files("evals") / "data" / name).read_text(encoding="utf-8")
