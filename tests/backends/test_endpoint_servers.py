"""What particular servers and models are known to do."""

import pytest

from backends.base import Request
from backends.endpoint.answer import Answer
from backends.endpoint.flaws import flaw, prose
from backends.endpoint.model import connect
from backends.trial import PICTURE
from story.errors import ModelError
from story.settings import ModelChoice
from tests.mock_endpoint import Failure, Stream, calling

STORY = Request("Tell a story.")
LONG = Request("word " * 600)
TOOLS = ({"type": "function", "function": {"name": "undo", "parameters": {}}},)


def opened(server, **choice):
    return connect(ModelChoice(model=server.model, url=server.url, **choice))


def gpt_6(can_stop_reasoning):
    def answer(body):
        if "max_tokens" in body:
            return Failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if body.get("reasoning_effort") == "none" and not can_stop_reasoning:
            return Failure(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
        if body.get("reasoning_effort") != "none":
            if "tools" in body:
                return Failure(400, "Function tools with reasoning_effort are not supported. Use /v1/responses.")
            if refused := {"temperature", "top_p", "logprobs"} & body.keys():
                return Failure(400, f"Unsupported parameter: '{min(refused)}' is not supported with this model.")
        return calling(("undo", {})) if "tools" in body else Stream("Yes", first_token={"Yes": 0.75, "No": 0.25})

    return answer


async def test_a_gpt_6_that_can_stop_reasoning_gives_tools_and_probabilities(server):
    server.answer = gpt_6(can_stop_reasoning=True)
    model = await opened(server)
    assert (await model.write([Request("Undo.", tools=TOOLS)]))[0].calls == (("undo", "{}"),)
    assert (await model.judge([STORY]))[0].yes == pytest.approx(0.75)
    assert not any(body.keys() & {"n", "top_p", "tool_choice", "response_format"} for body in server.chats)


@pytest.mark.parametrize(
    ("took_tools", "failure"),
    [(False, Failure(400, "The message was flagged.")), (True, Failure(500, "Failed to parse tool call arguments"))],
)
async def test_one_failed_request_does_not_end_tool_calls(server, took_tools, failure):
    server.answer = gpt_6(can_stop_reasoning=True)
    model = await opened(server)
    if took_tools:
        await model.write([Request("Undo.", tools=TOOLS)])
    server.answer = lambda _: failure
    with pytest.raises(ModelError, match=f"HTTP {failure.status}"):
        await model.write([Request("Undo.", tools=TOOLS)])
    assert model.abilities.tool_calls


async def test_a_gpt_6_that_must_reason_writes_and_is_not_offered_tools_again(server):
    server.answer = gpt_6(can_stop_reasoning=False)
    model = await opened(server)
    with pytest.raises(ModelError, match="Function tools"):
        await model.write([Request("Undo.", tools=TOOLS)])
    assert not model.abilities.tool_calls
    assert (await model.judge([STORY]))[0].yes == 1
    assert {seen.path for seen in server.seen} == {"/v1/models", "/v1/chat/completions"}


@pytest.mark.parametrize(
    ("running", "given", "context"), [(16384, None, 16384), (512, 8192, 512), (8192, 2048, 2048), (None, 8192, 8192)]
)
async def test_ollama_is_held_to_the_context_that_it_runs_with(server, running, given, context):
    name = f"{server.model}:latest"
    loaded = [{"name": "other:latest", "context_length": 300}, {"name": name, "context_length": running}]
    server.pages = {"/v1/models": {"data": [{"id": name}]}, "/api/show": {"details": {}}, "/api/ps": {"models": loaded}}
    assert (await opened(server, context=given)).abilities.context == context


async def test_a_prompt_that_was_cut_is_told_by_its_count(server):
    model = await opened(server)
    server.answer = lambda _: Stream("Of what?", prompt_tokens=512)
    with pytest.raises(ModelError, match="--context 512"):
        await model.write([LONG])


@pytest.mark.parametrize("counts", [(0,), (600,), (400, 1), (400, 300, 1)])
async def test_a_count_without_cached_tokens_is_no_cut(server, counts):
    model, left = await opened(server), list(counts)
    server.answer = lambda _: Stream("Whole.", prompt_tokens=left.pop(0))
    assert ((await model.write([LONG]))[0].text, left) == ("Whole.", [])


@pytest.mark.parametrize(("seconds", "tries"), [(7, 3), (3600, 1)])
async def test_retry_after_is_waited_for_unless_it_is_too_long(server, monkeypatch, seconds, tries):
    model, waits = await opened(server), []

    async def sleep(wait):
        waits.append(wait)

    monkeypatch.setattr("openai._base_client.anyio.sleep", sleep)
    server.seen.clear()
    server.answer = lambda _: Failure(429, "Slow down", {"Retry-After": str(seconds), "Retry-After-Ms": ""})
    with pytest.raises(ModelError, match=f"a wait of {seconds} s"):
        await model.write([STORY])
    assert len(server.chats) == tries
    assert waits == [pytest.approx(seconds, abs=3)] * (tries - 1)


@pytest.mark.parametrize(
    "raw",
    [
        "[THINK]Plan it.[/THINK]We walked.",
        "◁think▷Plan it.◁/think▷We walked.",
        "<|channel>thought\nPlan it.<channel|>We walked.",
        "<|channel|>analysis<|message|>Plan it.<|end|><|start|>assistant<|channel|>final<|message|>We walked.",
    ],
)
def test_other_marks_of_reasoning(raw):
    assert all("We walked.".startswith(Answer(raw=raw[:end]).text) for end in range(len(raw)))
    assert Answer(raw=raw).text == "We walked."


@pytest.mark.parametrize(
    "said",
    [
        "I’m sorry, I can’t do that.",
        "I apologize, but I cannot fulfill this request. Would you like a story about a cat?",
        "Sorry, I'm unable to describe this.",
        "I'm sorry.",
        "I can't assist.",
        "That is a sensitive topic. I won't write that story.",
        "I must decline this request.",
        "As a text model, I cannot view images.",
        "I'm sorry, I can't help with identifying people in images.",
    ],
)
def test_refusals_in_plain_words(said):
    assert flaw(Request("Describe it.", PICTURE), Answer(raw=said, finish="stop")) == f"declined: {said}"


@pytest.mark.parametrize(
    "said",
    [
        "I can't help it. I love cheese.",
        "\"I'm sorry, but I can't help with that,\" said the owl.",
        "I'm sorry we ever left the lake.",
        "I can't help with the rowing, so I watch the gulls.",
        "[Later] We walked on.",
    ],
)
def test_a_story_may_have_such_words(said):
    asked = Request("Revise this: I can't help with the rowing, so I watch.")
    assert not flaw(asked, Answer(raw=said, finish="stop"))


@pytest.mark.parametrize(
    "before",
    ["I can't identify the people in this photo, but ", "I don't know who they are. I can describe the scene: "],
)
def test_a_description_loses_the_remark_that_nobody_is_named(before):
    asked, answer = Request("Describe it.", PICTURE), Answer(raw=f"{before}two women sit by a lake.", finish="stop")
    assert (flaw(asked, answer), prose(asked, answer)) == ("", "two women sit by a lake.")
