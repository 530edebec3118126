"""Commands that run in a forked process, in which a fault strikes at a chosen step of the work."""

import os
import pickle
import shutil
import signal
import sqlite3
import sys
import tempfile
import traceback
from contextlib import closing, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from io import StringIO
from itertools import count
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from PIL import Image
from sqlalchemy import Engine, event

import agent.runner
from cli.main import main
from store.store import Store
from story.events import Finished, Saved, Started
from tests.fake import FakeModel, FakeModels

needs_fork = [
    pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has run, which only Linux allows"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

JOBS = {
    "telling": ["say", "A day with my sister Ana", "--attach", "album.zip"],
    "revision": ["say", "/shorter", "--to", "TOLD"],
    "undo": ["say", "/undo", "--to", "TOLD"],
    "fiction": ["say", "Write a story about a badger called Ada who cannot sleep"],
    "handout": ["say", "/export html", "--to", "TOLD", "--into", "out"],
    "import": ["import", "told.talewright"],
    "archive": ["export", "TOLD", "out/earlier.talewright"],
    "book": ["export", "TOLD", "out/earlier.docx"],
}
EARLIER = b"An earlier export."
_FILE_STEPS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}
_HUNG_SECONDS = 120


@dataclass
class Ran:
    status: int | None = None
    """None where the command never returned."""
    signal: int = 0
    printed: str = ""
    steps: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    """The events that reached the user."""
    saving: list = field(default_factory=list)
    """Every story that was handed to the store, whether or not it got there."""


class Place:
    """A data folder with one told conversation, the user's files and a temporary folder."""

    def __init__(self, folder, told=""):
        self.folder, self.told = folder, told
        self.home, self.out, self.temporary = folder / "home", folder / "out", folder / "tmp"

    @classmethod
    def prepare(cls, folder):
        place = cls(folder)
        for made in (place.out, place.temporary):
            made.mkdir()
        for name in ("told.zip", "album.zip"):
            with ZipFile(folder / name, "w") as archive:
                for number in range(3):
                    with archive.open(f"{number}.jpg", "w") as file:
                        Image.frombytes("RGB", (96, 64), Random(f"{name}{number}").randbytes(96 * 64 * 3)).save(
                            file, "JPEG"
                        )
        place.must("say", "Our walk", "--attach", "told.zip")
        (place.told,) = place.conversations()
        place.must("say", "/title The Long Way Home", "--to", "TOLD")
        # The archive is of another conversation, so that an import has photos to save.
        place.must(*JOBS["telling"])
        other = place.conversations()[0]
        place.must("export", other, "told.talewright")
        place.must("delete", other, "--yes")
        for name in ("earlier.talewright", "earlier.docx"):
            (place.out / name).write_bytes(EARLIER)
        return place

    def copy(self, folder):
        return Place(Path(shutil.copytree(self.folder, folder)), self.told)

    def store(self):
        return closing(Store(self.home))

    def conversations(self):
        with self.store() as store:
            return [one.id for one in store.conversations()]

    def history(self, conversation):
        with self.store() as store:
            return [(turn, store.story(turn)) for turn in store.turns(conversation)]

    def must(self, *words):
        """Runs a command in this process, which also warms it for the forks."""
        with pytest.MonkeyPatch.context() as patch:
            printed = self._enter(patch)
            assert self._command(words) == 0, printed.getvalue()

    def run(self, job, at=None, fault=None):
        """Runs the job in a child, which calls `fault` just before step number `at`."""
        reading, writing = os.pipe()

        def report(*news):
            os.write(writing, pickle.dumps(news))

        if not (child := os.fork()):
            try:
                self._as_child(JOBS[job], at, fault, report)
            except BaseException:  # noqa: BLE001
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(0)
        os.close(writing)
        ran = Ran()
        with os.fdopen(reading, "rb") as pipe, suppress(EOFError):
            while True:
                name, value = pickle.load(pipe)
                getattr(ran, name).append(value) if isinstance(getattr(ran, name), list) else setattr(ran, name, value)
        ran.signal = -os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return ran

    def _enter(self, patch):
        models, printed = FakeModels(FakeModel()), StringIO()
        patch.chdir(self.folder)
        patch.setenv("TALEWRIGHT_HOME", str(self.home))
        patch.setattr(tempfile, "tempdir", str(self.temporary))
        patch.setattr("cli.turns.Models", lambda settings, home: models)
        patch.setattr(sys, "stdout", printed)
        patch.setattr(sys, "stderr", printed)
        return printed

    def _command(self, words):
        seed = ["--seed", "1"] if words[0] == "say" else []
        return main([*(self.told if word == "TOLD" else word for word in words), *seed])

    def _as_child(self, words, at, fault, report):
        signal.alarm(_HUNG_SECONDS)
        patch, numbers = pytest.MonkeyPatch(), count()
        printed = self._enter(patch)

        def step(kind):
            report("steps", kind)
            if next(numbers) == at:
                fault()

        _count_steps(patch, step, str(self.folder))
        _report_events(patch, step, report)
        status = self._command(words)
        report("printed", printed.getvalue())
        report("status", status)


