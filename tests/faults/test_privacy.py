"""The data folder is its user's alone, and nothing of a deleted conversation is in any of its files."""

import os
import re
import sqlite3
from contextlib import closing
from random import Random
from unittest.mock import patch

import pytest

from cli.main import main
from store.settings import save_settings
from store.store import Store
from story.errors import StoreError
from story.settings import Settings
from story.story import Passage, Story
from tests.chat.doing import photo_file, record
from tests.fake_painter import with_painter
from tests.talk import Talk
from tests.traces import holding, open_to_others

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


async def hold(talk, *messages):
    for text, *files in messages:
        turn = await talk.say(text, *files)
        assert turn.status == "done", turn.reply
    assert turn.files


def delete(conversation):
    """While the test's own store is open, as a running chat's would be, so that no last close tidies up."""
    assert main(["delete", conversation, "--yes"]) == 0


def files_in(home):
    return {path.relative_to(home).parts[0] for path in home.rglob("*") if path.is_file()}


@posix
async def test_nothing_is_open_to_others_whatever_the_umask_and_the_folder_were(home, models, album):
    before = os.umask(0)
    try:
        (home / "photos").mkdir(parents=True)
        (home / "talewright.db").touch()
        save_settings(home, Settings())
        with closing(Store(home)) as store:
            await hold(Talk(store, models), ("Our day", album), ("/export pdf",), ("/export markdown",))
            assert files_in(home) >= {"photos", "handouts", "settings.json", "pace.json", "talewright.db-wal"}
            assert open_to_others(home) == []
    finally:
        os.umask(before)


@posix
def test_a_folder_that_is_there_for_all_users_keeps_its_permissions(home):
    home.mkdir()
    home.chmod(0o1777)
    with closing(Store(home)):
        assert open_to_others(home) == [home]


async def test_a_memoir_goes_and_a_photo_that_another_uses_stays(talk, store, models, album, home):
    other = Talk(store, models)
    await other.say("Another day", album / "a.jpg")
    (shared,) = other.story.photos
    # A model that looks again is guided by the passage, and what it says is kept with the photo.
    store.results.put({(shared.id, "recaption"): "Zenobia's bridge."})
    own = photo_file(album / "zenobia-at-home.jpg", "plum")
    await hold(talk, ("A day with my sister Zenobia", album), ("/title Zenobia's Day",), ("/undo",), ("/export html",))
    store.rename(talk.id, "For Zenobia")
    crashed = home / "scratch" / "crashed"
    crashed.mkdir(parents=True)
    (crashed / "upload").write_bytes(own.read_bytes())
    ids = {photo.id for photo in talk.story.photos} - {shared.id}
    pictures = [path.read_bytes() for id_ in ids for path in store.files.folder(id_).iterdir()]
    traces = [b"Zenobia", b"zenobia", *pictures, *(id_.encode() for id_ in ids)]
    assert all(holding(home, trace) for trace in traces)

    delete(talk.id)

    assert [holding(home, trace) for trace in traces] == [[]] * len(traces)
    assert store.files.original(shared.id).read_bytes() == (album / "a.jpg").read_bytes()
    await hold(other, ("/rewrite 1",), ("/export html",))


async def test_a_fiction_goes_with_its_manuscript_cast_and_painted_pictures(talk, models, home, tmp_path):
    painter = with_painter(models)
    (manuscript := tmp_path / "start.txt").write_text("The keeper of Quillhaven lit the lamp. " * 9, encoding="utf-8")
    await hold(
        talk,
        ("Write me a story about a fox called Zenobia",),
        ("/persona a wise owl called Ottokar",),
        ("/illustrate",),
        ("/help", manuscript),
        ("/export html",),
    )
    traces = [b"Zenobia", b"zenobia", b"Ottokar", b"Quillhaven", b"\x89PNG", b"JFIF"]
    assert painter.prompts
    assert all(holding(home, trace) for trace in traces)
    delete(talk.id)
    assert [holding(home, trace) for trace in traces] == [[]] * len(traces)


async def test_a_branch_keeps_its_own_turns_and_no_later_one(talk, store, album, home):
    await talk.say("A day with my sister Zenobia", album)
    await talk.say("/title Quillhaven")
    await talk.say("/title Ottokar", after=1)
    branch = store.branch(talk.id, 1)
    assert holding(home, b"Quillhaven")
    delete(talk.id)
    assert [bool(holding(home, word)) for word in (b"Zenobia", b"Quillhaven", b"Ottokar")] == [True, False, False]
    assert all(store.files.original(photo.id).is_file() for photo in talk.story.photos)
    delete(branch)
    assert holding(home, b"Zenobia") == holding(home, b"JFIF") == []


async def test_the_photos_of_a_delete_that_was_cut_short_go_with_the_next(talk, store, album, home):
    await talk.say("/help", album)
    record(store, "next", "Hello", Story())
    with patch.object(store.files, "remove", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        store.delete(talk.id)
    assert holding(home, b"JFIF")
    store.delete("next")
    assert holding(home, b"JFIF") == []


@pytest.mark.parametrize("seed", range(3))
def test_conversations_that_shared_the_pages_of_the_database_leave_no_piece(store, home, seed):
    random, names = Random(seed), [f"secret{number}" for number in range(6)]
    for name in random.choices(names, k=80):
        message, draft, text = (f"{name} " * random.randint(1, 80) for _ in range(3))
        turn = record(store, name, message, Story(passages=(Passage(text=draft),)), status="running")
        store.save(turn.but(status="done", reply=text), Story(passages=(Passage(text=text),)))
    for name in names:
        assert holding(home, name.encode())
        store.delete(name)
        assert holding(home, name.encode()) == []


def test_a_delete_says_so_if_a_reader_keeps_the_text_on_the_disk(store, home):
    for name in ("first", "second"):
        record(store, name, f"The {name} secret", Story())
    with store._database._engine.connect() as pooled:
        pooled.exec_driver_sql("PRAGMA busy_timeout=10")
    with closing(sqlite3.connect(home / "talewright.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM turns")
        with pytest.raises(StoreError, match=re.escape("until the next delete: another program is reading")):
            store.delete("first")
    store.delete("second")
    assert holding(home, b"secret") == []
