"""Conversations and their turns, as recorded."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from story.base import Frozen
from story.edition import Handout
from story.photo import Document, Photo, Rejected, Upload
from story.rating import Rating
from story.text import counted

LOCAL_OWNER = "local"
"""The owner of every conversation on a computer without accounts."""

Status = Literal["running", "done", "stopped", "failed"]
Step = Literal["check", "recaption", "ranking", "pictures", "multi_writer"]


class ToolCall(Frozen):
    name: str
    args: dict[str, JsonValue] = Field(default_factory=dict)


class Choice(Frozen):
    """A button under a reply. Pressing it sends its label as the message, with its calls."""

    label: str
    calls: tuple[ToolCall, ...]


@dataclass(frozen=True)
class Message:
    """What the user sends to start a turn."""

    text: str = ""
    uploads: tuple[Upload, ...] = ()
    id: str | None = None
    """The id for the turn, where the interface has already given the message one."""
    calls: tuple[ToolCall, ...] = ()
    """Tool calls from a button or a command. With these, nothing is planned."""
    seed: int | None = None
    after: int | None = None
    """The number of the turn to follow, 0 for none. Any but the latest, which is the default, starts a branch."""
    photos: tuple[Photo, ...] = ()
    """Photos that the conversation already holds, sent again: those of a message that is being edited."""
    without: frozenset[Step] = frozenset()
    """Steps to leave out, so that the evals can measure what each is worth."""


class Usage(Frozen):
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    round_trips: int = 0
    """Calls in sequence: a batch is one."""
    pictures: int = 0
    """Painted."""
    seconds: float = 0
    """Without loading the models."""
    first_words_seconds: float | None = None

    @property
    def text(self) -> str:
        """Empty where no model wrote, judged or painted."""
        tokens = f"{self.tokens_in:,} tokens in, {self.tokens_out:,} out · {counted(self.calls, 'call')}"
        painted = f"{counted(self.pictures, 'picture')} painted"
        return " · ".join(text for text, count in ((tokens, self.calls), (painted, self.pictures)) if count)


class Turn(Frozen):
    id: str
    conversation: str
    number: int
    """Counted from 1, in the order of sending."""
    parent: int | None
    """The number of the turn that this one follows."""
    created: datetime
    text: str
    photos: tuple[Photo, ...] = ()
    """The message's photos, in the order given."""
    documents: tuple[Document, ...] = ()
    rejected: tuple[Rejected, ...] = ()
    shown: tuple[Photo, ...] = ()
    """Pictures that the reply shows. The conversation holds them as it holds the message's photos."""
    files: tuple[Handout, ...] = ()
    rating: Rating | None = None
    """Given in this turn. No undo takes it back, and a later one replaces it."""
    calls: tuple[ToolCall, ...] = ()
    calls_done: int = 0
    """How many of them ran to their end. "Continue" takes up the rest."""
    reply: str = ""
    """Plain text, never Markdown. For a failed turn, the cause."""
    choices: tuple[Choice, ...] = ()
    """With these and no calls, the reply is a question."""
    planned: bool = True
    """False where the calls came from a button or a command line's option, and not from the text."""
    undo_to: int | None = None
    redo_to: int | None = None
    """The turn whose story an undo or a redo would bring back after this one; 0 is the empty story."""
    version: str
    """The story as this turn left it."""
    status: Status = "running"
    usage: Usage = Usage()

    @property
    def pictures(self) -> tuple[Photo, ...]:
        """All that the conversation holds for this turn's sake, each once."""
        return tuple({photo.id: photo for photo in (*self.photos, *self.shown)}.values())


class Conversation(Frozen):
    id: str
    owner: str
    title: str
    created: datetime
    updated: datetime
    turns: int
    rating: float | None = None
    """The mean of the latest rating, from 1 to 5."""
