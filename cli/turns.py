"""Running turns for `tell`, `say` and `replay --afresh`."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from backends.imports import import_for_good
from backends.models import Models
from cli.conversations import how_to_continue
from cli.exchange import message_of, outcome_of, plan_of
from cli.output import Output, note
from cli.progress import watching
from cli.render import as_record
from cli.story_file import hand_over
from store.settings import load_settings
from store.store import Store
from story.errors import TalewrightError
from story.events import Drafting, Estimate, Finished, Progress, Started
from story.story import Story
from story.turn import Message, Turn


def converse(
    store: Store, conversation_id: str, messages: Sequence[Message], output: Output, folder: Path | None = None
) -> Finished:
    """Prints each turn as it ends, and gives the last. A turn that fails ends the run with its cause.

    The files that a turn hands over are copied into `folder`.
    """
    # On Ctrl-C this cancels the running turn, which is how a turn is stopped, and then raises KeyboardInterrupt.
    finished = asyncio.run(_converse(store, _models(store), conversation_id, messages, output, folder))
    if finished.turn.choices:
        note(f'To choose, send its words: talewright say "..." --to {conversation_id}')
    note(f"Saved as conversation {conversation_id}.")
    return finished


def rehearse(store: Store, conversation_id: str | None, messages: Sequence[Message], output: Output) -> None:
    """Prints the plan for each message. None of them sees those before it, since none is carried out."""
    from agent.dry_run import dry_run

    async def plan_each(models: Models) -> None:
        for index, message in enumerate(messages):
            with watching() as show:
                turn, story = await dry_run(
                    store, models, conversation_id, message, lambda e: show(e) if isinstance(e, Progress) else None
                )
            _name_rejected(turn)
            record = as_record(turn, story) | {"conversation": conversation_id, "status": "planned"}
            output.result(record, _echoed(turn, plan_of(turn), index, len(messages)), wrap=True)

    asyncio.run(plan_each(_models(store)))
    note("A dry run: nothing was changed.")


def _models(store: Store) -> Models:
    models = Models(load_settings(store.home), store.home)
    note(models.describe())
    return models


async def _converse(
    store: Store, models: Models, conversation_id: str, messages: Sequence[Message], output: Output, folder: Path | None
) -> Finished:
    for index, message in enumerate(messages):
        finished = await _turn(store, models, conversation_id, message)
        turn = finished.turn
        turns = store.turns(conversation_id)
        before = store.story(turns[turn.parent - 1]) if turn.parent else Story()
        outcome = outcome_of(turn if turn.status == "done" else turn.but(reply=""), before, finished.story)
        paths: dict[str, Path] = {}
        try:
            if folder:
                paths.update((file.id, hand_over(store, conversation_id, file, folder)) for file in turn.files)
        except TalewrightError as error:
            raise TalewrightError(f"{error} Try: talewright export {conversation_id} FILE") from error
        finally:
            record = as_record(turn, finished.story, turns, paths)
            output.result(record, _echoed(turn, outcome, index, len(messages)), wrap=True)
            for path in () if output.as_json else paths.values():
                output.result({}, f"Wrote {path}")  # Unwrapped, so that it can be copied.
            if turn.usage.text:
                note(turn.usage.text)
        if turn.status != "done":
            where = f"Message {index + 1} of {len(messages)} failed: " if len(messages) > 1 else ""
            raise TalewrightError(f"{where}{turn.reply} {how_to_continue(conversation_id)}")
    return finished


def _echoed(turn: Turn, text: str, index: int, count: int) -> str:
    """Where there are several messages, each stands above what came of it."""
    return text if count == 1 else ("\n" if index else "") + "\n\n".join(filter(None, [message_of(turn), text]))


def _name_rejected(turn: Turn) -> None:
    for rejected in turn.rejected:
        note(f"Left out {rejected.name}: {rejected.cause}")


async def _turn(store: Store, models: Models, conversation_id: str, message: Message) -> Finished:
    started = False
    try:
        with watching() as show:
            import_for_good("agent.runner")  # LangGraph takes seconds, which a mistyped command should not wait for.
            from agent.runner import run_turn

            async with aclosing(run_turn(store, models, conversation_id, message)) as events:
                async for event in events:
                    if isinstance(event, Started):
                        started = True
                        _name_rejected(event.turn)
                    elif isinstance(event, Progress | Estimate | Drafting):
                        show(event)
                    elif isinstance(event, Finished):
                        finished = event
    except asyncio.CancelledError:
        note(f"Stopped; what was finished is saved. {how_to_continue(conversation_id)}" if started else "Stopped.")
        raise
    except TalewrightError as error:
        if started:
            raise TalewrightError(f"{error} {how_to_continue(conversation_id)}") from error
        raise
    return finished
