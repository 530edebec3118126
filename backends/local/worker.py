"""The thread that local models run on."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

import torch

from backends.fair_queue import FairQueue
from backends.local.hardware import release_memory
from story.errors import ModelError, TalewrightError

_Result = TypeVar("_Result")

# One thread for all models: they share the cores, and each further thread would bring its own pool of workers.
_worker = ThreadPoolExecutor(1, thread_name_prefix="model")
_queues: WeakValueDictionary[asyncio.AbstractEventLoop, FairQueue] = WeakValueDictionary()
_HANDED_OVER = 2
"""The job that runs and the next, so that the thread never waits for the event loop."""


class Cancelled(Exception):
    """Nobody is waiting for the result any more."""


async def on_worker(name: str, work: Callable[[], _Result]) -> _Result:
    loop = asyncio.get_running_loop()
    try:
        async with _queues.setdefault(loop, FairQueue()).place(lambda: _HANDED_OVER):
            return await loop.run_in_executor(_worker, _tidily, work)
    except TalewrightError:
        raise
    except Exception as error:
        # torch and transformers share no narrower base class.
        raise ModelError(f"{name} {_trouble(error)}") from error


def _tidily(work: Callable[[], _Result]) -> _Result:
    try:
        return work()
    finally:
        release_memory()


def _trouble(error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    # Only CUDA has a class for it. The CPU's and Apple's allocators raise a RuntimeError.
    if isinstance(error, torch.OutOfMemoryError | MemoryError) or re.search(
        r"DefaultCPUAllocator|out of memory", cause
    ):
        return "ran out of memory. Close other programs or choose a smaller model."
    return f"failed: {cause}"
