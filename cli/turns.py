"""Running turns for `tell` and `say`."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from backends.models import Models
from cli.conversations import how_to_continue
from cli.output import Output, note
from cli.progress import watching
from cli.render import as_record, as_text
from store.settings import load_settings
from store.store import Store
from story.errors import TalewrightError
from story.events import Drafting, Finished, Progress, Started
from story.turn import Message


def converse(store: Store, conversation_id: str, messages: Sequence[Message], output: Output) -> Finished:
    """Prints each turn as it ends, and gives the last. A turn that fails ends the run with its cause."""
    models = Models(load_settings(store.home), store.home)
    note(models.describe())
    # On Ctrl-C this cancels the running turn, which is how a turn is stopped, and then raises KeyboardInterrupt.
    finished = asyncio.run(_converse(store, models, conversation_id, messages, output))
    note(f"Saved as conversation {conversation_id}.")
    return finished


async def _converse(
    store: Store, models: Models, conversation_id: str, messages: Sequence[Message], output: Output
) -> Finished:
    known = any(conversation.id == conversation_id for conversation in store.conversations())
    shown = as_text(store.story(store.turns(conversation_id)[-1])) if known else ""
    for number, message in enumerate(messages, 1):
        finished = await _turn(store, models, conversation_id, message)
        turn, story = finished.turn, as_text(finished.story)
        parts = [story if story != shown else "", turn.reply if turn.status == "done" else ""]
        if len(messages) > 1:
            parts.insert(0, ("\n" if number > 1 else "") + f"> {message.text}")
        output.result(as_record(turn, finished.story), "\n\n".join(filter(None, parts)), wrap=True)
        if turn.status != "done":
            where = f"Message {number} of {len(messages)} failed: " if len(messages) > 1 else ""
            raise TalewrightError(f"{where}{turn.reply} {how_to_continue(conversation_id)}")
        shown = story
    return finished


async def _turn(store: Store, models: Models, conversation_id: str, message: Message) -> Finished:
    started = False
    try:
        with watching() as show:
            from agent.runner import run_turn  # LangGraph takes seconds, which a mistyped command should not wait for.

            async with aclosing(run_turn(store, models, conversation_id, message)) as events:
                async for event in events:
                    if isinstance(event, Started):
                        started = True
                        for rejected in event.turn.rejected:
                            note(f"Left out {rejected.name}: {rejected.cause}")
                    elif isinstance(event, Progress | Drafting):
                        show(event)
                    elif isinstance(event, Finished):
                        finished = event
    except asyncio.CancelledError:
        note(f"Stopped; what was finished is saved. {how_to_continue(conversation_id)}" if started else "Stopped.")
        raise
    return finished
