"""From a choice to a model that is ready to answer."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

from backends.base import Embedder, Model, Tuned
from backends.painting import Painter
from backends.relay import relayed
from backends.scoring import Scorer, read_record
from backends.speech import Listener
from backends.threads import in_background
from story.errors import ModelError
from story.events import Progress
from story.settings import ModelChoice

if TYPE_CHECKING:
    from backends.speech.voices import Voice

_Built = TypeVar("_Built")
_building = Lock()


async def open_model(choice: ModelChoice, report: Callable[[Progress], None]) -> Model:
    """`report` is called on the event loop."""
    if choice.url:
        report(Progress(f"Connecting to {choice.model}"))
        # LangChain takes seconds to import.
        await in_background(lambda: import_module("backends.endpoint.model"))
        from backends.endpoint.model import connect

        return await connect(choice)

    relay = relayed(report)
    return await in_background(lambda: _open_local(choice, relay))


async def open_tuned(model: Model, folder: Path) -> Tuned:
    from backends.local.model import LocalModel

    if not isinstance(model, LocalModel):
        raise ModelError(f"{model.name} does not run on this computer, so it cannot take the adapter in {folder}.")
    return await model.tuned(folder)


async def open_scorer(folder: Path, report: Callable[[Progress], None]) -> Scorer:
    record = read_record(folder)
    base = await open_model(ModelChoice(model=record.base), report)
    from backends.local.scorer import LocalScorer  # Only now, when torch has been imported off the event loop.

    return LocalScorer(base, await open_tuned(base, folder), record.weights)


async def open_embedder(choice: ModelChoice, cache: Path, report: Callable[[Progress], None]) -> Embedder:
    def build(folder: Path) -> Embedder:
        from backends.local.embedder import LocalEmbedder

        return LocalEmbedder(folder, choice.model, cache)

    relay = relayed(report)
    return await in_background(lambda: _fetch_and_build(choice.model, build, relay))


async def open_painter(choice: ModelChoice, report: Callable[[Progress], None]) -> Painter:
    def connect() -> Painter:
        from backends.painting.endpoint import EndpointPainter

        return EndpointPainter(choice)

    def build(folder: Path) -> Painter:
        from backends.painting.diffusion import DiffusionPainter

        return DiffusionPainter(folder, choice.model)

    relay = relayed(report)
    return await in_background(
        connect if choice.url else lambda: _fetch_and_build(choice.model, build, relay, paints=True)
    )


async def open_listener(choice: ModelChoice, report: Callable[[Progress], None]) -> Listener:
    def build(folder: Path) -> Listener:
        from backends.local.listener import LocalListener

        return LocalListener(folder, choice.model)

    relay = relayed(report)
    return await in_background(lambda: _fetch_and_build(choice.model, build, relay))


async def open_voice(name: str, report: Callable[[Progress], None]) -> "Voice":
    def fetch() -> "Voice":
        from backends.speech.voices import fetch_voice

        return fetch_voice(name, relay)

    relay = relayed(report)
    return await in_background(fetch)


def _open_local(choice: ModelChoice, report: Callable[[Progress], None]) -> Model:
    def build(folder: Path) -> Model:
        from backends.local.model import LocalModel

        return LocalModel(folder, choice.model, choice.strong)

    return _fetch_and_build(choice.model, build, report)


def _fetch_and_build(
    name: str, build: Callable[[Path], _Built], report: Callable[[Progress], None], paints: bool = False
) -> _Built:
    from backends.hub import DIFFUSERS, TRANSFORMERS, fetch

    folder = fetch(name, report, DIFFUSERS if paints else TRANSFORMERS)
    report(Progress(f"Loading {name}"))
    try:
        # Two threads that import transformers at once can each find the other's modules half made.
        with _building:
            return build(folder)
    except ModelError:
        raise
    except Exception as error:
        # torch, safetensors and tokenizers share no narrower base class.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Could not load {name} from {folder}: {cause}") from error
