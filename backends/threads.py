"""Long blocking work that must not hold up Ctrl-C."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

_Result = TypeVar("_Result")


async def in_background(work: Callable[[], _Result]) -> _Result:
    """Like `asyncio.to_thread`, but Python does not wait for the work at exit."""
    outcome: Future[_Result] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as error:  # noqa: BLE001 - raised again in the caller
                outcome.set_exception(error)

    Thread(target=run, name="loading", daemon=True).start()
    return await asyncio.wrap_future(outcome)
