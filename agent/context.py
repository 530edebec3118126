"""The turn that is running, and its record in the store."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field

from backends.models import Models
from store.pace import Pace
from store.store import Store
from story.events import Event, Saved
from story.story import Story
from story.text import counted
from story.turn import Choice, Message, Status, ToolCall, Turn
from tools.bench import Bench
from tools.past import Past

_MOST_NAMED = 100
"""Of the files that were left out. A ZIP may hold thousands."""


@dataclass
class TurnContext:
    store: Store
    conversation: str
    message: Message
    models: Models
    emit: Callable[[Event], None]
    earlier: list[Turn] = field(default_factory=list)
    """The turns that lead up to this one."""
    turn: Turn = field(init=False)
    """Set by the intake."""
    _found: tuple[Story, Past] | None = None
    """As a call found them whose changes are held."""
    _has_left: bool = False
    """The running call counts as done, and the next of the turn's calls stands for its rest."""

    def __post_init__(self) -> None:
        self.bench = Bench(self.store, self.models, self.emit, self._save_story, self.message.seed)
        self.bench.conversation = self.conversation
        self.bench.leave = self._leave
        self.bench.without = self.message.without
        self.bench.meter.pace = Pace(self.store.home)

    def record(self, **changes: object) -> None:
        self._save(self.turn.but(usage=self.bench.meter.usage(), **changes), self.bench.story)

    def hold_changes(self) -> None:
        """They are saved when the running call ends, and dropped if the turn ends first."""
        self._found = self.bench.story, copy(self.bench.past)

    def _leave(self, rest: ToolCall) -> None:
        calls, done = self.turn.calls, self.turn.calls_done + (not self._has_left)
        self.turn = self.turn.but(calls=(*calls[:done], rest, *calls[done + self._has_left :]), calls_done=done)
        self._found, self._has_left = None, True

    def end_call(self, following: Sequence[ToolCall]) -> None:
        done = self.turn.calls_done + (not self._has_left)
        self.record(calls=(*self.turn.calls[:done], *following), calls_done=done)
        self._has_left = False
        if self._found:
            self._found = None
            self.bench.emit(Saved(self.bench.story))

    def _save(self, turn: Turn, story: Story) -> None:
        bench = self.bench
        turn = turn.but(shown=bench.shown, files=bench.files, rating=bench.rating, **bench.past.pointers(story))
        self.turn = self.store.save(turn, story)

    def _save_story(self, story: Story) -> None:
        if not self._found:
            self._save(self.turn, story)
            self.bench.emit(Saved(story))

    def finish(self, status: Status, remarks: Sequence[str], choices: tuple[Choice, ...] = ()) -> None:
        if self._found:
            self.bench.story, self.bench.past = self._found
        left_out = [f"I left out {file.name}: {file.cause.rstrip('.')}." for file in self.turn.rejected[:_MOST_NAMED]]
        if others := self.turn.rejected[_MOST_NAMED:]:
            left_out.append(f"I left out {counted(len(others), 'more file')}.")
        self.record(status=status, choices=choices, reply="\n".join(filter(None, [*remarks, *left_out])))
