"""The one entry that runs a turn, for the chat, the command line and the evals alike."""

import asyncio
import os
from collections.abc import AsyncGenerator
from contextlib import ExitStack, suppress
from functools import partial

from langsmith import tracing_context

from agent.context import TurnContext
from agent.graph import graph
from agent.intake import take_in
from agent.state import TurnState
from backends.fair_queue import asker
from backends.models import Models
from store.store import Store
from story.errors import BusyError, StoreError, TalewrightError
from story.events import Event, Finished, Progress, Started
from story.turn import Message
from tools.past import Past


async def run_turn(store: Store, models: Models, conversation_id: str, message: Message) -> AsyncGenerator[Event, None]:
    """Use it under `contextlib.aclosing`. Leaving early stops the turn, and keeps what it has finished.

    An error before `Started` means that nothing was saved. After it, a `TalewrightError` is the failed turn's reply,
    and is raised only if that reply cannot be saved. The turn then reads as stopped.
    """
    events: asyncio.Queue[Event | None] = asyncio.Queue()
    task = asyncio.create_task(_run(TurnContext(store, conversation_id, message, models, events.put_nowait)))
    task.add_done_callback(lambda _: events.put_nowait(None))
    try:
        while event := await events.get():
            yield event
        task.result()
    except OSError as error:
        raise _unwritten(error) from error
    finally:
        task.cancel()
        await asyncio.wait([task])


def _unwritten(error: OSError) -> StoreError:
    """Any step may need a temporary file, and find the disk full."""
    return StoreError(f"A file could not be read or written: {error.strerror or error}.")


async def _run(context: TurnContext) -> None:
    asker.set(context.store.owner)
    bench = context.bench
    with await _turn_lock(context), context.store.turn_place():
        if context.message.uploads:
            bench.emit(Progress("Reading the files"))
        has_photo = asyncio.Event()
        on_photo = partial(asyncio.get_running_loop().call_soon_threadsafe, has_photo.set)
        intake = asyncio.ensure_future(asyncio.to_thread(take_in, context, on_photo))
        loading = asyncio.create_task(_load_ahead(context, has_photo))
        try:
            await asyncio.shield(intake)
            bench.emit(Started(context.turn, bench.story))
            await _work(context)
        except asyncio.CancelledError:
            # A thread cannot be stopped, and a message that it is saving must not be lost.
            with suppress(TalewrightError):
                await intake
                context.finish("stopped", ['Stopped. What was finished is kept: say "continue" for the rest.'])
            raise
        finally:
            loading.cancel()
    bench.emit(Finished(context.turn, bench.story))
    # The context is in reference cycles, so copies of the whole history would pile up until a full collection.
    context.earlier, bench.past = [], Past([], 0, context.store.story)


async def _turn_lock(context: TurnContext) -> ExitStack:
    """Held. It waits a second for a turn that is just ending, and the loop, which others share, goes on meanwhile."""
    held = ExitStack()
    for _ in range(20):
        with suppress(BusyError):
            held.enter_context(context.store.turn_lock(context.conversation, wait=0))
            return held
        await asyncio.sleep(0.05)
    held.enter_context(context.store.turn_lock(context.conversation, wait=0))
    return held


async def _load_ahead(context: TurnContext, has_photo: asyncio.Event) -> None:
    """Photos to be told will need the models, which can load while the rest are read. A paid job may ask first."""
    message = context.message
    told = [call.name == "tell_album" for call in message.calls] or [not message.text.lstrip().startswith("/")]
    if any(told) and not context.models.settings.paid():
        await has_photo.wait()
        with suppress(TalewrightError):  # The tool that needs them reports it.
            # A load outlives a message that is then refused, and so would a download.
            if not await asyncio.to_thread(context.models.downloads):
                await context.models.load()


async def _work(context: TurnContext) -> None:
    start: TurnState = {"pending": [], "remarks": [], "choices": (), "short_of_goal": False, "repairs": 0}
    for variable in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        # With either of these retired switches set and tracing off, LangChain refuses to run.
        os.environ.pop(variable, None)
    try:
        # A LangSmith key that lies in the environment would otherwise send every turn there.
        with tracing_context(enabled=False):
            await graph().ainvoke(start, context=context)
    except TalewrightError as error:
        context.finish("failed", [str(error)])
    except OSError as error:
        context.finish("failed", [str(_unwritten(error))])
    except Exception as error:
        context.finish("failed", [f"Something went wrong in Talewright ({type(error).__name__}: {error})."])
        raise
