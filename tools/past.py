"""The earlier turns, and where undo and redo lead."""

from collections.abc import Callable, Sequence

from story.moments import with_added
from story.story import Story
from story.turn import Turn


class Past:
    def __init__(self, turns: Sequence[Turn], parent: int, read: Callable[[Turn], Story]) -> None:
        """`turns` is all of them, by number. `parent` is the one that the running turn follows, or 0."""
        self._turns = turns
        self._read = read
        self._parent = parent
        self._redo_to: int | None = None
        self._move_to(parent)

    def after(self, parent: int) -> "Past":
        """As if the running turn followed that one."""
        return Past(self._turns, parent, self._read)

    def story_at(self, number: int) -> Story:
        return self._read(self._turns[number - 1]) if number else Story()

    def renumbered(self, turn: Turn, numbers: Sequence[int], story: Story) -> list[int]:
        """The numbers that an earlier turn used, as they are in this story. Those of photos now gone are left out."""
        then = (with_added(self.story_at(turn.parent or 0), turn.photos) if turn in self._turns else story).photos
        now = {photo.id: number for number, photo in enumerate(story.photos, 1)}
        ids = [then[number - 1].id for number in numbers if 1 <= number <= len(then)]
        return [now[photo_id] for photo_id in ids if photo_id in now]

    def pointers(self, story: Story) -> dict[str, int | None]:
        """`undo_to` and `redo_to` for the running turn, were it to end with this story."""
        if story.substance() != self.story.substance():
            return {"undo_to": self._at, "redo_to": None}
        return {"undo_to": self._undo_to, "redo_to": self._redo_to}

    def undo(self, story: Story) -> Story | None:
        """The story before its last change, if there was one."""
        target = self.pointers(story)["undo_to"]
        if target is None:
            return None
        self._move_to(target)
        self._redo_to = self._parent
        return self.story

    def redo(self, story: Story) -> Story | None:
        target = self.pointers(story)["redo_to"]
        if target is None:
            return None
        self._move_to(target)
        return self.story

    def _move_to(self, number: int) -> None:
        turn = self._turns[number - 1] if number else None
        self.story = self.story_at(number)
        self._at = number
        self._undo_to = turn.undo_to if turn else None
        self._redo_to = turn.redo_to if turn else None
