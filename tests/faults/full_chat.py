"""Sends three messages through the chat's turns, two of them onto a full disk, and prints the replies shown."""

import asyncio
import json
import resource
import sys
from pathlib import Path

from chat.studio import Studio
from chat.tabs import Tabs
from chat.transcript import Exchange
from chat.turns import Turns
from chat.visitor import visitor
from store.home import home_folder
from story.base import new_id
from story.photo import Upload
from story.turn import LOCAL_OWNER, Message
from tests.fake import FakeModel, FakeModels

ROOM = resource.getrlimit(resource.RLIMIT_FSIZE)


def fill():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, ROOM[1]))


async def converse(album):
    studio, fake, replies = Studio(home_folder()), FakeModel(), {}
    studio.models = FakeModels(fake)

    async def note(tabs, event, data):
        if event == "element" and data["props"]["view"] == "Reply":
            replies[data["id"]] = data["props"]

    async def send(text, *uploads):
        exchange = Exchange("full", new_id(), "2024-05-04T09:00:00+00:00")
        await Turns(studio).run(exchange, Message(text, uploads, exchange.turn, seed=1), ())
        resource.setrlimit(resource.RLIMIT_FSIZE, ROOM)

    Tabs._emit = note
    visitor.set(LOCAL_OWNER)
    fill()
    await send("Our day", album)
    fake.script["passage"] = [lambda request: fill() or fake._passage(request)]
    await send("Our day", album)
    await send("continue")
    return list(replies.values())


if __name__ == "__main__":
    print(json.dumps(asyncio.run(converse(Upload(Path(sys.argv[1]), "album")))))
