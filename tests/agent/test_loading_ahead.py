import threading
from contextlib import aclosing

import pytest

from agent.runner import run_turn
from story.events import Finished
from story.photo import Upload
from story.turn import Message, ToolCall


async def send(store, models, path, text, calls=()):
    message = Message(text, (Upload(path, path.name),), calls=calls)
    async with aclosing(run_turn(store, models, "abc", message)) as events:
        return [event async for event in events if isinstance(event, Finished)][-1]


@pytest.mark.parametrize("calls", [(), (ToolCall(name="tell_album"),)])
async def test_the_models_load_while_the_photos_are_read(store, models, album, monkeypatch, calls):
    loading, kept = threading.Event(), []
    load, keep = models.load, store.keep_photo

    async def noted_load(*given):
        loading.set()
        return await load(*given)

    def held_keep(*given):
        kept.append(loading.wait(30) if kept else loading.is_set())
        keep(*given)

    monkeypatch.setattr(models, "load", noted_load)
    monkeypatch.setattr(store, "keep_photo", held_keep)
    finished = await send(store, models, album, "Our walk", calls)
    assert kept == [False, True, True]
    assert len(finished.story.passages) == 3


async def test_none_loads_for_photos_that_are_not_to_be_told(store, models, album):
    assert len((await send(store, models, album, "/help")).turn.photos) == 3
    assert models.loads == 0


async def test_none_loads_for_a_file_that_is_no_photo(store, models, tmp_path):
    (broken := tmp_path / "broken.jpg").write_bytes(b"\xff\xd8\xff nothing")
    assert (await send(store, models, broken, "Our walk")).turn.rejected
    assert models.loads == 0
