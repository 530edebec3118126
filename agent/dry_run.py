"""What a message would do: it is planned against the story as it is, and nothing is saved."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime

from langsmith import tracing_context

from agent.planning.planner import plan
from backends.models import Models
from photos.intake import read_uploads
from store.store import Store
from story import limits
from story.base import new_id
from story.errors import LimitError
from story.events import Event
from story.history import line
from story.order import with_new
from story.story import Story
from story.turn import Message, Turn
from tools.bench import Bench


async def dry_run(
    store: Store, models: Models, conversation_id: str | None, message: Message, emit: Callable[[Event], None]
) -> tuple[Turn, Story]:
    """The turn as it would start, and the story that it was planned against. None is a conversation yet to begin."""
    if len(message.text) > limits.MESSAGE_CHARACTERS:
        raise LimitError(
            f"The message has {len(message.text):,} characters, and the limit is {limits.MESSAGE_CHARACTERS:,}."
        )
    turns = store.turns(conversation_id) if conversation_id else []
    earlier = line(turns)
    story = store.story(earlier[-1]) if earlier else Story()
    # With a `keep`, the files meet the same limits and the same decoding as in a real turn.
    intake = await asyncio.to_thread(read_uploads, message.uploads, lambda *_: None)
    bench = Bench(store, models, emit, lambda _: None, message.seed)
    bench.story = story.but(photos=with_new(story.photos, intake.photos))
    with tracing_context(enabled=False):
        planned = await plan(bench, message.text, intake.photos, earlier)
    turn = Turn(
        id=new_id(),
        conversation=conversation_id or "",
        number=len(turns) + 1,
        parent=len(turns) or None,
        created=datetime.now(UTC),
        text=message.text,
        photos=intake.photos,
        rejected=intake.rejected,
        calls=planned.calls,
        reply=planned.question,
        choices=planned.choices,
        version="",
        usage=bench.meter.usage(),
    )
    return turn, bench.story
