"""Serves the chat with the scripted model. A test steers it by putting files beside the data folder.

With arguments, it is the `talewright` command.
"""

import asyncio
import sys
from pathlib import Path

import chat.studio
from backends.models import Models
from cli.main import main
from store.home import home_folder
from story.errors import ModelError
from story.events import Progress

# Not as `tests.fake`: outside pytest, that name finds a package that a dependency of Chainlit's installs.
sys.path.append(str(Path(__file__).parents[1]))
from fake import FakeEmbedder, FakeModel, FakeModels

EMBEDDER = FakeEmbedder()
TELLER = FakeModel()._teller


def is_set(name):
    return (home_folder().parent / name).exists()


async def held(name):
    while is_set(name):  # noqa: ASYNC110 (the signal comes from another process)
        await asyncio.sleep(0.02)


class Steered(FakeModel):
    def __init__(self):
        super().__init__()
        # Each load makes a new model. A new teller would start its sentences again, and they would be cut as repeats.
        self._teller = TELLER

    async def write(self, requests, on_text=None):
        if is_set("fail"):
            raise ModelError("The model is unwell.")
        await held("hold-writer")
        replies = await super().write(requests, on_text)
        if on_text:
            await held("hold-drafts")
        return replies


class SteeredModels(Models):
    """Describes the real choice, and loads the fake."""

    async def load(self, on_progress=None):
        if is_set("hold-download") and on_progress:
            on_progress(Progress("Downloading a model", 250_000_000, 1_020_000_000, "bytes"))
        await held("hold-download")
        return await FakeModels(Steered()).load(on_progress)

    async def embedder(self, on_progress=None):
        return EMBEDDER


chat.studio.Models = SteeredModels
raise SystemExit(main(sys.argv[1:] or ["--no-browser"]))
