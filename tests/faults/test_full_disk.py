"""A disk that fills in the middle of the work. The system and SQLite really refuse the writes."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from tests.faults.jobs import check_can_be_finished, check_nothing_lost, needs_fork, spread

pytestmark = needs_fork

FILLS = {"telling": 6, "revision": 2, "fiction": 2, "handout": 3, "import": 4, "archive": 2, "book": 2}


def refuse_file_writes():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def refuse_new_pages():
    """SQLite then gives the error that it gives for ENOSPC, but only for a write that needs more room."""
    event.listen(Engine, "begin", lambda connection: connection.exec_driver_sql("PRAGMA max_page_count=1").close())


def fill_and_recover(before, whole, job, at, fill, folder):
    place = before.copy(folder)
    ran = place.run(job, at, fill)
    assert ran.status == 1
    cause = ran.printed.splitlines()[-1]
    assert any(words in cause for words in ("the disk is full", "File too large")), cause
    assert not any(words in ran.printed for words in ("Unexpected", "Traceback", "went wrong", "Errno", "Left out"))
    assert ("say continue" in cause) == bool(ran.shown), cause
    assert [*place.folder.rglob("*.part"), *place.home.glob("photos/incoming*"), *place.temporary.iterdir()] == []
    check_can_be_finished(place, job, check_nothing_lost(place, before, ran), whole)


@pytest.mark.long
@pytest.mark.parametrize(("job", "index"), [(job, index) for job, fills in FILLS.items() for index in range(fills)])
def test_a_full_disk_is_named_and_loses_nothing(before, undisturbed, job, index, tmp_path):
    whole, steps = undisturbed(job)
    # After these, nothing more is written to the database or to the file.
    last = len(steps) - steps[::-1].index("commit") if "commit" in steps else steps.index("fsync")
    at = spread(steps[:last], FILLS[job], job)[index]
    fill_and_recover(before, whole, job, at, refuse_file_writes, tmp_path / "place")


@pytest.mark.parametrize("step", ["os.mkdir home", "open tmp", "fsync"])
@pytest.mark.parametrize("job", ["telling", "import"])
def test_a_disk_that_fills_as_the_store_opens_or_photos_are_unpacked_or_saved(before, undisturbed, job, step, tmp_path):
    whole, steps = undisturbed(job)
    fill_and_recover(before, whole, job, steps.index(step), refuse_file_writes, tmp_path / "place")


def test_a_disk_that_fills_as_captions_are_cached(before, undisturbed, tmp_path):
    whole, steps = undisturbed("telling")
    fill_and_recover(before, whole, "telling", steps.index("cache"), refuse_file_writes, tmp_path / "place")


@pytest.mark.parametrize("job", ["telling", "fiction", "import"])
def test_a_database_that_cannot_grow(before, undisturbed, job, tmp_path):
    whole, _ = undisturbed(job)
    tight = before.copy(tmp_path / "tight")
    with closing(sqlite3.connect(tight.home / "talewright.db")) as database:
        database.execute("VACUUM")
    fill_and_recover(tight, whole, job, 0, refuse_new_pages, tmp_path / "place")


def test_the_chat_names_a_full_disk_and_continues_once_there_is_room(album, tmp_path, monkeypatch):
    # Importing Chainlit writes files and changes the process.
    monkeypatch.setenv("CHAINLIT_APP_ROOT", str(tmp_path))
    command = [sys.executable, "-m", "tests.faults.full_chat", str(album)]
    printed = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True, text=True).stdout
    unsaved, cut_short, continued = json.loads(printed.splitlines()[-1])
    assert (unsaved["status"], cut_short["status"], continued["status"]) == ("failed", "failed", "done")
    assert "the disk is full" in unsaved["text"]
    assert unsaved["text"].endswith("This message was not saved.")
    assert "the disk is full" in cut_short["text"]
    assert "not saved" not in cut_short["text"]
    assert "3 passages" in continued["text"]