def _count_steps(patch, step, folder):
    """A step is a write to the database, a commit, a call to the model, or a use of one of the place's files."""
    receive, fsync = FakeModel._receive, os.fsync

    def on_audit(name, args):
        if name in _FILE_STEPS and (path := str(args[0])).startswith(folder) and "lock" not in Path(path).parts[-2]:
            step(f"{name} {Path(path).relative_to(folder).parts[0]}")

    def on_statement(connection, cursor, statement, *_):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")):
            connection.info["wrote"] = True
            step("cache" if " results" in statement else "statement")

    sys.addaudithook(on_audit)
    event.listen(Engine, "before_cursor_execute", on_statement)
    event.listen(Engine, "commit", lambda connection: connection.info.pop("wrote", False) and step("commit"))
    patch.setattr(FakeModel, "_receive", lambda model, requests: step("model") or receive(model, requests))
    patch.setattr(os, "fsync", lambda descriptor: step("fsync") or fsync(descriptor))


def _report_events(patch, step, report):
    run_turn, save = agent.runner.run_turn, Store.save

    async def reporting(*args):
        async for happened in run_turn(*args):
            if isinstance(happened, Started | Saved | Finished):
                report("shown", happened)
                if not isinstance(happened, Finished):
                    step("event")
            yield happened

    patch.setattr(agent.runner, "run_turn", reporting)
    patch.setattr(Store, "save", lambda store, turn, story: report("saving", story) or save(store, turn, story))


def spread(steps, number, seed):
    """One seeded step from each of `number` equal stretches of the work."""
    random = Random(seed)
    return [random.randrange(len(steps) * part // number, len(steps) * (part + 1) // number) for part in range(number)]


def check_nothing_lost(place, before, ran):
    """`before` is the place as it was. Gives the conversation that the job's turn or import was saved in, if any."""
    conversations = place.conversations()
    with closing(sqlite3.connect(place.home / "talewright.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
    old = before.history(place.told)
    assert place.history(place.told)[: len(old)] == old
    for folder in (place.home / "photos").glob("?" * 64):
        assert sha256((folder / "original").read_bytes()).hexdigest() == folder.name
        with Image.open(folder / "preview.jpg") as preview:
            preview.load()
    latest = conversations[0]
    history = place.history(latest)
    assert all((place.home / "photos" / photo.id).is_dir() for turn, _ in history for photo in turn.pictures)
    if ran.shown:
        (turn, story), sent = history[-1], ran.shown[0].turn
        assert (turn.id, turn.text, turn.photos) == (sent.id, sent.text, sent.photos)
        assert story in ran.saving[ran.saving.index(ran.shown[-1].story) :], "older than what the user was shown"
    return None if history == old else latest


def check_can_be_finished(place, job, saved_in, whole):
    """Continues the turn, or gives the command again if it saved nothing. `whole` is a place that had no fault."""
    if JOBS[job][0] == "export":
        target = place.folder / JOBS[job][-1]
        if target.read_bytes() != EARLIER:
            assert _members(target) == _members(whole.folder / JOBS[job][-1])
        place.must(*JOBS[job])
        assert _members(target) == _members(whole.folder / JOBS[job][-1])
        return
    if not saved_in:
        place.must(*JOBS[job])
    elif job != "import" and place.history(saved_in)[-1][0].status != "done":
        place.must("say", "continue", "--to", saved_in, "--into", "out")
    history, expected = (one.history(one.conversations()[0]) for one in (place, whole))
    (turn, story), (_, wanted) = history[-1], expected[-1]
    assert turn.status == "done"
    assert len(place.conversations()) == len(whole.conversations())
    assert story.album() == wanted.album()
    assert len(story.passages) == len(wanted.passages) >= 3
    assert story.title
    if job in ("import", "undo", "handout"):
        assert story == wanted
    if job == "import":
        assert len(history) == len(expected)
    if job == "handout":
        assert any(one.files for one, _ in history)
        (page,) = whole.out.glob("*.html")
        assert {one.stat().st_size for one in place.out.glob("*.html")} <= {page.stat().st_size}
    if job == "revision":
        assert all(
            len(new.text) < len(old.text) for new, old in zip(story.passages, history[1][1].passages, strict=True)
        )


def _members(path):
    with ZipFile(path) as archive:
        assert archive.testzip() is None
        return archive.namelist()
