"""What a tool works with: the story, the models, and a line to whoever is watching."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from random import Random
from time import perf_counter
from typing import Annotated, Literal, TypeVar

from langchain_core.tools import InjectedToolArg

from backends.base import Embedder, Model, OnText, Picture, Reply, Request, Tuned, Verdict
from backends.classifier import Classifier, open_classifier
from backends.models import Models, Roles
from backends.painting import Painter
from backends.scoring import Scorer
from photos.preview import open_preview
from store.store import Store
from story.edition import Handout
from story.errors import ModelError, UnansweredError
from story.events import Event, Progress
from story.illustration import following
from story.photo import Document, Photo
from story.rating import Rating
from story.settings import ROLES, Role, Settings
from story.story import OWN_VOICE, Story
from story.turn import LOCAL_OWNER, Choice, Step, ToolCall
from tools.asking import ask
from tools.language.things import CONDITIONS, Thing
from tools.meter import Meter
from tools.past import Past

_Loaded = TypeVar("_Loaded")
_First = TypeVar("_First")
_Second = TypeVar("_Second")
_Result = TypeVar("_Result", Reply, Verdict)


@dataclass(frozen=True)
class Outcome:
    reply: str
    short_of_goal: bool = False
    """Another try might do better."""
    choices: tuple[Choice, ...] = ()


class Bench:
    def __init__(
        self,
        store: Store,
        models: Models,
        emit: Callable[[Event], None],
        save: Callable[[Story], None],
        seed: int | None = None,
    ) -> None:
        self.story = Story()
        self.past = Past([], 0, store.story)
        self.numbering: tuple[Photo, ...] = ()
        """The order that the user's numbers refer to."""
        self.conversation = ""
        self.more_to_come = False
        """Another call of this turn follows the running one."""
        self.said = ""
        """The message of the running turn."""
        self.documents: tuple[Document, ...] = ()
        """Those that came with it."""
        self.shown: tuple[Photo, ...] = ()
        """The pictures that came with its reply, styled copies included."""
        self.files: tuple[Handout, ...] = ()
        """The files that its reply hands over."""
        self.rating: Rating | None = None
        self.without: frozenset[Step] = frozenset()
        self.judged: dict[tuple[str, str], float] = {}
        self.emit = emit
        self.after_change: Callable[[], None] | None = None
        self.leave: Callable[[ToolCall], None] = lambda _: None
        """From here on, "continue" is to run that call on the story as it is, in place of the running one."""
        self.meter = Meter(models.settings.token_ceiling)
        self.random = Random(secrets.randbits(63) if seed is None else seed)
        self.notices: tuple[str, ...] = ()
        self.store = store
        self._models = models
        self._save = save
        self._paid: list[Model] = []

    def change(self, story: Story) -> None:
        """Makes it the story, and saves it."""
        if story.illustrations:
            story = story.but(illustrations=following(story.illustrations, story.album()))
        if story != self.story:
            self._save(story)
            self.story = story
            if self.after_change:
                self.after_change()

    def show(self, picture: Photo) -> None:
        """Ties a picture that the conversation holds to this turn. Call it before the story names the picture."""
        if all(one.id != picture.id for one in self.shown):
            self.shown += (picture,)

    def notify(self, *notices: str) -> None:
        """Each is said once, at the end of the reply."""
        self.notices = tuple(dict.fromkeys((*self.notices, *notices)))

    async def roles(self) -> Roles:
        roles = await self._untimed(self._models.load(self.emit))
        self.notify(*roles.notices)
        self._paid = [getattr(roles, role) for role in ROLES if role in self._models.settings.paid()]
        return roles

    @property
    def is_shared(self) -> bool:
        """The turn is an account's on a server."""
        return self.store.owner != LOCAL_OWNER

    async def tuned(self, role: Literal["own_voice", "captioner"]) -> Tuned | None:
        """A voice is made of one person's writing, so no account of a server has it."""
        if role == "own_voice" and self.is_shared:
            return None
        return await self._untimed(self._models.tuned(role, self.emit))

    async def teller(self) -> Model:
        """Who writes the story's own text. Plans, titles and verdicts are always the plain writer's."""
        writer = (await self.roles()).writer
        if self.story.brief.shelf != OWN_VOICE:
            return writer
        try:
            tuned, why = await self.tuned("own_voice"), "No trained voice is switched on here."
        except ModelError as error:
            tuned, why = None, str(error)
        if not tuned:
            self.notify(f'{why} So I wrote without your voice. Say "stop using my voice" to hear no more of it.')
        return tuned or writer

    async def scorer(self) -> Scorer:
        return await self._untimed(self._models.scorer(self.emit))

    async def embedder(self) -> Embedder:
        return await self._untimed(self._models.embedder(self.emit))

    async def tool_caller(self) -> Model | None:
        writer = await self._untimed(self._models.tool_caller(self.emit))
        if writer and "writer" in self._models.settings.paid():
            self._paid.append(writer)
        return writer

    async def _untimed(self, loading: Awaitable[_Loaded]) -> _Loaded:
        start = perf_counter()
        try:
            return await loading
        finally:
            self.meter.leave_out(perf_counter() - start)

    async def writer_is_strong(self) -> bool:
        """The small writer is known not to be, so that a change by rule need not wait for it to load."""
        return not self._models.writes_small() and (await self.roles()).writer.abilities.strong

    @property
    def settings(self) -> Settings:
        return self._models.settings

    def at_endpoint(self, *roles: Role) -> bool:
        return all((choice := getattr(self.settings, role)) and choice.url for role in roles)

    @property
    def can_paint(self) -> bool:
        return self.settings.painter is not None

    async def paint(self, prompts: Sequence[str]) -> list[bytes]:
        """An image file for each prompt. One at a time, so that a failure wastes no picture that is under way."""
        pictures: list[bytes] = []
        for prompt in prompts:
            await self._painter()  # Its own progress comes first.
            self.emit(Progress("Painting", len(pictures), len(prompts)))
            pictures.append(await self.paint_after(prompt, ()))
        return pictures

    async def paint_after(self, prompt: str, references: Sequence[Photo]) -> bytes:
        """The painter is shown the references, wherever it is: see `tools/illustrating/sending.py`."""
        pictures = [self.picture(photo) for photo in references]
        file = await (await self._painter()).paint(prompt, self.seed(), self.emit, pictures)
        self.meter.count_picture()
        return file

    async def repaint(self, prompt: str, photo: Photo) -> bytes:
        """The painter is shown the photo, as in `paint_after`."""
        file = await (await self._painter()).repaint(prompt, self.seed(), self.emit, self.picture(photo))
        self.meter.count_picture()
        return file

    async def _painter(self) -> Painter:
        return await self._untimed(self._models.painter(self.emit))

    async def classifier(self) -> Classifier:
        return await self._untimed(open_classifier(self.emit))

    def models_in_use(self) -> str:
        return self._models.describe()

    def seed(self) -> int:
        return self.random.getrandbits(31)

    def picture(self, photo: Photo) -> Picture:
        files = self.store.files
        return Picture(
            f"{photo.id}-{photo.rotation}",
            lambda: open_preview(files.preview(photo.id), photo.rotation),
            files.folder(photo.id),
            lambda edge: open_preview(files.preview(photo.id), photo.rotation, edge),
        )

    async def write(self, model: Model, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        return await self._metered(model, lambda: model.write(requests, on_text)) if requests else []

    async def judge(self, model: Model, questions: Sequence[Request]) -> list[float]:
        """For each question, the probability of "yes"."""
        verdicts = await self._metered(model, lambda: model.judge(questions)) if questions else []
        return [verdict.yes for verdict in verdicts]

    async def _metered(self, model: Model, call: Callable[[], Awaitable[list[_Result]]]) -> list[_Result]:
        if paid := model in self._paid:
            self.meter.check_ceiling()
        before = self.meter.usage().round_trips
        try:
            results = await call()
        except UnansweredError as error:
            if photo := next((one for one in self.story.album() if error.picture.startswith(one.id)), None):
                raise ModelError(f"{error} It was shown {photo.name}.") from error
            raise
        self.meter.count(results, paid, before)
        return results

    async def look(self, questions: Sequence[tuple[Photo, Request]]) -> list[str]:
        """The vision model's replies, primers included. Each is asked once for all conversations."""
        vision = (await self.roles()).vision

        async def answer(requests: Sequence[Request]) -> list[str]:
            replies = await self.write(vision, requests)
            return [request.primer + reply.text for request, reply in zip(requests, replies, strict=True)]

        return await self._remembered(vision, questions, answer)

    async def sees(self, claims: Sequence[tuple[Photo, Thing]]) -> list[float]:
        """For each thing, the probability that its photo shows it."""
        vision = (await self.roles()).vision

        async def answer(requests: Sequence[Request]) -> list[str]:
            return [str(yes) for yes in await self.judge(vision, requests)]

        def question(photo: Photo, thing: Thing) -> Request:
            article = "any" if thing.plural else "an" if thing.phrase[0] in "aeiou" else "a"
            how = Request(picture=self.picture(photo), max_tokens=1)
            return ask(vision, "seen", how, thing=thing, article=article, condition=thing.head in CONDITIONS)

        questions = [(photo, question(photo, thing)) for photo, thing in claims]
        return [float(yes) for yes in await self._remembered(vision, questions, answer, unanswered="0.5")]

    async def _remembered(
        self,
        model: Model,
        questions: Sequence[tuple[Photo, Request]],
        answer: Callable[[Sequence[Request]], Awaitable[list[str]]],
        unanswered: str | None = None,
    ) -> list[str]:
        # Two servers may give one name, such as "default", to different models.
        name = f"{model.name} at {at.url}" if (at := self.settings.vision) and at.url else model.name
        keys = [
            (photo.id, sha256(repr((name, photo.rotation, r.prompt, r.primer, r.max_tokens)).encode()).hexdigest())
            for photo, r in questions
        ]
        known = self.store.results.get(keys)
        # By photo, so that a batch shares as few pictures as it can.
        missing = dict(sorted({k: r for k, (_, r) in zip(keys, questions, strict=True) if k not in known}.items()))
        if missing:
            fresh = dict(zip(missing, await answer(list(missing.values())), strict=True))
            self.store.results.put({key: said for key, said in fresh.items() if said != unanswered})
            known |= fresh
        return [known[key] for key in keys]


async def side_by_side(first: Awaitable[_First], second: Awaitable[_Second]) -> tuple[_First, _Second]:
    """If one fails, the other still finishes, so that what has been paid for is counted and kept."""
    one, other = await asyncio.gather(first, second, return_exceptions=True)
    if isinstance(one, BaseException):
        raise one
    if isinstance(other, BaseException):
        raise other
    return one, other


async def to_its_end(work: Callable[[], _First]) -> _First:
    """In a thread, for a change that may wait on a bucket. A stop waits for it, so that it never outlasts its turn."""
    task = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


OnBench = Annotated[Bench, InjectedToolArg]
"""The type of a tool's first argument, which planners do not see."""
