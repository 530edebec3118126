"""Photos in, a book out: the worker itself, in the batch's own process or in one of Ray's."""

import asyncio
import os
import socket
from contextlib import aclosing, closing
from pathlib import Path

from agent.telling import need_a_photo, telling
from backends.imports import import_for_good
from backends.models import Models
from backends.opening import open_model
from backends.trial import look
from jobs.batch.work import Made, Order, Report, UnfitError
from store.scratch import Scratch
from store.store import Store
from story.base import new_id
from story.errors import ModelError, TalewrightError, UnansweredError
from story.events import Event, Finished, Progress
from story.photo import Upload
from story.turn import Message


class Press:
    """Each album has a store of its own in a scratch folder, so no conversation or photo outlasts it."""

    def __init__(self, models: Models, home: Path) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._models, self._home = models, home
        self._scratch: Scratch | None = None
        self._photos: list[Upload] = []

    async def start(self, report: Report) -> None:
        import_for_good("agent.runner")
        try:
            await self._models.load(report)
        except TalewrightError as error:
            raise UnfitError(str(error)) from error

    async def add(self, name: str, photo: bytes) -> None:
        path = self._folder() / f"photo-{len(self._photos)}"
        path.write_bytes(photo)
        self._photos.append(Upload(path, name))

    async def make(self, order: Order, report: Report) -> Made:
        """The cost at a paid endpoint counts as agreed."""
        from agent.consent import GO_AHEAD, waiting

        def emit(event: Event) -> None:
            if isinstance(event, Progress):
                report(event)

        await asyncio.to_thread(need_a_photo, self._photos)
        with closing(Store(self._folder() / "store")) as store:
            conversation = new_id()
            finished = await self._turn(store, conversation, telling(order.brief, self._photos, order.seed), report)
            left_out = [f"Left out {file.name}: {file.cause}." for file in finished.turn.rejected]
            if calls := waiting(finished.turn):
                finished = await self._turn(
                    store, conversation, Message(GO_AHEAD, calls=calls, seed=order.seed), report
                )
            story, path = finished.story, self._folder() / f"book{order.ending}"
            if finished.turn.status != "done":
                await self._check_endpoints()
                raise TalewrightError(finished.turn.reply)
            if not any(passage.text.strip() for passage in story.passages):
                raise ModelError("The model wrote no usable passage.")
            warnings = await order.options.write(store, story, order.format, path, emit)
        return Made(path.read_bytes(), story.title, len(story.passages), (*left_out, *warnings), finished.turn.usage)

    async def clear(self) -> None:
        if self._scratch:
            self._scratch.close()
        self._scratch, self._photos = None, []

    def _folder(self) -> Path:
        self._scratch = self._scratch or Scratch(self._home)
        return self._scratch.folder

    async def _turn(self, store: Store, conversation: str, message: Message, report: Report) -> Finished:
        from agent.runner import run_turn

        async with aclosing(run_turn(store, self._models, conversation, message)) as events:
            async for event in events:
                if isinstance(event, Progress):
                    report(event)
                elif isinstance(event, Finished):
                    finished = event
        return finished

    async def _check_endpoints(self) -> None:
        """Tells an album that a model will not take from an endpoint that takes nothing."""
        settings = self._models.settings
        try:
            for choice in {settings.vision, settings.writer}:
                if choice and choice.url:
                    model = await open_model(choice, lambda _: None)
                    if choice == settings.vision:
                        await look(model)
        except UnansweredError:
            return
        except ModelError as error:
            raise UnfitError(str(error)) from error
