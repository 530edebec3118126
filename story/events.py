"""What a running turn tells whoever is watching."""

from dataclasses import dataclass

from story.story import Story
from story.text import counted, roughly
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
class Timed(Progress):
    """Long work, which knows its pace."""

    seconds_left: float = 0


@dataclass(frozen=True)
class Estimate:
    """How long the passages that are still to be written will take. A later one replaces it."""

    passages: int
    seconds: float
    measured: bool
    """It comes from passages that these models wrote on this machine."""

    @property
    def text(self) -> str:
        basis = "at this machine's pace" if self.measured else "as a rough guess"
        return f"{counted(self.passages, 'passage')} to write: {roughly(self.seconds)}, {basis}."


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


Event = Started | Progress | Estimate | Drafting | Saved | Finished
