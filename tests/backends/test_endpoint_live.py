"""Against the real server in TALEWRIGHT_TEST_ENDPOINT, with its first model."""

import os
from dataclasses import replace

import pytest

from backends.base import Request
from backends.choose import list_models, try_model
from backends.endpoint.model import connect
from backends.trial import PICTURE
from story.errors import ModelError
from story.settings import ModelChoice

URL = os.environ.get("TALEWRIGHT_TEST_ENDPOINT")
THINGS = ("a green circle", "a dog")
pytestmark = [pytest.mark.long, pytest.mark.skipif(not URL, reason="needs a server in TALEWRIGHT_TEST_ENDPOINT")]


@pytest.fixture
async def choice():
    return ModelChoice(model=(await list_models(URL))[0], url=URL)


@pytest.fixture
async def model(choice):
    return await connect(choice)


async def test_it_streams_within_the_cap_and_the_estimate(model):
    requests = [
        Request("Write a long story about a walk in Arezzo with Ana.", max_tokens=12),
        Request("Write a long story about 長野, Þórsmörk and 12,345 🦊.", max_tokens=12, temperature=0.7, seed=3),
    ]
    shown = {}
    replies = await model.write(requests, lambda index, text: shown.setdefault(index, []).append(text))
    print(model.abilities, replies)
    assert replies[0].cut_short
    assert len(shown[0]) > 3
    for index, (request, reply) in enumerate(zip(requests, replies, strict=True)):
        assert shown[index][-1] == reply.text
        assert 0 < reply.tokens_in <= model.abilities.context - model.room(request) - request.max_tokens


async def test_it_continues_a_primer(model):
    if not model.abilities.priming:
        pytest.skip("this server does not continue a reply")
    [reply] = await model.write([Request("Count to ten.", primer="One, two, three,", max_tokens=6)])
    assert reply.text.startswith(" four")


@pytest.mark.parametrize("probabilities", [True, False])
async def test_it_judges_a_picture_or_says_that_it_cannot(model, probabilities):
    questions = [Request(f"Is there {what} in this picture? Answer yes or no.", PICTURE) for what in THINGS]
    if not model.abilities.images:
        with pytest.raises(ModelError, match="reads text only"):
            await model.judge(questions)
        return
    if not probabilities:
        model._dialect = model._dialect.without("logprobs")
    circle, dog = await model.judge(questions)
    print(circle, dog)
    assert circle.yes > 0.5 > dog.yes
    assert (0 < dog.yes < 1) == (probabilities and model.abilities.probabilities)


async def test_the_trial_agrees_with_the_server(choice, model):
    assert (await try_model(choice)).sees == model.abilities.images


async def test_an_overstated_context_ends_in_an_error(model):
    if not model.abilities.priming:
        pytest.skip("only llama-server is known to refuse an overflow")
    long = Request("1 " * model.abilities.context)
    model.abilities = replace(model.abilities, context=10**7)
    with pytest.raises(ModelError, match="does not fit"):
        await model.write([long])
