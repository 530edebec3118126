"""Calls together and in sequence, counted without a clock."""

import asyncio

import pytest

from backends.base import Request
from backends.endpoint.client import Client
from backends.endpoint.gate import FEW, MANY
from backends.endpoint.model import connect
from evals.delays.replies import Replies
from evals.delays.server import DelayedEndpoint
from evals.delays.telling import album, tell
from story.errors import ModelError
from story.settings import ModelChoice
from tests.mock_endpoint import Failure, MockEndpoint, prompt_of


@pytest.fixture
async def waves(monkeypatch):
    """Holds back each call until no more can come, and then answers them as one wave. Gives the waves' sizes."""
    sizes, calls, fill = [], asyncio.Queue(), Client.fill

    async def held(*args):
        go, over = asyncio.Event(), asyncio.Event()
        calls.put_nowait((go, over))
        try:
            await go.wait()
            await fill(*args)
        finally:
            over.set()

    async def release():
        while wave := [await calls.get()]:
            for _ in range(200):
                await asyncio.sleep(0)
            wave += [calls.get_nowait() for _ in range(calls.qsize())]
            sizes.append(len(wave))
            for go, _ in wave:
                go.set()
            for _, over in wave:
                await over.wait()

    async def without_a_thread(work, *args):
        return work(*args)

    monkeypatch.setattr(Client, "fill", held)
    monkeypatch.setattr(asyncio, "to_thread", without_a_thread)
    task = asyncio.create_task(release())
    yield sizes
    task.cancel()


@pytest.mark.parametrize(
    ("drafts", "probabilities", "expected"), [("pass", True, 6), ("one fails", False, 8), ("never settle", True, 10)]
)
async def test_nine_photos_take_at_most_ten_waves(waves, tmp_path, drafts, probabilities, expected):
    with DelayedEndpoint(Replies(drafts), 0, probabilities) as server:
        told = await tell(server.url, album(tmp_path, 9))
    assert len(waves) == expected, waves
    passages, usage = told.story.passages, told.turn.usage
    assert (len(passages), told.story.title) == (9, "A Quiet Walk")
    assert all(any(check.passed for check in one.checks) and "dog" not in one.text for one in passages)
    assert any(not check.passed for one in passages for check in one.checks) == (drafts == "one fails")
    assert (usage.calls, usage.round_trips) == (sum(waves) - 1, expected - 1)


async def test_models_at_one_server_share_its_limit(waves, server):
    models = [await connect(ModelChoice(model=name, url=server.url, at_once=3)) for name in ("sees", "writes")]
    with MockEndpoint() as other:
        models.append(await connect(ModelChoice(model="apart", url=other.url, at_once=1)))
        waves.clear()
        await asyncio.gather(*(model.write([Request("Go.")] * 3) for model in models))
    assert waves == [3 + 1, 3 + 1, 1]


@pytest.mark.parametrize(("kind", "limit"), [("any", MANY), ("llama", 2), ("ollama", FEW), ("lm studio", FEW)])
async def test_the_default_limit_goes_by_the_kind_of_server(waves, server, kind, limit):
    if kind == "llama":
        server.act_as_llama()
    elif kind == "ollama":
        server.pages = {"/v1/models": {"data": [{"id": f"{server.model}:latest"}]}, "/api/show": {"details": {}}}
    elif kind == "lm studio":
        server.pages = {"/v1/models": {"data": [{"id": server.model, "owned_by": "organization_owner"}]}}
    model = await connect(ModelChoice(model=server.model, url=server.url))
    await model.write([Request("Go.")] * (limit + 1))
    assert waves == [1, limit, 1]


async def test_a_server_that_turns_a_crowd_away_gets_a_few_at_a_time(waves, server):
    model = await connect(ModelChoice(model=server.model, url=server.url))
    server.answer = lambda body: Failure(429, "Slow down") if waves[-1] > FEW else prompt_of(body)
    prompts = [f"Call {number}" for number in range(2 * FEW)]
    assert [reply.text for reply in await model.write([Request(prompt) for prompt in prompts])] == prompts
    assert waves == [1, 2 * FEW, FEW, FEW]


async def test_a_lone_call_that_is_turned_away_with_a_crowd_is_tried_again_too(waves, server):
    model = await connect(ModelChoice(model=server.model, url=server.url))
    server.answer = lambda body: Failure(429, "Slow down") if waves[-1] > FEW else prompt_of(body)
    (title,), _ = await asyncio.gather(model.write([Request("Title")]), model.write([Request("Go.")] * (2 * FEW)))
    assert title.text == "Title"


async def test_a_server_that_turns_everything_away_is_an_error(server):
    model = await connect(ModelChoice(model=server.model, url=server.url))
    server.answer = lambda _: Failure(429, "No credit left")
    with pytest.raises(ModelError, match="No credit left"):
        await model.write([Request("Go.")] * (2 * FEW))
