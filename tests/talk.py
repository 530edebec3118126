"""Holding a conversation through the real graph."""

from contextlib import aclosing

from agent.runner import run_turn
from story.base import new_id
from story.photo import Upload
from story.turn import Message


class Talk:
    def __init__(self, store, models):
        self.store, self.models = store, models
        self.id = new_id()
        self.events = []

    async def say(self, text="", *paths, seed=1, **message):
        """Gives the finished turn, and leaves its story in `self.story`."""
        sent = Message(text, tuple(Upload(path, path.name) for path in paths), seed=seed, **message)
        self.events = []
        async with aclosing(run_turn(self.store, self.models, self.id, sent)) as events:
            async for event in events:
                self.events.append(event)
        self.story = self.events[-1].story
        return self.events[-1].turn

    @property
    def texts(self):
        return [passage.text for passage in self.story.passages]

    @property
    def text(self):
        return " ".join(self.texts)
