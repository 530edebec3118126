"""What the choosers, in the chat and on the command line, have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import SecretStr

from backends.endpoint.server import Server
from backends.opening import open_model, open_painter
from backends.trial import look
from story.errors import ModelError
from story.events import Progress
from story.settings import TRAINED_ROLES, ModelChoice, Settings, base_url, clean_key


@dataclass(frozen=True)
class Preset:
    label: str
    url: str
    needs_key: bool = False


PRESETS = (
    Preset("Ollama", "http://localhost:11434/v1"),
    Preset("LM Studio", "http://localhost:1234/v1"),
    Preset("llama.cpp", "http://localhost:8080/v1"),
    Preset("vLLM", "http://localhost:8000/v1"),
    Preset("OpenAI", "https://api.openai.com/v1", needs_key=True),
)


@dataclass(frozen=True)
class Trial:
    sees: bool
    reply: str
    """What the model said about the picture, or why it could not look."""


async def list_models(url: str, key: SecretStr | str | None = None) -> list[str]:
    """The names that an endpoint offers, sorted; at least one. `url` may be as the user typed it."""
    server = Server(base_url(url), clean_key(key))
    if names := sorted(await server.models(), key=str.casefold):
        return names
    raise ModelError(f"The server at {server.url} has no models. Download or load one there first.")


async def try_model(choice: ModelChoice, on_progress: Callable[[Progress], None] | None = None) -> Trial:
    """Shows the model a generated picture, never a user's photo. `ModelError` if it cannot even write."""
    model = await open_model(choice, on_progress or (lambda _: None))
    if not model.abilities.images:
        return Trial(sees=False, reply="It reads text only.")
    try:
        return Trial(*await look(model))
    except ModelError as error:
        return Trial(sees=False, reply=str(error))


async def try_painter(choice: ModelChoice, on_progress: Callable[[Progress], None] | None = None) -> None:
    """An endpoint paints one picture. A local model is only loaded, since a picture can take a CPU many minutes."""
    report = on_progress or (lambda _: None)
    painter = await open_painter(choice, report)
    if choice.url:
        report(Progress("Painting a test picture"))
        await painter.paint("A green circle on white paper.", 0, report)


def keeping_the_rest(chosen: Settings, saved: Settings) -> Settings:
    """A chooser asks only for vision and the writer. To choose this computer also drops a painter at an endpoint."""
    dropped = not chosen.writer and saved.painter and saved.painter.url
    return chosen.but(
        embedder=saved.embedder,
        painter=None if dropped else saved.painter,
        listener=saved.listener,
        voice=saved.voice,
        **{role: getattr(saved, role) for role in TRAINED_ROLES},
        token_ceiling=saved.token_ceiling,
    )


def settings_for(choice: ModelChoice, trial: Trial, photos_stay_home: bool) -> Settings:
    """The model writes. It also gets the photos, if it can see them and the user agrees."""
    return Settings(writer=choice, vision=choice if trial.sees and not photos_stay_home else None)
