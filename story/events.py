"""What a running turn tells whoever is watching."""

from dataclasses import dataclass

from story.story import Story
from story.turn import Turn


@dataclass(frozen=True)
class Started:
    """The message and its photos are saved. `story` has the new photos in their places."""

    turn: Turn
    story: Story


@dataclass(frozen=True)
class Progress:
    """Work under way. Events with one label belong to one step; a total of 0 means that it is unknown."""

    label: str
    done: int = 0
    total: int = 0
    unit: str = ""
    """For a download, "bytes"; otherwise empty."""


@dataclass(frozen=True)
class Drafting:
    """The whole text so far of a photo's passage. It is unchecked, and a later event replaces it."""

    photo: str
    text: str


@dataclass(frozen=True)
class Saved:
    """The story changed, and the change is in the store."""

    story: Story


@dataclass(frozen=True)
class Finished:
    """The last event of a turn that was not stopped. A failed turn ends with it too: see `turn.status`."""

    turn: Turn
    story: Story


Event = Started | Progress | Drafting | Saved | Finished
