"""Saving a message and its photos, before any model runs."""

from datetime import UTC, datetime
from functools import partial

from agent.context import TurnContext
from photos.intake import read_uploads
from story import limits
from story.base import new_id
from story.errors import LimitError
from story.history import line
from story.order import with_new
from story.story import Story
from story.turn import Turn


def take_in(context: TurnContext) -> None:
    """Blocks while photos are read. It raises only if the message was not saved."""
    store, message = context.store, context.message
    if len(message.text) > limits.MESSAGE_CHARACTERS:
        raise LimitError(
            f"The message has {len(message.text):,} characters, and the limit is {limits.MESSAGE_CHARACTERS:,}."
        )
    turns = store.turns(store.open_conversation(context.conversation))
    context.earlier = line(turns)
    story = store.story(context.earlier[-1]) if context.earlier else Story()
    try:
        intake = read_uploads(message.uploads, partial(store.keep_photo, context.conversation))
        photos = with_new(story.photos, intake.photos)
        if len(photos) > limits.PHOTOS_A_CONVERSATION:
            raise LimitError(
                f"That makes {len(photos):,} photos, and a conversation holds {limits.PHOTOS_A_CONVERSATION:,}."
            )
    except BaseException:
        store.keep_only_photos(context.conversation, {photo.id for turn in turns for photo in turn.photos})
        raise
    context.bench.story = story.but(photos=photos)
    turn = Turn(
        id=message.id or new_id(),
        conversation=context.conversation,
        number=len(turns) + 1,
        parent=context.earlier[-1].number if context.earlier else None,
        created=datetime.now(UTC),
        # A terminal hands on bytes that are not UTF-8 as lone surrogates, which no database takes.
        text=message.text.encode(errors="replace").decode(),
        photos=intake.photos,
        rejected=intake.rejected,
        version="",
    )
    context.turn = store.save(turn, context.bench.story)
