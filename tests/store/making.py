"""Conversations written straight into a store, with real photos."""

from datetime import UTC, datetime
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from photos.intake import read_uploads
from story.base import new_id
from story.order import with_new
from story.photo import Upload
from story.story import Passage, Story
from story.turn import Turn


def on(*backends):
    return pytest.mark.parametrize("backend", backends)


def add_turn(store, conversation, text="Tell it", *paths, after=None, **fields):
    """The message becomes the story's title and all its passages."""
    turns = store.turns(store.open_conversation(conversation))
    parent = len(turns) if after is None else after
    sent = read_uploads([Upload(path, path.name) for path in paths], partial(store.keep_photo, conversation)).photos
    photos = with_new(store.story(turns[parent - 1]).photos if parent else (), sent)
    passages = tuple(Passage(id=photo.id[:12], photos=(photo.id,), text=text) for photo in photos)
    turn = Turn(
        id=new_id(),
        conversation=conversation,
        number=len(turns) + 1,
        parent=parent or None,
        created=datetime.now(UTC),
        text=text,
        photos=sent,
        version="",
        status="done",
    )
    return store.save(turn.but(**fields), Story(title=text, photos=photos, passages=passages))


def hand_out(store, conversation, content, handout_id="0" * 12):
    store.handouts.prepare(conversation, handout_id).write_bytes(content)
    store.handouts.finish(conversation, handout_id, ())
    return handout_id


def contents(store, conversation):
    """Everything that a copy of it must have."""
    return [(turn.but(conversation=""), store.story(turn)) for turn in store.turns(conversation)]


def photo_folders(store):
    return {path.name for path in store.files.folder("0" * 64).parent.iterdir()}


def members_of(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(file, members, method=ZIP_DEFLATED):
    with ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
