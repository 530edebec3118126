import asyncio
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from backends import profiles
from backends.choose import Trial, list_models, settings_for, try_model
from backends.endpoint.model import connect
from backends.models import Download, Models
from story.errors import ModelError
from story.events import Progress
from story.settings import ModelChoice, Settings
from tests.mock_endpoint import Failure, has_picture, text_only

PROSE = "We walked along the shore until the light went out of the sky."
REMOTE = ModelChoice(model="far", url="https://models.example")
NEARBY = ModelChoice(model="near", url="localhost:9")


@pytest.fixture
def machine(server, monkeypatch):
    """Has the mock play every local model, on hardware that the test sets."""
    state = SimpleNamespace(memory=0, opened=[], broken=set(), gate=asyncio.Event())
    state.gate.set()
    server.answer = lambda body: "Green." if has_picture(body) else PROSE

    async def open_model(choice, report):
        state.opened.append(choice.model)
        report(Progress("Loading"))
        await state.gate.wait()
        if choice.model in state.broken:
            raise ModelError(f"Could not download {choice.model}: no network.")
        return await connect(choice.but(url=server.url))

    monkeypatch.setattr("backends.models.open_model", open_model)
    monkeypatch.setattr("backends.models._accelerator_memory", lambda: state.memory)
    return state


async def test_one_choice_for_both_roles_is_one_model(server, tmp_path):
    choice = ModelChoice(model=server.model, url=server.address)
    models = Models(Settings(vision=choice, writer=choice), tmp_path)
    roles = await models.load()
    assert roles.vision is roles.writer
    assert await models.load() is roles
    assert len(server.chats) == 1


async def test_a_text_only_model_cannot_play_vision(server, tmp_path):
    server.act_as_llama(vision=False)
    choice = ModelChoice(model=server.model, url=server.url)
    with pytest.raises(ModelError, match="reads text only"):
        await Models(Settings(vision=choice, writer=choice), tmp_path).load()


async def test_callers_share_a_load_that_outlives_one_of_them(machine, tmp_path):
    machine.gate.clear()
    models, first, second = Models(Settings(profile="small"), tmp_path), asyncio.Queue(), asyncio.Queue()
    leaving = asyncio.create_task(models.load(first.put_nowait))
    assert await first.get() == Progress("Loading")
    staying = asyncio.create_task(models.load(second.put_nowait))
    assert await second.get() == Progress("Loading")
    leaving.cancel()
    machine.gate.set()
    assert (await staying).vision.name == profiles.SMALL.vision
    assert machine.opened.count(profiles.SMALL.vision) == 1


async def test_a_failed_load_can_be_retried(machine, tmp_path):
    models = Models(Settings(), tmp_path)
    machine.broken = {profiles.SMALL.writer}
    with pytest.raises(ModelError, match="no network"):
        await models.load()
    machine.broken = set()
    assert (await models.load()).writer.name == profiles.SMALL.writer
    assert profiles.LARGE_MODEL not in machine.opened


async def test_large_is_tested_once(machine, server, tmp_path, monkeypatch):
    monkeypatch.setattr("backends.trial.READING_SPEED", 0)
    machine.memory = profiles.LARGE_MEMORY
    for _ in range(2):
        roles = await Models(Settings(), tmp_path).load()
        assert (roles.writer.name, roles.notices) == (profiles.LARGE_MODEL, ())
    assert sum(map(has_picture, server.chats)) == 1
    assert Models(Settings(), tmp_path).describe().startswith(profiles.LARGE_MODEL)


@pytest.mark.parametrize(("answer", "speed", "why"), [("!!!!", 0, "no sense"), (f"Green. {PROSE}", 1e12, "slower")])
async def test_large_gives_way_and_is_not_loaded_again(machine, server, tmp_path, monkeypatch, answer, speed, why):
    monkeypatch.setattr("backends.trial.READING_SPEED", speed)
    machine.memory = profiles.LARGE_MEMORY
    server.answer = lambda _: answer
    for _ in range(2):
        roles = await Models(Settings(), tmp_path).load()
        assert roles.vision.name == profiles.SMALL.vision
        assert why in roles.notices[0]
    assert machine.opened.count(profiles.LARGE_MODEL) == 1


