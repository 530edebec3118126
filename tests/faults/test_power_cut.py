"""No test can cut the power, so these watch the order in which things are forced onto the disk."""

import os
import shutil
import sys

import pytest

from store.atomic import replacing
from store.store import Store


@pytest.fixture
def synced(monkeypatch):
    """The size of each file or folder when it was last synced, by inode."""
    sizes, fsync = {}, os.fsync

    def noting(descriptor):
        fsync(descriptor)
        sizes[os.fstat(descriptor).st_ino] = os.fstat(descriptor).st_size

    monkeypatch.setattr(os, "fsync", noting)
    return sizes


def is_on_disk(path, synced):
    if path.is_dir():
        return path.stat().st_ino in synced or sys.platform == "win32"
    return synced.get(path.stat().st_ino) == path.stat().st_size


async def test_photos_are_on_the_disk_before_the_turn_that_names_them(talk, store, album, synced, monkeypatch):
    found, save = [], Store.save

    def checking(self, turn, story):
        for photo in () if found else turn.photos:
            folder = store.files.folder(photo.id)
            paths = [store.files.original(photo.id), store.files.preview(photo.id), folder, folder.parent]
            found.extend(is_on_disk(path, synced) for path in paths)
        return save(self, turn, story)

    monkeypatch.setattr(Store, "save", checking)
    await talk.say("/help", album)
    assert found == [True] * 12


def test_a_written_file_and_its_name_are_on_the_disk(tmp_path, synced):
    with replacing(tmp_path / "book") as file:
        file.write(b"Once upon a time")
    assert is_on_disk(tmp_path / "book", synced)
    assert is_on_disk(tmp_path, synced)


def test_every_commit_is_synced(store):
    with store._database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_photo_that_was_half_deleted_is_whole_when_it_is_sent_again(store, album, monkeypatch):
    photo, original, rmtree = "a" * 64, album / "a.jpg", shutil.rmtree
    store.files.add(photo, original, b"preview")

    def cut_short(folder, **options):
        if (folder / "original").exists():
            (folder / "original").unlink()
            raise KeyboardInterrupt
        rmtree(folder, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "rmtree", cut_short)
        store.files.remove(photo)
    store.files.add(photo, original, b"preview")
    assert store.files.original(photo).read_bytes() == original.read_bytes()
