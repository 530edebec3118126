"""From a choice to a model that is ready to answer."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from backends.base import Model
from backends.threads import in_background
from story.errors import ModelError
from story.events import Progress
from story.settings import ModelChoice


async def open_model(choice: ModelChoice, report: Callable[[Progress], None]) -> Model:
    """`report` is called on the event loop."""
    if choice.url:
        report(Progress(f"Connecting to {choice.model}"))
        # LangChain takes seconds to import.
        await in_background(lambda: import_module("backends.endpoint.model"))
        from backends.endpoint.model import connect

        return await connect(choice)

    loop = asyncio.get_running_loop()

    def relay(progress: Progress) -> None:
        with suppress(RuntimeError):  # The loop has closed, and the process is on its way out.
            loop.call_soon_threadsafe(report, progress)

    return await in_background(lambda: _open_local(choice, relay))


def _open_local(choice: ModelChoice, report: Callable[[Progress], None]) -> Model:
    from backends.hub import fetch

    folder = fetch(choice.model, report)
    report(Progress(f"Loading {choice.model}"))
    try:
        from backends.local.model import LocalModel

        return LocalModel(folder, choice.model, choice.strong)
    except ModelError:
        raise
    except Exception as error:
        # torch, safetensors and tokenizers share no narrower base class.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Could not load {choice.model} from {folder}: {cause}") from error
