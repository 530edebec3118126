import os
import time

import pytest

from photos.intake import read_uploads
from store import cache
from store.archive import export_conversation, import_conversation
from story.errors import StoreError
from tests.services import free_ports
from tests.store.making import add_turn, contents, on

pytestmark = on("bucket")


def cached(store):
    return [path for path in (store.home / "cache").rglob("*") if path.is_file()]


def age(paths, seconds):
    for path in paths:
        os.utime(path, (time.time() - seconds,) * 2)


@pytest.fixture
def cut_off(store, store_of, monkeypatch):
    """A replica that cannot reach the bucket."""
    with monkeypatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_ports(1)[0]}")
        return store_of(store.owner)


async def test_another_replica_carries_on_and_a_delete_empties_the_bucket(told, store, store_of, s3, bucket_env):
    told.store = second = store_of(store.owner)
    await told.do("export", format="pdf")
    (handout,) = told.events[-1].turn.files
    assert store.handouts.has(told.id, handout.id)
    assert not any("handouts" in path.parts for path in cached(store))
    assert store.handouts.file(told.id, handout.id).read_bytes().startswith(b"%PDF")
    assert store.handouts.preview(told.id, handout.id, 1).read_bytes().startswith(b"\x89PNG")
    assert {path.stat().st_mode & 0o077 for path in cached(second)} == {0}

    export_conversation(store_of(store.owner), told.id, file := store.home / "file")
    ben = store_of("ben")
    moved = import_conversation(ben, file, read_uploads)
    assert contents(ben, moved)[0] == contents(store, told.id)[0]
    store.delete(told.id)
    assert len(s3.keys(bucket_env)) == 6
    ben.delete(moved)
    assert s3.keys(bucket_env) == []


def test_a_photo_that_was_deleted_elsewhere_is_uploaded_again(store, store_of, album):
    add_turn(store, "walk", "First", album / "a.jpg")
    store_of(store.owner).delete("walk")
    (photo,) = add_turn(store, "next", "Again", album / "a.jpg").photos
    assert store_of(store.owner).files.original(photo.id).read_bytes() == (album / "a.jpg").read_bytes()


def test_copies_go_when_they_are_old_or_too_many_and_come_back_when_asked_for(store, album, monkeypatch):
    photo, _ = add_turn(store, "walk", "Two", album / "a.jpg", album / "b.jpg").photos
    age(cached(store), cache.KEPT_SECONDS + 1)
    asked = store.files.preview(photo.id)
    cache.sweep(store.home / "cache")
    assert cached(store) == [asked]
    monkeypatch.setattr(cache, "KEPT_BYTES", 1)
    age([asked], cache.SPARED_SECONDS + 1)
    original = store.files.original(photo.id)
    cache.sweep(store.home / "cache")
    assert (cached(store), original.read_bytes()) == ([original], (album / "a.jpg").read_bytes())


async def test_a_bucket_that_fails_acknowledges_nothing_and_loses_nothing(talk, store, cut_off, album, s3, bucket_env):
    (photo,) = add_turn(store, "walk", "Mine", album / "a.jpg").photos
    talk.store = cut_off
    with pytest.raises(StoreError, match="Cannot save a file in the server's bucket"):
        await talk.say("/help", album / "b.jpg")
    assert (store.turns(talk.id), store.held_photos(talk.id), len(s3.keys(bucket_env))) == ([], set(), 2)
    with pytest.raises(StoreError, match="Cannot read a file from the server's bucket"):
        cut_off.files.preview(photo.id)
    with pytest.raises(StoreError, match="its photos stay until your next delete"):
        cut_off.delete("walk")
    store.delete(talk.id)
    assert (s3.keys(bucket_env), store.bytes_used()) == ([], 0)


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("AWS_SECRET_ACCESS_KEY", "wrong", "SignatureDoesNotMatch"),
        ("TALEWRIGHT_BUCKET", "s3://missing", "NoSuchBucket"),
        ("TALEWRIGHT_BUCKET", "s3://key:secret@bucket", "must read s3://"),
        ("TALEWRIGHT_PHOTOS", "/anywhere", "not both"),
        ("TALEWRIGHT_USER_TURNS", "0", "TALEWRIGHT_USER_TURNS must be a whole number"),
        ("TALEWRIGHT_USER_STORAGE_MB", "5 GB", "not '5 GB'"),
    ],
)
def test_a_wrong_setting_is_named(replica, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(StoreError, match=cause):
        replica().check()
