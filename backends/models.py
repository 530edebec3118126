"""The models in use, by role: loaded once, when they are first needed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from backends import profiles
from backends.base import Embedder, Model, Tuned
from backends.opening import open_embedder, open_listener, open_model, open_painter, open_scorer, open_tuned
from backends.painting import Painter
from backends.scoring import Scorer
from backends.shared import SharedLoad
from backends.speech import Listener
from backends.threads import in_background
from story.base import Frozen
from story.errors import ModelError
from story.events import Progress
from story.settings import ModelChoice, Settings, on_this_computer


@dataclass(frozen=True)
class Roles:
    vision: Model
    writer: Model
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Download:
    model: str
    size: int | None
    """Bytes, roughly; None where only the hub knows."""


class _SelfTest(Frozen):
    model: str
    shortcoming: str | None


class Models:
    writes = True
    """If not, no writer is said to be at work."""

    def __init__(self, settings: Settings, home: Path) -> None:
        self.settings = settings
        self._record = home / "self-test.json"
        self._profile = {"small": profiles.SMALL, "large": profiles.LARGE}.get(settings.profile)
        self._opened: dict[ModelChoice, Model] = {}
        self._tuned: dict[str, tuple[list[int], Tuned]] = {}
        self._vectors = home / "vectors"
        self._roles = SharedLoad(self._load)
        self._embedder = SharedLoad(self._load_embedder)
        self._painter = SharedLoad(self._load_painter)
        self._listener = SharedLoad(self._load_listener)
        self._scorer = SharedLoad(self._load_scorer)
        self._report = self._roles.report

    async def load(self, on_progress: Callable[[Progress], None] | None = None) -> Roles:
        """Callers share one load, which outlives a cancelled caller. After a failure, the next call tries again."""
        return await self._roles.get(on_progress)

    async def writer(self, on_progress: Callable[[Progress], None]) -> Model:
        """Without the vision model, for a caller that has these models to itself."""
        if self._undecided():
            await self._decide()
        choice = self.choices()[1]
        return self._opened.get(choice) or await open_model(choice, on_progress)

    async def tuned(
        self, role: Literal["own_voice", "captioner"], on_progress: Callable[[Progress], None] | None = None
    ) -> Tuned | None:
        """The writer or the vision model with that adapter, if one is set. One that was trained anew is read anew."""
        if not (adapter := getattr(self.settings, role)):
            return None
        plays, what = ("writer", "writer") if role == "own_voice" else ("vision", "vision model")
        if (choice := getattr(self.settings, plays)) and choice.url:
            raise ModelError(
                f"The adapter in {adapter.model} needs a {what} on this computer, and yours is {_named(choice)}."
            )
        model = getattr(await self.load(on_progress), plays)
        folder, saved = _files(adapter)
        if role not in self._tuned or self._tuned[role][0] != saved:
            self._tuned[role] = saved, await open_tuned(model, folder)
        return self._tuned[role][1]

    async def embedder(self, on_progress: Callable[[Progress], None] | None = None) -> Embedder:
        """Shared as `load` is, and loads neither the vision model nor the writer."""
        return await self._embedder.get(on_progress)

    async def painter(self, on_progress: Callable[[Progress], None] | None = None) -> Painter:
        """Shared as `load` is, and loads no other model."""
        return await self._painter.get(on_progress)

    async def listener(self, on_progress: Callable[[Progress], None] | None = None) -> Listener:
        """Shared as `load` is, and loads no other model."""
        return await self._listener.get(on_progress)

    async def scorer(self, on_progress: Callable[[Progress], None] | None = None) -> Scorer:
        """Shared as `load` is, and loads no other model."""
        return await self._scorer.get(on_progress)

    async def tool_caller(self, on_progress: Callable[[Progress], None] | None = None) -> Model | None:
        """The writer, if it can call tools. Only one at an endpoint can, so this loads nothing on this computer."""
        choice = self.settings.writer
        if not choice or not choice.url or choice.strong is False:
            return None
        if choice not in self._opened:
            self._opened.setdefault(choice, await open_model(choice, on_progress or (lambda _: None)))
        return self._opened[choice] if self._opened[choice].abilities.tool_calls else None

    def embedder_choice(self) -> ModelChoice:
        return self.settings.embedder or ModelChoice(model=profiles.EMBEDDER)

    def listener_choice(self) -> ModelChoice:
        return self.settings.listener or ModelChoice(model=profiles.LISTENER)

    def voice_choice(self) -> ModelChoice:
        return self.settings.voice or ModelChoice(model=profiles.VOICE)

    def choices(self) -> tuple[ModelChoice, ModelChoice]:
        """Vision and writer. Until a load has looked at the hardware, "auto" is what passed before, or else small."""
        tested = self._self_test()
        profile = self._profile or (profiles.LARGE if tested and not tested.shortcoming else profiles.SMALL)
        return (
            self.settings.vision or ModelChoice(model=profile.vision),
            self.settings.writer or ModelChoice(model=profile.writer),
        )

    def writes_small(self) -> bool:
        return self.choices()[1] == ModelChoice(model=profiles.SMALL.writer)

    def downloads(self) -> list[Download]:
        """The local models that are not on disk. Opens no connection and imports no torch."""
        from backends.hub import DIFFUSERS, TRANSFORMERS, is_folder, on_disk

        chosen = [(choice, TRANSFORMERS) for choice in (*self.choices(), self.embedder_choice())]
        local = {one.model: as_ for one, as_ in (*chosen, (self.settings.painter, DIFFUSERS)) if one and not one.url}
        missing = [name for name, layout in local.items() if not is_folder(name) and not on_disk(name, layout)]
        return [Download(name, profiles.DOWNLOAD_BYTES.get(name)) for name in missing]

    def speech_downloads(self) -> list[Download]:
        """As `downloads`, for the listener and the voice, without which a story can be told."""
        from backends.hub import is_folder, on_disk
        from backends.speech.voices import is_missing

        listener, voice = self.listener_choice().model, self.voice_choice().model
        missing = {listener: not is_folder(listener) and not on_disk(listener), voice: is_missing(voice)}
        return [Download(name, profiles.DOWNLOAD_BYTES.get(name)) for name in missing if missing[name]]

    def describe(self) -> str:
        """Which models are in use, and what leaves this computer."""
        vision, writer = self.choices()
        if (vision.model, vision.url) == (writer.model, writer.url):
            who = f"{_named(vision)} looks at the photos{' and writes' * self.writes}"
        else:
            who = f"{_named(vision)} looks at the photos, and {_named(writer)} writes"
        if self._undecided() and not self._self_test():
            who += f" (with a large enough GPU, the local model is {profiles.LARGE_MODEL})"
        if painter := self.settings.painter:
            who += f"; {_named(painter)} paints"
        return f"{who}. {_what_leaves(vision, writer, painter)}"

    async def _load(self) -> Roles:
        notices = await self._decide() if self._undecided() else ()
        seeing, writing = self.choices()
        vision = await self._open(seeing)
        if not vision.abilities.images:
            raise ModelError(f"{vision.name} reads text only, so it cannot look at photos. Choose a vision model.")
        return Roles(vision, await self._open(writing), notices)

    async def _load_embedder(self) -> Embedder:
        return await open_embedder(self.embedder_choice(), self._vectors, self._embedder.report)

    async def _load_listener(self) -> Listener:
        return await open_listener(self.listener_choice(), self._listener.report)

    async def _load_scorer(self) -> Scorer:
        if not self.settings.scorer:
            raise ModelError("No scorer is chosen. Train one with: talewright train continuation SHELF")
        return await open_scorer(_folder(self.settings.scorer), self._scorer.report)

    async def _load_painter(self) -> Painter:
        if not self.settings.painter:
            raise ModelError("No painter is chosen. Choose one with: talewright models --painter MODEL")
        return await open_painter(self.settings.painter, self._painter.report)

    async def _open(self, choice: ModelChoice) -> Model:
        if choice not in self._opened:
            self._opened[choice] = await open_model(choice, self._report)
        return self._opened[choice]

    def _undecided(self) -> bool:
        return self._profile is None and not (self.settings.vision and self.settings.writer)

    async def _decide(self) -> tuple[str, ...]:
        """Settles the "auto" profile, and gives the notices."""
        self._report(Progress("Checking this computer"))
        if await in_background(_accelerator_memory) < profiles.LARGE_MEMORY:
            self._profile = profiles.SMALL
            return ()
        try:
            problem = await self._prove_large()
        except ModelError as error:
            # Not remembered: the next download or load may well succeed.
            problem = str(error).rstrip(".")
        self._profile = profiles.SMALL if problem else profiles.LARGE
        return (f"Using the small models in place of {profiles.LARGE_MODEL}: {problem}.",) if problem else ()

    async def _prove_large(self) -> str | None:
        from backends.trial import shortcoming

        tested = self._self_test()
        if tested and tested.shortcoming:
            return tested.shortcoming
        choice = ModelChoice(model=profiles.LARGE_MODEL)
        model = await self._open(choice)
        if tested:
            return None
        self._report(Progress(f"Testing {choice.model}"))
        if problem := await shortcoming(model):
            del self._opened[choice]
        with suppress(OSError):  # Unrecorded, the test merely runs again.
            self._record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._record.touch(0o600)
            self._record.write_text(_SelfTest(model=choice.model, shortcoming=problem).model_dump_json(), "utf-8")
        return problem

    def _self_test(self) -> _SelfTest | None:
        try:
            tested = _SelfTest.model_validate_json(self._record.read_bytes())
        except (OSError, ValueError):
            return None
        return tested if tested.model == profiles.LARGE_MODEL else None


def _folder(choice: ModelChoice) -> Path:
    return Path(choice.model).expanduser()


def _files(adapter: ModelChoice) -> tuple[Path, list[int]]:
    """Its folder, and when its files were saved."""
    folder = _folder(adapter)
    try:
        return folder, [path.stat().st_mtime_ns for path in sorted(folder.glob("adapter_*"))]
    except OSError:
        return folder, []  # Reading it will tell what is wrong.


def _accelerator_memory() -> int:
    from backends.local.hardware import accelerator_memory

    return accelerator_memory()


def _named(choice: ModelChoice) -> str:
    return f"{choice.model} at {urlsplit(choice.url).netloc}" if choice.url else f"{choice.model} on this computer"


def _what_leaves(vision: ModelChoice, writer: ModelChoice, painter: ModelChoice | None) -> str:
    sent = _sent_to_tell(vision, writer)
    if painter and (paints_at := _elsewhere(painter)):
        prompts = f"Descriptions of what to paint, drawn from your words and photos, go to {paints_at}."
        return f"{sent or 'The photos stay on this computer.'} {prompts}"
    if sent:
        return sent
    if vision.url or writer.url or (painter and painter.url):
        # What a local server passes on is beyond our sight: Ollama has cloud models.
        return "Talewright sends nothing beyond this computer."
    return "Your photos and words stay on this computer."


def _sent_to_tell(vision: ModelChoice, writer: ModelChoice) -> str:
    sees_at, writes_at = _elsewhere(vision), _elsewhere(writer)
    pictures = "Downsized photos without metadata"
    words = "your messages, the story, and the photos' descriptions, times and towns"
    if sees_at and sees_at == writes_at:
        return f"{pictures}, {words} go to {sees_at}."
    if sees_at:
        rest = f"; {words} go to {writes_at}" if writes_at else ""
        return f"{pictures} go to {sees_at}, with text from your messages and the story{rest}."
    return f"The photos stay on this computer; {words} go to {writes_at}." if writes_at else ""


def _elsewhere(choice: ModelChoice) -> str | None:
    if not choice.url or on_this_computer(choice.url):
        return None
    parts = urlsplit(choice.url)
    return parts.netloc + (" (unencrypted)" if parts.scheme == "http" else "")
