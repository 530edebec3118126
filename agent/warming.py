"""Doing ahead of time what the first message would otherwise wait for."""

import asyncio

from agent.graph import graph
from agent.planning.classifier import prepared
from backends.base import Request
from backends.models import Models
from story.story import Story
from tools.asking import ask
from tools.language.things import things
from tools.writing.requests import is_primed, wishes


async def warm_up(models: Models) -> None:
    await asyncio.to_thread(things, "Words load their tables.")
    await asyncio.to_thread(graph)
    for fiction in (False, True):
        await prepared(await models.embedder(), fiction)
    writer = (await models.load()).writer
    if is_primed(writer) and writer.abilities.batching:
        # A local model keeps the examples that it has read. Those for passages fit a brief without tone or facts.
        blank = wishes(Story()) | dict.fromkeys(("notes", "style", "which", "occasion", "places", "gist"), "")
        for job in ("passage_primed", "frame", "title"):
            await writer.write([ask(writer, job, Request(max_tokens=1), **blank)])
