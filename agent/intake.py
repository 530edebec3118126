"""Saving a message and its files, before any model runs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from agent.context import TurnContext
from agent.rerun import documents_again
from photos.documents import read_documents
from photos.intake import read_uploads
from story import limits
from story.base import new_id
from story.errors import LimitError, NotFoundError, StoreError
from story.history import line
from story.moments import with_added
from story.photo import Photo
from story.turn import Turn
from tools.past import Past


def take_in(context: TurnContext, on_photo: Callable[[], object] = lambda: None) -> None:
    """Blocks while photos are read. It raises only if the message was not saved."""
    store, message = context.store, context.message
    if len(message.text) > limits.MESSAGE_CHARACTERS:
        raise LimitError(
            f"The message has {len(message.text):,} characters, and the limit is {limits.MESSAGE_CHARACTERS:,}."
        )
    turns = store.turns(store.open_conversation(context.conversation))
    parent = len(turns) if message.after is None else message.after
    if not 0 <= parent <= len(turns):
        raise NotFoundError(f"There is no turn {parent}.")
    context.earlier = line(turns, parent)
    context.bench.past = Past(turns, parent, store.story)
    if message.uploads:
        store.clear_unfinished()
    try:
        _save(context, turns, parent, on_photo)
    except BaseException:
        with suppress(StoreError):  # On a full disk this fails too, and the first cause is the one to give.
            store.keep_only_photos(context.conversation, {photo.id for turn in turns for photo in turn.pictures})
        raise


def _save(context: TurnContext, turns: Sequence[Turn], parent: int, on_photo: Callable[[], object]) -> None:
    store, message, story = context.store, context.message, context.bench.past.story
    files = read_documents(message.uploads)

    def keep(photo: Photo, original: Path, preview: bytes) -> None:
        store.keep_photo(context.conversation, photo, original, preview)
        on_photo()

    intake = read_uploads(files.others, keep, {photo.id for photo in (*story.album(), *message.photos)})
    sent = tuple({photo.id: photo for photo in (*message.photos, *intake.photos)}.values())
    story = with_added(story, sent)
    context.bench.story = story
    context.bench.numbering = story.photos
    context.turn = Turn(
        id=message.id or new_id(),
        conversation=context.conversation,
        number=len(turns) + 1,
        parent=parent or None,
        created=datetime.now(UTC),
        # A terminal hands on bytes that are not UTF-8 as lone surrogates, which no database takes.
        text=message.text.encode(errors="replace").decode(),
        photos=sent,
        documents=(*documents_again(message, turns), *files.documents),
        calls=message.calls,
        planned=not message.calls,
        rejected=(*files.rejected, *intake.rejected),
        version="",
    )
    context.bench.said = context.turn.text
    context.bench.documents = context.turn.documents
    context.record()
