"""Turns as Chainlit's steps and elements. They are derived each time, and never saved.

A reply's step has no text: Chainlit would read it as Markdown. Its element carries the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from chainlit.element import ElementDict
from chainlit.step import StepDict

from chat.book import book_of, picture_of
from store.store import Store
from story.history import line
from story.story import Story
from story.turn import Turn

_PHOTOS_SHOWN = 8


@dataclass(frozen=True)
class Exchange:
    """Names the two steps of one turn."""

    conversation: str
    turn: str
    created: str

    @classmethod
    def of(cls, turn: Turn) -> "Exchange":
        return cls(turn.conversation, turn.id, turn.created.isoformat())

    def steps(self, text: str) -> list[StepDict]:
        return [
            self._step(self.turn, "user_message", "You", text),
            self._step(f"{self.turn}-reply", "assistant_message", "Talewright", ""),
        ]

    def photos(self, turn: Turn) -> list[ElementDict]:
        shown = [picture_of(photo) for photo in turn.photos[:_PHOTOS_SHOWN]]
        props = {"photos": shown, "more": len(turn.photos) - len(shown), "leftOut": len(turn.rejected)}
        return [self._element(self.turn, "Photos", props)] if shown or turn.rejected else []

    def reply(self, **props: object) -> ElementDict:
        return self._element(f"{self.turn}-reply", "Reply", {"conversation": self.conversation, **props})

    def recorded_reply(self, turn: Turn, changed: bool, story: Story | None, last: bool = True) -> ElementDict:
        """Without `story`, a turn that changed it offers to fetch it."""
        book = story and book_of(story)
        return self.reply(
            number=turn.number, status=turn.status, text=turn.reply, changed=changed, book=book, last=last
        )

    def _step(self, step: str, kind: Literal["user_message", "assistant_message"], name: str, text: str) -> StepDict:
        return StepDict(id=step, threadId=self.conversation, type=kind, name=name, output=text, createdAt=self.created)

    def _element(self, step: str, view: str, props: dict[str, Any]) -> ElementDict:
        return ElementDict(
            id=f"{step}-{view}",
            threadId=self.conversation,
            forId=step,
            type="custom",
            name="Talewright",
            display="inline",
            props={"view": view, "turn": self.turn, **props},
        )


def transcript(store: Store, conversation_id: str) -> tuple[list[StepDict], list[ElementDict]]:
    """The current branch. Only the last turn that changed the story carries it."""
    turns = line(store.turns(conversation_id))
    changes = changing(store, turns)
    steps: list[StepDict] = []
    elements: list[ElementDict] = []
    for turn in turns:
        exchange = Exchange.of(turn)
        story = store.story(turn) if changes and turn.number == changes[-1] else None
        steps += exchange.steps(turn.text)
        elements += exchange.photos(turn)
        elements.append(exchange.recorded_reply(turn, turn.number in changes, story, last=turn is turns[-1]))
    return steps, elements


def changing(store: Store, turns: Sequence[Turn]) -> list[int]:
    """The numbers of the turns that changed the story, from the first that left something to show."""
    numbers: list[int] = []
    version = None
    for turn in turns:
        if turn.version != version and (numbers or book_of(store.story(turn))["spreads"]):
            numbers.append(turn.number)
        version = turn.version
    return numbers
