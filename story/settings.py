"""Which model plays which role."""

from typing import Literal

from pydantic import SecretStr

from story.base import Frozen

Role = Literal["vision", "writer"]


class ModelChoice(Frozen):
    model: str
    """A hub name or a folder; with `url`, the name that the endpoint knows."""
    url: str | None = None
    """The base address of an OpenAI-compatible endpoint."""
    key: SecretStr | None = None
    """Sent to `url` and nowhere else."""
    context: int | None = None
    """Tokens that the endpoint takes in one call."""
    strong: bool | None = None
    """Whether the model follows writing instructions unaided. Unset, its backend decides."""


class Settings(Frozen):
    profile: Literal["auto", "small", "large"] = "auto"
    """The local models for the roles that are not set."""
    vision: ModelChoice | None = None
    writer: ModelChoice | None = None
