"""Doing the library's work outside a conversation."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, TypeVar

from backends.models import Models
from cli.output import note
from cli.progress import watching
from store.settings import load_settings
from store.store import Store
from story.events import Progress
from story.settings import ModelChoice

if TYPE_CHECKING:
    from tools.bench import Bench

_Result = TypeVar("_Result")


class WithoutWriter(Models):
    """The library writes nothing, so the vision model stands in for the writer, which is never loaded."""

    writes = False

    def choices(self) -> tuple[ModelChoice, ModelChoice]:
        vision, _ = super().choices()
        return vision, vision


def on_bench(store: Store, work: Callable[["Bench"], Coroutine[None, None, _Result]], *, looks: bool) -> _Result:
    from tools.bench import Bench

    settings = load_settings(store.home)
    models = WithoutWriter(settings.but(writer=settings.vision), store.home)
    if looks:
        note(models.describe())
    try:
        with watching() as show:
            bench = Bench(store, models, lambda e: show(e) if isinstance(e, Progress) else None, lambda _: None)
            return asyncio.run(work(bench))
    except KeyboardInterrupt:
        note("Stopped; what was finished is saved. Run the same command to carry on.")
        raise
