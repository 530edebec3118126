"""A worker as Ray runs it, on some node of the cluster."""

import asyncio
import os
import socket
from contextlib import suppress

import ray

from backends.models import Models
from jobs.batch.press import Press
from jobs.batch.work import Made, Order, UnfitError
from store.home import home_folder
from store.scratch import clear_crashed
from store.settings import load_settings
from story.settings import Settings

_AT_ENDPOINTS = ("vision", "writer", "painter")


def without_keys(settings: Settings) -> tuple[Settings, list[str]]:
    """The settings that may travel through Ray, and the roles that lost their key."""
    keyed = {role: choice for role in _AT_ENDPOINTS if (choice := getattr(settings, role)) and choice.key}
    return settings.but(**{role: choice.but(key=None) for role, choice in keyed.items()}), list(keyed)


def with_keys(settings: Settings, roles: list[str], own: Settings) -> Settings:
    """A node's key is used only for the address that it was set for there."""
    keys = {choice.url: choice.key for role in _AT_ENDPOINTS if (choice := getattr(own, role)) and choice.key}
    for role in _AT_ENDPOINTS:
        choice = getattr(settings, role)
        if choice and choice.url in keys:
            settings = settings.but(**{role: choice.but(key=keys[choice.url])})
        elif choice and role in roles:
            raise UnfitError(
                f"The node {socket.gethostname()} has no key for {choice.url}, and keys are not sent through Ray."
                f" Run `talewright models` there, or set TALEWRIGHT_{role.upper()}_URL, _MODEL and _KEY before"
                " `ray start`."
            )
    return settings


class Actor:
    def __init__(self) -> None:
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
        self._making: asyncio.Task[Made] | None = None

    async def node(self) -> str:
        return str(ray.get_runtime_context().get_node_id())

    async def start(self, settings: Settings, keyed: list[str]) -> str:
        home = home_folder()
        self._press = Press(Models(with_keys(settings, keyed, load_settings(home)), home), home)
        await self._press.start(lambda _: None)
        return self._press.name

    async def add(self, name: str, photo: bytes) -> None:
        await self._press.add(name, photo)

    async def make(self, order: Order) -> Made:
        self._making = asyncio.create_task(self._press.make(order, lambda _: None))
        return await self._making

    async def clear(self) -> None:
        if making := self._making:
            making.cancel()
            with suppress(Exception, asyncio.CancelledError):
                await making
        self._making = None
        await self._press.clear()


def sweep() -> None:
    """Removes the photos that a dead worker of this node was given."""
    clear_crashed(home_folder())
