"""The script, for one person alone and then for everybody."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from time import perf_counter

import aiohttp

from evals.command import say
from evals.crowd.albums import album
from evals.crowd.person import Person, signed_in
from evals.crowd.rig import Rig
from evals.crowd.script import SCRIPT
from story.errors import TalewrightError
from story.turn import Usage

_TURN_SECONDS = 300
"""A turn that takes longer has failed."""


@dataclass(frozen=True)
class Load:
    people: int
    photos: int
    megapixels: float
    pause: float
    """The mean, in seconds, between a reply and the next message."""
    spread: float
    """Seconds over which people begin."""


@dataclass(frozen=True)
class Timed:
    kind: str
    start: float
    end: float
    failure: str = ""
    cpu: float = 0
    """Of the replicas, with the uploads and what the page fetches. It is the turn's own only for one alone."""


@dataclass
class Measured:
    alone: list[Timed] = field(default_factory=list)
    together: list[Timed] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    """Of the turns of the one alone."""
    cpu: float = 0
    database_bytes: int = 0
    connections: int = 0
    calls_at_once: int = 0
    idle_megabytes: float = 0
    connected_megabytes: float = 0
    peak_megabytes: float = 0


async def measure(rig: Rig, load: Load, folder: Path) -> Measured:
    found = Measured()

    async def newcomer(person: str) -> tuple[str, list[Path]]:
        name = await asyncio.to_thread(rig.add_account, person)
        return name, await asyncio.to_thread(album, folder, person, load.photos, load.megapixels)

    async def alone(person: str, origin: str) -> tuple[list[Timed], list[Usage]]:
        name, photos = await newcomer(person)
        async with signed_in(origin, name, rig.password) as one:
            turns = await _converse(rig, one, photos, [0] * len(SCRIPT))
        if failure := next((turn.failure for turn in turns if turn.failure), ""):
            raise TalewrightError(f"A turn failed for one person alone: {failure}")
        return turns, [turn.usage for turn in rig.site.store(name).turns(one.conversation)]

    async def everybody() -> list[tuple[str, list[Path]]]:
        return [await newcomer(str(number)) for number in range(load.people)]

    say("Warming the replicas, and making accounts and photos.")
    warming = asyncio.gather(*(alone(f"warm{number}", origin) for number, origin in enumerate(rig.origins)))
    _, crowd = await asyncio.gather(warming, everybody())
    await rig.quiet()
    say("One person alone.")
    found.alone, found.usage = await alone("alone", rig.origins[0])
    found.idle_megabytes = rig.megabytes()
    say(f"{load.people} people.")
    async with AsyncExitStack() as stack:
        people = [
            (await stack.enter_async_context(signed_in(rig.origins[n % len(rig.origins)], name, rig.password)), photos)
            for n, (name, photos) in enumerate(crowd)
        ]
        found.connected_megabytes = rig.megabytes()
        await _together(rig, load, people, found)
    async with aiohttp.request("GET", f"{rig.endpoint}/most-at-once") as response:
        found.calls_at_once = await response.json()
    return found


async def _together(rig: Rig, load: Load, people: Sequence[tuple[Person, list[Path]]], found: Measured) -> None:
    random, cpu, size = Random(1), rig.cpu_seconds(), rig.database_bytes()
    talks = []
    for number, (person, photos) in enumerate(people):
        waits = [load.spread * number / len(people), *(load.pause * random.uniform(0.5, 1.5) for _ in SCRIPT[1:])]
        talks.append(asyncio.create_task(_converse(rig, person, photos, waits)))
    while (await asyncio.wait(talks, timeout=1))[1]:
        found.peak_megabytes = max(found.peak_megabytes, rig.megabytes())
        found.connections = max(found.connections, await asyncio.to_thread(rig.connections))
    found.together = [turn for talk in talks for turn in talk.result()]
    found.cpu, found.database_bytes = rig.cpu_seconds() - cpu, rig.database_bytes() - size


async def _converse(rig: Rig, person: Person, photos: Sequence[Path], waits: Sequence[float]) -> list[Timed]:
    """A turn is timed from its message. The page uploads files before that, as they are attached."""
    turns: list[Timed] = []
    for line, wait in zip(SCRIPT, waits, strict=True):
        await asyncio.sleep(wait)
        cpu, start = rig.cpu_seconds(), perf_counter()
        try:
            async with asyncio.timeout(_TURN_SECONDS):
                files = await asyncio.gather(*map(person.upload, () if turns else photos))
                start = perf_counter()
                reply = await person.say(line.text, files)
                end = perf_counter()
                await person.settle()
            failure = "" if reply["status"] == "done" and re.search(line.reply, reply["text"]) else repr(reply["text"])
        except (TalewrightError, aiohttp.ClientError, OSError) as error:
            end, failure = perf_counter(), repr(error)
        turns.append(Timed(line.kind, start, end, failure, rig.cpu_seconds() - cpu))
    return turns
