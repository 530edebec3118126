"""Workers on a Ray cluster. They share no files with the batch: photos go to them, and books come back."""

import asyncio
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from math import ceil, floor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import AuthenticationError, RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from jobs.batch.actor import Actor, sweep, without_keys
from jobs.batch.work import LostError, Made, Order, Report, UnfitError
from story.errors import TalewrightError
from story.events import Progress
from story.settings import Settings

_CONNECT_SECONDS = 5
_ROOM_MINUTES = 10
_CLEAR_SECONDS = 20


@contextmanager
def workers_on(address: str, settings: Settings, wanted: int | None, most: int) -> Iterator[list["RayWorker"]]:
    """Unless a number is wanted, one for each node that offers a CPU."""
    _connect(address)
    try:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]  # type: ignore[no-untyped-call]
        if not nodes:
            raise TalewrightError(f"No node of the Ray cluster at {address} offers a CPU.")
        count = min(wanted or len(nodes), most)
        local = not all(choice and choice.url for choice in (settings.vision, settings.writer))
        needs = share(nodes, count, local)
        yield [RayWorker(settings, needs) for _ in range(count)]
    finally:
        ray.shutdown()  # Which ends the actors too.


def share(nodes: list[dict[str, float]], workers: int, local: bool) -> dict[str, float]:
    """What each worker reserves, so that all of them fit. Ray gives a model as many threads as it has CPUs."""

    def part(resource: str) -> float:
        each = min(node.get(resource, 0) for node in nodes) / ceil(workers / len(nodes))
        return floor(each) if each >= 1 else floor(each * 1000) / 1000

    if local:
        return {"num_cpus": part("CPU"), "num_gpus": min(part("GPU"), 1)}
    return {"num_cpus": min(part("CPU"), 1)}


def _connect(address: str) -> None:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        if address != "auto":
            # Ray itself would keep trying for many minutes.
            parts = urlsplit(f"//{address}")
            socket.create_connection((parts.hostname, parts.port or 0), _CONNECT_SECONDS).close()
        # Ray puts the current folder first on each worker's path, where somebody's tools/ would hide ours.
        with chdir(Path(__file__).parents[2]):
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except AuthenticationError as error:
        raise TalewrightError(
            f"The Ray cluster at {address} needs its token, in ~/.ray/auth_token or RAY_AUTH_TOKEN."
        ) from error
    except (OSError, RuntimeError, ValueError, RayError) as error:
        raise TalewrightError(
            f"Cannot join the Ray cluster at {address}: {str(error).rstrip('.')}. Check that it runs, and that this"
            " computer is one of its nodes."
        ) from error


class RayWorker:
    def __init__(self, settings: Settings, needs: dict[str, float]) -> None:
        self.name = ""
        self._settings, self._needs = settings, needs
        self._actor: Any = None
        self._node = ""

    async def start(self, report: Report) -> None:
        report(Progress("Starting the workers"))
        self._actor = ray.remote(Actor).options(scheduling_strategy="SPREAD", **self._needs).remote()
        try:
            async with asyncio.timeout(60 * _ROOM_MINUTES):
                self._node = await self._call("node")
            self.name = await self._call("start", *without_keys(self._settings))
        except LostError:
            raise
        except Exception as error:
            ray.kill(self._actor)
            no_room = f"The cluster had no room for a worker in {_ROOM_MINUTES} minutes."
            raise UnfitError(no_room if isinstance(error, TimeoutError) else str(error)) from error

    async def add(self, name: str, photo: bytes) -> None:
        await self._call("add", name, photo)

    async def make(self, order: Order, report: Report) -> Made:
        report(Progress(f"Being told at {self.name}"))
        made: Made = await self._call("make", order)
        return made

    async def clear(self) -> None:
        # A node that is gone cannot be reached: the next album there clears it.
        with suppress(RayError, TimeoutError):
            async with asyncio.timeout(_CLEAR_SECONDS):
                try:
                    await self._call("clear")
                except LostError:
                    there = NodeAffinitySchedulingStrategy(self._node, soft=False)
                    await ray.remote(sweep).options(num_cpus=0, max_retries=0, scheduling_strategy=there).remote()

    async def _call(self, method: str, *arguments: object) -> Any:
        try:
            return await getattr(self._actor, method).remote(*arguments)
        except RayTaskError as error:
            raise error.cause from None
        except RayError as error:
            ray.kill(self._actor)  # It may only be out of reach, and would keep its room.
            raise LostError(_why(error)) from error


def _why(error: RayError) -> str:
    """Ray's own account runs to a page."""
    text = str(error)
    if "ModuleNotFoundError" in text or "ImportError" in text:
        return "Install the same Talewright on every node, in the environment that runs `ray start`."
    return "It was killed, crashed, ran out of memory or lost its node."
