"""What a message would do: it is planned against the story as it is, and nothing is saved."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime

from langgraph.runtime import Runtime
from langsmith import tracing_context

from agent import nodes
from agent.context import TurnContext
from backends.models import Models
from photos.documents import read_documents
from photos.intake import read_uploads
from store.store import Store
from story import limits
from story.base import new_id
from story.errors import LimitError
from story.events import Event
from story.history import line
from story.moments import with_added
from story.story import Story
from story.turn import Message, Turn
from tools.past import Past


class _Unsaved(TurnContext):
    def _save(self, turn: Turn, story: Story) -> None:
        self.turn = turn


async def dry_run(
    store: Store, models: Models, conversation_id: str | None, message: Message, emit: Callable[[Event], None]
) -> tuple[Turn, Story]:
    """The turn as it would start, and the story that it was planned against. None is a conversation yet to begin."""
    if len(message.text) > limits.MESSAGE_CHARACTERS:
        raise LimitError(
            f"The message has {len(message.text):,} characters, and the limit is {limits.MESSAGE_CHARACTERS:,}."
        )
    turns = store.turns(conversation_id) if conversation_id else []
    files = await asyncio.to_thread(read_documents, message.uploads)
    past = Past(turns, len(turns), store.story)
    held = {photo.id for photo in past.story.album()}
    # With a `keep`, the files meet the same limits and the same decoding as in a real turn.
    intake = await asyncio.to_thread(read_uploads, files.others, lambda *_: None, held)
    context: TurnContext = _Unsaved(store, conversation_id or "", message, models, emit, line(turns))
    bench = context.bench
    bench.past = past
    bench.story = with_added(bench.past.story, intake.photos)
    bench.documents = files.documents
    bench.numbering = bench.story.photos
    context.turn = Turn(
        id=new_id(),
        conversation=context.conversation,
        number=len(turns) + 1,
        parent=len(turns) or None,
        created=datetime.now(UTC),
        text=message.text,
        photos=intake.photos,
        documents=files.documents,
        rejected=(*files.rejected, *intake.rejected),
        version="",
    )
    # The graph's own first step, so that a dry run cannot come to differ from a real one.
    with tracing_context(enabled=False):
        state = await nodes.plan(
            {"pending": [], "remarks": [], "choices": (), "short_of_goal": False, "repairs": 0},
            Runtime(context=context),
        )
    return context.turn.but(reply="\n".join(state["remarks"]), choices=state["choices"]), bench.story
