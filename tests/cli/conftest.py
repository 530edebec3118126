import json
from dataclasses import dataclass

import pytest

from cli.main import main
from story.story import Passage, Story
from story.turn import Turn


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def cause(self):
        """The one line that a failure ends with."""
        assert self.status != 0
        assert "Traceback" not in self.err
        assert "Unexpected" not in self.err
        *_, last = self.err.splitlines()
        assert last.startswith("talewright: ")
        return last


@pytest.fixture
def talewright(home, models, monkeypatch, capfd):
    """Runs a command in this process, through the real graph and store, with the fake for a model."""
    monkeypatch.setattr("cli.turns.Models", lambda settings, home: models)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as leaving:
            status = leaving.code
        return Ran(status, *capfd.readouterr())

    return run


@pytest.fixture
def library(talewright, models, monkeypatch):
    monkeypatch.setattr("cli.library_bench.WithoutWriter", lambda settings, home: models)
    return lambda *words: talewright("library", *words)


@pytest.fixture
def saved(store):
    """Puts a conversation of one turn in the store."""

    def save(conversation, title="A walk", text="We set out.", **fields):
        store.open_conversation(conversation)
        turn = Turn(id="t", conversation=conversation, number=1, parent=None, created=0, text="Tell it", version="")
        store.save(turn.but(**{"status": "done"} | fields), Story(title=title, passages=(Passage(text=text),)))

    return save
