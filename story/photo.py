"""A photo, as far as its file and its owner tell."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from story.base import Frozen, new_id

UNPACKED = "talewright-unpacked-"
"""Starts the name of a temporary folder with photos from a ZIP, so that one that a crash left can be found."""

_PAGE = "page-"


@dataclass(frozen=True)
class Upload:
    """A file, folder or ZIP that came with a message. `name` is what the user calls it; it is never a path to open."""

    path: Path
    name: str


class Photo(Frozen):
    id: str
    """SHA-256 of the original file."""
    name: str
    width: int
    height: int
    """Upright, in pixels."""
    taken: datetime | None = None
    """The clock where it was taken; aware only where the file gives the offset."""
    taken_from: Literal["metadata", "gps", "name", "user"] | None = None
    """With "gps", `taken` is UTC and says nothing of the local time of day."""
    day_only: bool = False
    """The time of day in `taken` is unknown."""
    rough_date: str = ""
    """Where the user gave no day: "around 1958", "in June 2019". `taken` then serves only for the order."""
    utc_offset_minutes: int | None = None
    """For ordering a naive `taken`: the offset that the GPS clock implies."""
    latitude: float | None = None
    longitude: float | None = None
    place: str | None = None
    """The town, if the photo was taken in or near one."""
    place_km: float | None = None
    """How far the middle of that town is."""
    country: str | None = None
    camera: str | None = None
    rotation: Literal[0, 90, 180, 270] = 0
    """Degrees clockwise that the user asked for, beyond upright."""
    starred: bool = False

    @property
    def turned_size(self) -> tuple[int, int]:
        """Width and height after the user's rotation."""
        return (self.height, self.width) if self.rotation % 180 else (self.width, self.height)

    @property
    def is_page(self) -> bool:
        """It is no picture, and only holds the place and the number of a passage that has none."""
        return self.id.startswith(_PAGE)


def name_key(name: str) -> str:
    """For comparing file names. A Mac stores an accent apart from its letter, and a keyboard types them as one."""
    return unicodedata.normalize("NFC", name.rpartition("/")[2]).lower()


def page(id_: str = "") -> Photo:
    return Photo(id=id_ or _PAGE + new_id(), name="", width=0, height=0)


class Document(Frozen):
    """A manuscript that came with a message."""

    name: str
    text: str
    """Paragraphs with blank lines between them. A heading is a paragraph that starts with "# "."""


class Rejected(Frozen):
    """A file that was left out, and why."""

    name: str
    cause: str