async def test_a_failed_download_of_large_is_told_and_not_remembered(machine, tmp_path):
    machine.memory, machine.broken = profiles.LARGE_MEMORY, {profiles.LARGE_MODEL}
    for _ in range(2):
        assert "no network" in (await Models(Settings(), tmp_path).load()).notices[0]
    assert machine.opened.count(profiles.LARGE_MODEL) == 2
    with pytest.raises(ModelError, match="no network"):
        await Models(Settings(profile="large"), tmp_path).load()


@pytest.mark.parametrize(
    ("vision", "writer", "words"),
    [
        (None, None, "Your photos and words stay on this computer."),
        (NEARBY, NEARBY, "sends nothing beyond this computer."),
        (None, REMOTE, "The photos stay on this computer; your messages"),
        (REMOTE, None, "without metadata go to models.example"),
        (REMOTE, REMOTE, "Downsized photos without metadata, your messages"),
        (None, ModelChoice(model="m", url="http://models.example"), "(unencrypted)"),
    ],
)
def test_the_description_says_what_leaves(tmp_path, vision, writer, words):
    assert words in Models(Settings(vision=vision, writer=writer), tmp_path).describe()


def test_downloads_are_the_local_models_not_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    missing = [Download(name, profiles.DOWNLOAD_BYTES[name]) for name in (profiles.SMALL.vision, profiles.EMBEDDER)]
    assert Models(Settings(writer=REMOTE), tmp_path).downloads() == missing
    folder = ModelChoice(model=str(tmp_path))
    assert Models(Settings(vision=folder, writer=REMOTE, embedder=folder), tmp_path).downloads() == []


def test_describing_is_light_and_a_running_load_does_not_hold_up_the_exit(tmp_path):
    script = """
import asyncio, pathlib, sys, threading
import backends.choose, backends.opening
from backends.models import Models
from story.settings import Settings

models = Models(Settings(profile="small"), pathlib.Path(sys.argv[1]))
models.describe(), models.downloads()
assert not {"torch", "langchain_core"} & sys.modules.keys()

def endless(choice, report):
    report("begun")
    threading.Event().wait()

async def main():
    await models.load(lambda _, caller=asyncio.current_task(): caller.cancel())

backends.opening._open_local = endless
try:
    asyncio.run(main())
except asyncio.CancelledError:
    print("left")
"""
    root = Path(__file__).parents[2]
    ran = subprocess.run(
        [sys.executable, "-c", script, tmp_path], cwd=root, capture_output=True, text=True, timeout=120
    )
    assert (ran.stdout, ran.stderr) == ("left\n", "")


async def test_listing_models(server):
    server.pages["/v1/models"] = {"data": [{"id": "b"}, {"id": "A"}, {"id": "\x1b[2J"}, "junk"]}
    server.key = "k"
    assert await list_models(server.address + "/", " k\n") == ["A", "b"]
    for key, cause in ((None, "needs a key"), ("wrong", "refused the key")):
        with pytest.raises(ModelError, match=cause):
            await list_models(server.url, key)


@pytest.mark.parametrize(
    ("page", "cause"),
    [({"data": None}, "has no models"), (Failure(404), "no list"), ("<html>", "no list"), (Failure(502), "HTTP 502")],
)
async def test_a_server_with_nothing_to_list(server, page, cause):
    server.pages["/v1/models"] = page
    with pytest.raises(ModelError, match=cause):
        await list_models(server.url)


async def test_the_trial_tells_seeing_from_guessing_and_failing(server):
    choice = ModelChoice(model=server.model, url=server.url)
    assert await try_model(choice) == Trial(True, "A green circle.")
    for server.answer in (text_only, lambda _: "It is red."):
        assert not (await try_model(choice)).sees
    server.answer = lambda _: Failure(404, "No such model")
    with pytest.raises(ModelError, match="No such model"):
        await try_model(choice)


@pytest.mark.parametrize(("sees", "stay", "vision"), [(True, False, REMOTE), (True, True, None), (False, False, None)])
def test_photos_go_only_to_a_model_that_sees_and_may(sees, stay, vision):
    assert settings_for(REMOTE, Trial(sees, ""), stay) == Settings(vision=vision, writer=REMOTE)
