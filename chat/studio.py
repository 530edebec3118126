"""What every tab shares: the stores, and the models in use."""

import asyncio
import gc
import logging
from importlib import import_module
from pathlib import Path

from backends.imports import import_for_good
from backends.models import Models
from chat.visitor import visitor
from store.settings import has_settings, load_settings, save_settings, saved_settings
from store.site import Site
from store.store import Store
from story.errors import TalewrightError
from story.events import Progress
from story.settings import Settings

_STARTING = Progress("Getting the models ready")


class Studio:
    def __init__(self, home: Path, site: Site | None = None) -> None:
        """With a site, it is a shared server's."""
        self.home = home
        self._kept = site or Store(home)  # First: the settings of a newer version would only read as damaged.
        self.models = Models(load_settings(home), home)
        self.loading: Progress | None = None
        self.notices: tuple[str, ...] = ()
        """Why the last load failed, or what it had to do without."""
        self._preload: asyncio.Task[None] | None = None

    def store(self) -> Store:
        """The visitor's. The chat has no other way to a store."""
        return self._kept if isinstance(self._kept, Store) else self._kept.store(visitor.get())

    def close(self) -> None:
        self._kept.close()

    async def warm_up(self) -> None:
        """Gets ready for the first message. Nothing is downloaded until the user has chosen."""
        wanted = has_settings(self.home) or not await asyncio.to_thread(self.models.downloads)
        if wanted and self._preload is None:
            self.loading = _STARTING
        await asyncio.to_thread(import_for_good, "agent.runner")
        if wanted and self._preload is None:
            self.preload()

    async def choose(self, settings: Settings) -> None:
        """A turn that is running keeps the models it began with."""
        await asyncio.to_thread(save_settings, self.home, settings.but(embedder=saved_settings(self.home).embedder))
        in_force = load_settings(self.home)
        if in_force != self.models.settings:
            self.models = Models(in_force, self.home)
            gc.unfreeze()  # Or `import_for_good` would keep the old models in memory for good.
        self.preload()

    def preload(self) -> None:
        if self._preload:
            self._preload.cancel()
        self.loading, self.notices = _STARTING, ()
        self._preload = asyncio.create_task(self._load())

    async def _load(self) -> None:
        try:
            self.notices = (await self.models.load(self._note)).notices
            self.loading = None
            warming = await asyncio.to_thread(import_module, "agent.warming")
            await warming.warm_up(self.models)
        except TalewrightError as error:
            self.notices = (*self.notices, str(error))
        except Exception:
            logging.getLogger(__name__).exception("The models did not load")
            self.notices = ("The models did not load. The terminal has the details.",)
        self.loading = None

    def _note(self, progress: Progress) -> None:
        self.loading = progress
