"""Turns as Chainlit's steps and elements. They are derived each time, and never saved.

A reply's step has no text: Chainlit would read it as Markdown. Its element carries the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from chainlit.element import ElementDict
from chainlit.step import StepDict

from chat.book import picture_of
from chat.change import Change, compact
from chat.files import cards_of
from chat.panel import change_in, panel_of, with_parents
from chat.plan import Shown, shown_in
from chat.plan_actions import another
from chat.together import is_from_editor, is_quiet
from chat.visitor import worded
from store.store import Store
from story.history import line
from story.photo import Photo
from story.story import Story
from story.turn import Turn

_PHOTOS_SHOWN = 8
_PICTURES_SHOWN = 6
_TURNS_SHOWN = 30
"""Beside the first, until the rest are asked for. Chainlit draws every message again whenever one is sent."""
_CHANGES_SHOWN = 20
"""Each costs two stories read. Older replies lead to replay, which has theirs."""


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
        props = {
            "photos": shown,
            "more": len(turn.photos) - len(shown),
            "documents": [document.name for document in turn.documents],
            "leftOut": len(turn.rejected),
        }
        return [self._element(self.turn, "Photos", props)] if any(props.values()) else []

    def reply(self, **props: object) -> ElementDict:
        if isinstance(text := props.get("text"), str):
            props["text"] = worded(text, props["status"])
        return self._element(f"{self.turn}-reply", "Reply", {"conversation": self.conversation, **props})

    def recorded_reply(
        self,
        turn: Turn,
        changed: bool,
        change: Change | None,
        pictures: list[Shown],
        files: list[dict[str, Any]],
        last: bool,
    ) -> ElementDict:
        shown = pictures[:_PICTURES_SHOWN]
        in_editor = is_from_editor(turn) and bool(turn.choices)
        # A picture has its own button.
        redraws = [(another(one["element"]).call,) for one in shown if one["element"]]
        return self.reply(
            number=turn.number,
            status=turn.status,
            text="My suggestions are in the story." if in_editor else turn.reply,
            usage=turn.usage.text,
            planned=turn.planned,
            quiet=is_quiet(turn.calls, turn.planned),
            choices=[choice.label for choice in turn.choices if choice.calls not in redraws and not in_editor],
            changed=changed,
            change=change and compact(change),
            shown=shown,
            more=len(pictures) - len(shown),
            files=files,
            last=last,
        )

    def panel(self, props: dict[str, Any]) -> ElementDict:
        """It hangs on the first reply, and so is there for as long as the conversation is on the page."""
        return self._element(f"{self.turn}-reply", "Panel", {"conversation": self.conversation, **props})

    def fold(self, count: int) -> ElementDict:
        """Stands for the turns after this one that are not on the page."""
        return self._element(f"{self.turn}-reply", "Fold", {"conversation": self.conversation, "count": count})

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


def transcript(
    store: Store, conversation_id: str, last: int | None = None, whole: bool = False
) -> tuple[list[StepDict], list[ElementDict]]:
    """The branch that leads to turn `last`, by default the current one. The middle of a long one is folded away."""
    branch = line(store.turns(conversation_id), last)
    folded = 0 if whole or len(branch) <= 2 * _TURNS_SHOWN else len(branch) - 1 - _TURNS_SHOWN
    shown = [*branch[:1], *branch[1 + folded :]]
    steps = [step for turn in shown for step in Exchange.of(turn).steps(turn.text)]
    elements = elements_of(store, branch, shown) if branch else []
    return steps, [*elements, Exchange.of(branch[0]).fold(folded)] if folded else elements


def elements_of(store: Store, branch: Sequence[Turn], wanted: Sequence[Turn]) -> list[ElementDict]:
    """The panel, and what those turns of the branch show."""
    elements = [panel_element(store, branch)]
    parents = {turn.number: parent for turn, parent in with_parents(branch)}
    for turn in wanted:
        parent = parents[turn.number]
        exchange = Exchange.of(turn)
        change = change_in(store, turn, parent) if turn in branch[-_CHANGES_SHOWN:] else None
        changed = turn.version != parent.version if parent else store.story(turn) != Story()
        shown = _shown(store.story(turn), turn.shown) if turn.shown else []
        reply = exchange.recorded_reply(turn, changed, change, shown, cards_of(store, turn), turn is branch[-1])
        elements += [*exchange.photos(turn), reply]
    return elements


def _shown(story: Story, pictures: Sequence[Photo]) -> list[Shown]:
    """A turn holds an illustration both as it was found and in the book's look. Only the second is shown."""
    ids = {picture.id for picture in pictures}
    drawn = {id_: one for id_, one in story.illustrations.items() if one.picture.id in ids}
    used = {picture.id for one in drawn.values() for picture in (one.original, one.picture)}
    found = shown_in(story.fiction, [picture for picture in pictures if picture.id not in used])
    for id_ in sorted(drawn, key=story.number):
        picture = picture_of(drawn[id_].picture)
        picture["alt"] = drawn[id_].alt
        found.append(Shown(photo=picture, label=f"Passage {story.number(id_)}", element=None, credit=drawn[id_].credit))
    return found


def panel_element(store: Store, branch: Sequence[Turn]) -> ElementDict:
    return Exchange.of(branch[0]).panel(panel_of(store, branch))
