"""Which model plays which role."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, SecretStr, ValidationInfo, field_validator, model_validator

from story.base import Frozen
from story.errors import ModelError

Role = Literal["vision", "writer"]
ROLES: tuple[Role, ...] = ("vision", "writer")
LOCAL_ROLES = ("embedder", "listener", "voice")
"""These are never at an endpoint."""
TRAINED_ROLES = ("own_voice", "scorer", "captioner")
"""Each is a folder that `talewright train` made, and is off unless it is set."""

TOKEN_CEILING = 100_000
LOWEST_CEILING = 1000
MOST_AT_ONCE = 2000
"""Each call holds a connection. A shared server needs about ten for each person who is waiting for a reply."""

_DEFAULT_PORTS = {"http": 80, "https": 443}


class ModelChoice(Frozen):
    """An address, key or name that cannot be used raises `ModelError`."""

    model_config = ConfigDict(hide_input_in_errors=True)

    model: str
    """A hub name or a folder; with `url`, the name that the endpoint knows."""
    url: str | None = None
    """The base address of an OpenAI-compatible endpoint."""
    key: SecretStr | None = None
    """Sent to `url` and nowhere else."""
    context: int | None = Field(default=None, ge=256)
    """Tokens that the endpoint takes in one call."""
    strong: bool | None = None
    """Whether the model follows writing instructions unaided. Unset, its backend decides."""
    paid: bool | None = None
    """Whether the endpoint charges. Unset, any beyond this computer and the local network is taken to."""
    at_once: int | None = Field(default=None, ge=1, le=MOST_AT_ONCE)
    """Calls that the endpoint's server is sent together. Unset, it goes by the kind of server."""

    @property
    def charges(self) -> bool:
        if not self.url:
            return False
        return not _nearby(urlsplit(self.url).hostname or "") if self.paid is None else self.paid

    @field_validator("model")
    @classmethod
    def _name(cls, name: str) -> str:
        if not name.strip() or not name.strip().isprintable():
            raise ModelError("A model needs a name of one line.")
        return name.strip()

    @field_validator("url")
    @classmethod
    def _url(cls, url: str | None) -> str | None:
        return None if url is None else base_url(url)

    @field_validator("key")
    @classmethod
    def _key(cls, key: SecretStr | None) -> SecretStr | None:
        return clean_key(key)

    @model_validator(mode="after")
    def _key_has_an_address(self) -> Self:
        if self.key and not self.url:
            raise ModelError("A key needs the address of the endpoint that it is for.")
        return self


class Settings(Frozen):
    model_config = ConfigDict(hide_input_in_errors=True)

    profile: Literal["auto", "small", "large"] = "auto"
    """The local models for the roles that are not set."""
    vision: ModelChoice | None = None
    writer: ModelChoice | None = None
    embedder: ModelChoice | None = None
    """Reads requests for the planner, always on this computer."""
    painter: ModelChoice | None = None
    """A diffusers model, or one at an OpenAI images endpoint. Without one, nothing is painted."""
    listener: ModelChoice | None = None
    """The Whisper model that takes dictation."""
    voice: ModelChoice | None = None
    """The Piper voice that reads aloud, by its name or its .onnx file."""
    own_voice: ModelChoice | None = None
    """An adapter that gives the local writer the voice of a shelf."""
    scorer: ModelChoice | None = None
    """Gives the continuation score in the writer's place."""
    captioner: ModelChoice | None = None
    """An adapter with which the local vision model captions by the story."""
    token_ceiling: int = Field(default=TOKEN_CEILING, ge=LOWEST_CEILING)
    """For one turn, at paid endpoints."""

    def paid(self) -> dict[str, ModelChoice]:
        """The roles at endpoints that charge."""
        roles = {"vision": self.vision, "writer": self.writer, "painter": self.painter}
        return {role: choice for role, choice in roles.items() if choice and choice.charges}

    @field_validator(*LOCAL_ROLES, *TRAINED_ROLES)
    @classmethod
    def _local(cls, choice: ModelChoice | None, role: ValidationInfo) -> ModelChoice | None:
        if choice and choice.url:
            raise ModelError(f"The {role.field_name} runs on this computer: give a name or a path, and no address.")
        return choice


def clean_key(key: SecretStr | str | None) -> SecretStr | None:
    """Without the blanks that come with pasting. An empty key is none."""
    text = (key.get_secret_value() if isinstance(key, SecretStr) else key or "").strip()
    if not re.fullmatch(r"[!-~]*", text):
        raise ModelError("The key has a space or a character that no key has. Copy it again.")
    return SecretStr(text) if text else None


def base_url(typed: str) -> str:
    """The base address of an endpoint, from the way people type it. Errors do not quote it: it may hold a key."""
    typed = typed.strip()
    if re.search(r"[@?#]", typed):
        raise ModelError("An address cannot hold a user name, a key or a query. Give the key separately.")
    unusable = ModelError("That is not a server's address. One looks like localhost:11434 or https://example.com/v1.")
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise unusable from None
    number = _ip(host)
    named = re.fullmatch(r"\w[\w.-]*", host) and not re.fullmatch(r"[\d.]+|https?", host)
    if parts.scheme not in ("", *_DEFAULT_PORTS) or not (number or named) or " " in typed or not typed.isprintable():
        raise unusable
    if number and number.is_unspecified:
        # Servers print the address that they listen on, and Windows cannot connect to that one.
        host = "127.0.0.1"
    scheme = parts.scheme or ("http" if _nearby(host) and port != 443 else "https")
    path = re.sub(r"(/chat/completions|/images/generations|/models)+$", "", re.sub(r"/+", "/", parts.path).rstrip("/"))
    if not re.search(r"/v\d", path):
        path += "/v1"
    place = f"[{host}]" if ":" in host else host
    return f"{scheme}://{place}{'' if port in (None, _DEFAULT_PORTS[scheme]) else f':{port}'}{path}"


def on_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    number = _ip(host)
    return number.is_loopback if number else host == "localhost"


def _nearby(host: str) -> bool:
    """On this computer or the local network, as far as the address tells."""
    number = _ip(host)
    return number.is_private if number else "." not in host or host.endswith((".local", ".lan", ".internal"))


def _ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
