"""The files in formats/ stand for those that people have kept. Every later version must open them whole."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from zipfile import ZipFile

import pytest

from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.settings import saved_settings
from store.store import Store
from story.history import line
from tests.store.formats.make import ARCHIVE, FOLDER, STORE, archive_shape, held, in_conversation, store_shape
from tests.talk import Talk


def recorded(fixture):
    return json.loads(fixture.with_suffix(".json").read_text(encoding="utf-8"))


def losses(expected, found, where=""):
    """Where `found` differs. Fields that it has gained are no loss."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return [at for key in expected for at in losses(expected[key], found.get(key, ...), f"{where}/{key}")]
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return losses(dict(enumerate(expected)), dict(enumerate(found)), where)
    return [] if expected == found else [where]


async def go_on(store, models, conversation):
    """Its photos are there, its last change can be undone, and it can be written on."""
    turns = store.turns(conversation)
    for photo in {photo for turn in turns for photo in turn.pictures}:
        assert sha256(store.files.original(photo.id).read_bytes()).hexdigest() == photo.id
        assert store.files.preview(photo.id).is_file()
    talk = Talk(store, models)
    talk.id = conversation
    await talk.say("undo")
    assert talk.story == store.story(turns[turns[-1].undo_to - 1]) != store.story(turns[-1])
    before = talk.texts
    await talk.say("Rewrite passage 2")
    assert [old == new for old, new in zip(before, talk.texts, strict=True)][:2] == [True, False]


@pytest.mark.parametrize("fixture", sorted(FOLDER.glob("store-*.zip")), ids=lambda path: path.stem)
async def test_a_kept_data_folder_opens_whole_and_goes_on(fixture, home, models, tmp_path):
    with ZipFile(fixture) as packed:
        packed.extractall(home)
    with closing(Store(home)) as store:
        store.verify()
        assert losses(recorded(fixture)["content"], held(store)) == []
        assert saved_settings(home).writer.model == "a-writer"
        assert [found.id for found in store.conversations("МЫ ВЫШЛИ")] == ["memoir"]
        for conversation in store.conversations():
            await go_on(store, models, conversation.id)
            export_conversation(store, conversation.id, tmp_path / "again.talewright")
            import_conversation(store, tmp_path / "again.talewright", read_uploads)


@pytest.mark.parametrize("fixture", sorted(FOLDER.glob("format-*-*.talewright")), ids=lambda path: path.stem)
async def test_a_kept_archive_opens_whole_and_goes_on(fixture, store, models):
    conversation = import_conversation(store, fixture, read_uploads)
    assert losses(recorded(fixture)["content"], in_conversation(store, conversation)) == []
    await go_on(store, models, conversation)


@pytest.mark.parametrize(
    ("fixture", "shape", "version"),
    [(STORE, store_shape, "store.schema.REVISION"), (ARCHIVE["memoir"], archive_shape, "store.archive_file.FORMAT")],
    ids=["store", "archive"],
)
def test_a_change_of_format_has_a_new_version_and_a_new_fixture(fixture, shape, version):
    assert fixture.exists(), "Run: python -m tests.store.formats.make"
    assert recorded(fixture)["shape"] == shape(), f"An older Talewright could not read this. Raise {version}."


def test_results_from_before_they_had_an_owner_are_the_local_owners(home):
    with ZipFile(FOLDER / "store-4.zip") as packed:
        packed.extractall(home)
    with closing(sqlite3.connect(home / "talewright.db")) as old:
        known = {(photo, key): value for photo, key, value in old.execute("SELECT * FROM results")}
    with closing(Store(home)) as store:
        assert store.results.get(list(known)) == known != {}


def test_format_1_opens(store):
    """The file stands for those that people have kept. Never write it again."""
    conversation = import_conversation(store, FOLDER / "format-1.talewright", read_uploads)
    turns = store.turns(conversation)
    story = store.story(turns[-1])
    assert store.conversation(conversation).title == "Format 1"
    assert [turn.number for turn in line(turns)] == [1, *range(3, 14)]
    assert store.story(turns[1]).title == "Lost"
    assert [(photo.name, photo.rotation) for photo in story.photos] == [("a.jpg", 0), ("b.jpg", 90), ("c.jpg", 0)]
    assert (story.passages[0].text, story.passages[0].locked) == ("Мы вышли рано. We set out early.", True)
    assert (story.photos[0].taken.year, story.captions[story.photos[1].id].text) == (1958, "Our gate")
    assert all(store.files.preview(photo.id).is_file() for photo in story.photos)


def test_format_2_opens(store):
    """Never write it again either."""
    conversation = import_conversation(store, FOLDER / "format-2.talewright", read_uploads)
    story = store.story(store.turns(conversation)[-1])
    assert all(photo.is_page and story.passage_of(photo.id).text for photo in story.photos)
    assert [store.files.preview(picture.id).is_file() for picture in story.fiction.pictures()] == [True] * 3
    assert (bool(story.photos), story.look, story.illustrations) == (True, "original", {})
