import asyncio
import logging
import threading
import traceback
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from backends.base import Picture, Request
from backends.endpoint import client
from backends.endpoint.model import connect
from backends.trial import PICTURE
from story.errors import ModelError
from story.settings import ModelChoice
from tests.mock_endpoint import Failure, MockEndpoint, Stream, prompt_of, text_only

AT_ONCE = 3
KEY = "sk-very-secret-0123456789"
STORY = Request("Tell a story.")


async def opened(server, answer=None, **choice):
    model = await connect(ModelChoice(model=server.model, url=server.url, **choice))
    if answer is not None:
        server.answer = answer if callable(answer) else lambda _: answer
        server.seen.clear()
    return model


async def test_replies_stream_and_keep_their_order(server):
    model = await opened(server, lambda body: f"This is {prompt_of(body)}.")
    shown = []
    replies = await model.write([Request("one"), Request("two")], lambda *event: shown.append(event))
    assert [reply.text for reply in replies] == ["This is one.", "This is two."]
    assert [text for index, text in shown if index == 1] == ["This", "This is", "This is two", "This is two."]
    assert (replies[0].tokens_in, replies[0].tokens_out, replies[0].cut_short) == (11, 4, False)


async def test_requests_run_together_up_to_the_limit(server):
    together, running, counts = threading.Barrier(AT_ONCE, timeout=20), [], []

    def answer(body):
        running.append(body)
        counts.append(len(running))
        together.wait()
        running.pop()
        return "Done."

    await (await opened(server, answer, at_once=AT_ONCE)).write([STORY] * (2 * AT_ONCE))
    assert max(counts) == AT_ONCE


async def test_cancelling_frees_the_slots(server):
    hold, started = threading.Event(), asyncio.Event()
    model = await opened(server, Stream("Once upon", hold=hold), at_once=AT_ONCE)
    task = asyncio.create_task(model.write([STORY] * AT_ONCE, lambda *_: started.set()))
    await started.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    server.answer = lambda _: "Next."
    assert (await model.write([STORY]))[0].text == "Next."
    hold.set()


async def test_enough_stops_a_reply(server):
    model = await opened(server, "One. Two. Three.")
    [reply] = await model.write([Request("Count.", enough=lambda text: text.count(".") == 2)])
    assert (reply.text, reply.cut_short) == ("One. Two.", False)


async def test_a_server_that_ignores_the_cap_is_cut_off(server):
    [reply] = await (await opened(server, "word " * 500)).write([Request("Go.", max_tokens=10)])
    assert reply.cut_short
    assert len(reply.text) < 120


@pytest.mark.parametrize("name", ["llama3", "my-codex", "gpt-6.1-terra"])
async def test_every_name_uses_chat_completions_with_the_old_cap_and_no_n(server, name):
    server.model = name
    await (await opened(server, "Fine.")).write([Request("Go.", max_tokens=33, seed=5)])
    [body] = server.chats
    assert (body["max_tokens"], body["seed"]) == (33, 5)
    assert not {"n", "max_completion_tokens"} & body.keys()


async def test_a_reasoning_models_refusals_are_learnt_once(server):
    def answer(body):
        if "max_tokens" in body:
            return Failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        for option in ("temperature", "logprobs", "reasoning_effort"):
            if option in body:
                return Failure(400, f"Unsupported parameter: '{option}' is not supported with this model.")
        return "Yes." if body["max_completion_tokens"] > 500 else Stream(finish="length")

    server.answer = answer
    model = await opened(server)
    assert [verdict.yes for verdict in await model.judge([STORY] * 3)] == [1, 1, 1]
    server.seen.clear()
    assert (await model.write([STORY]))[0].text == "Yes."
    assert len(server.chats) == 1
    assert not model.abilities.probabilities


async def test_a_refused_system_role_moves_into_the_prompt(server):
    refusal = Failure(500, "System role not supported")
    model = await opened(server, lambda body: refusal if len(body["messages"]) > 1 else prompt_of(body))
    assert (await model.write([Request("Go.", system="Be brief.")]))[0].text == "Be brief.\n\nGo."


@pytest.mark.parametrize(
    "stream",
    [
        Stream("<think>Plan it.</think>\n\nWe walked."),
        Stream("Plan it.\n</think>\nWe walked."),
        Stream("We walked.", deltas=[{"reasoning_content": "Plan it."}]),
    ],
)
async def test_reasoning_is_never_shown(server, stream):
    server.answer = lambda _: stream
    shown = []
    [reply] = await (await opened(server)).write([STORY], lambda _, text: shown.append(text))
    assert reply.text == "We walked."
    assert shown == ["We", "We walked", "We walked."]


@pytest.mark.parametrize(
    ("answer", "cause", "calls"),
    [
        (Stream(deltas=[{"refusal": "I cannot "}, {"refusal": "help."}]), "declined: I cannot help.", 1),
        (Stream("We wal", finish="content_filter"), "content filter", 1),
        (Stream("We wal", finish=None), "broke off", 2),
        (Stream("We wal", finish="error"), "gave up", 1),
        (Stream("We wal", error="The model crashed"), "The model crashed", 1),
        (Stream(error="Trying to keep 9000 tokens with a context length of 4096"), "does not fit", 1),
        (Stream(" \n"), "empty reply", 2),
        (Stream("<think>On and on", finish="length"), "tokens on reasoning", 2),
        (Failure(400, "max_tokens is too large: the maximum context length is 900"), "does not fit", 1),
        (Failure(404, "No such model\x1b[2J"), r"HTTP 404: No such model \[2J", 1),
        (Failure(429, "Slow down"), "HTTP 429: Slow down", 3),
        (Failure(500, "Boom"), "HTTP 500: Boom", 3),
        ({"not": "a stream"}, "broke off", 2),
        (Stream(deltas=["not an object"]), "not in the OpenAI format", 1),
    ],
)
@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
async def test_a_failure_names_its_cause_after_bounded_retries(server, answer, cause, calls):
    model = await opened(server, answer)
    with pytest.raises(ModelError, match=cause):
        await model.write([STORY])
    assert len(server.chats) == calls


@pytest.mark.parametrize("first", [Failure(503), Stream("We", finish=None), Stream("")])
async def test_a_passing_fault_is_retried(server, first):
    answers = iter([first, "We walked."])
    assert (await (await opened(server, lambda _: next(answers))).write([STORY]))[0].text == "We walked."


async def test_silence_times_out(server, monkeypatch):
    model = await opened(server, Stream("We", hold=(hold := threading.Event())))
    monkeypatch.setattr("backends.endpoint.model.CALL_SECONDS", 0.05)
    with pytest.raises(ModelError, match="did not answer in time"):
        await model.write([STORY])
    hold.set()


async def test_an_unreachable_server_is_named(server, monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)
    # The mock speaks no TLS, so no connection comes about.
    with pytest.raises(ModelError, match=f"Cannot connect to https://{server.address}"):
        await connect(ModelChoice(model="any", url=f"https://{server.address}"))


async def test_the_environment_switches_nothing_on(server, monkeypatch):
    with MockEndpoint() as other:
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "LANGSMITH_API_KEY"):
            monkeypatch.setenv(name, "stray")
        for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "OPENAI_PROXY", "LANGSMITH_ENDPOINT", "LANGSMITH_GATEWAY"):
            monkeypatch.setenv(name, other.url)
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://{other.address}")
        for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"):
            monkeypatch.setenv(name, "true")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: stray\nAuthorization: Bearer stray")
        assert (await (await opened(server)).write([STORY]))[0].text == "Ready."
        assert other.seen == []
    assert "stray" not in repr(server.seen)
    assert not any("authorization" in seen.headers for seen in server.seen)


@pytest.mark.parametrize("status", [400, 401, 403])
async def test_the_key_is_in_no_error_or_log(server, caplog, status):
    caplog.set_level(logging.DEBUG)
    server.key = KEY
    model = await opened(server, Failure(status, f"Bad key {KEY}"), key=KEY)
    with pytest.raises(ModelError) as caught:
        await model.write([STORY])
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text


async def test_a_redirect_is_not_followed(server):
    with MockEndpoint() as other:
        model = await opened(server, Failure(307, headers={"Location": f"{other.url}/chat/completions"}), key=KEY)
        with pytest.raises(ModelError, match="redirects"):
            await model.write([STORY])
        assert other.seen == []


async def test_a_picture_goes_small_and_bare(server):
    exif = Image.Exif()
    exif[0x010F] = "Camera"
    original = BytesIO()
    Image.new("RGB", (3000, 2000), "blue").save(original, "JPEG", exif=exif, comment="Home", xmp=b"<x/>")
    await (await opened(server, "Blue.")).write([Request("What?", Picture("k", lambda: Image.open(original)))])
    url = server.chats[0]["messages"][0]["content"][0]["image_url"]["url"]
    sent = Image.open(BytesIO(b64decode(url.removeprefix("data:image/jpeg;base64,"))))
    assert (sent.format, sent.size) == ("JPEG", (768, 512))
    assert [marker for marker, _ in sent.applist] == ["APP0"]


async def test_a_text_only_model_says_so(server):
    with pytest.raises(ModelError, match="reads text only"):
        await (await opened(server, text_only)).write([Request("What?", PICTURE)])
    server.act_as_llama(vision=False)
    with pytest.raises(ModelError, match="reads text only"):
        await (await opened(server, "Unasked.")).judge([Request("A dog?", PICTURE)])
    assert server.chats == []


@pytest.mark.parametrize(
    ("stream", "yes"),
    [
        (Stream("Yes", first_token={"Yes": 0.5, " yes": 0.1, "No": 0.2, "The": 0.2}), 0.75),
        (Stream("Maybe", first_token={"Maybe": 0.99, "Yes": 0.001}), 0.5),
        (Stream("**Yes**, it is."), 1),
        (Stream("Answer: no"), 0),
        (Stream("Nothing shows that."), 0.5),
        (Stream("<think>Yes?</think>No", first_token={"Yes": 1}), 0),
    ],
)
async def test_judging(server, stream, yes):
    [verdict] = await (await opened(server, stream)).judge([Request("A dog?", PICTURE)])
    assert verdict.yes == pytest.approx(yes)


async def test_an_oversize_request_is_refused_unsent(server):
    model = await opened(server, "Unasked.", context=500)
    long = Request("word " * 500)
    assert model.room(long) < 0 < model.room(STORY)
    with pytest.raises(ModelError, match="500 tokens"):
        await model.write([STORY, long])
    assert server.chats == []


@pytest.mark.parametrize("said", [" walked on.", "Later, we walked on."])
async def test_priming_with_and_without_an_echo(server, said):
    server.act_as_llama()
    shown = []
    model = await opened(server, said)
    [reply] = await model.write([Request("Go.", primer="Later, we")], lambda _, text: shown.append(text))
    assert server.chats[0]["messages"][-1] == {"role": "assistant", "content": "Later, we"}
    assert reply.text == " walked on."
    assert all(reply.text.startswith(text) for text in shown)


async def test_no_priming_unless_the_server_shows_it(server):
    assert not (await opened(server)).abilities.priming
    server.act_as_llama(prefill=False)
    with pytest.raises(ModelError, match="cannot continue"):
        await (await opened(server)).write([Request("Go.", primer="Later")])


async def test_a_full_shared_context_is_retried(server):
    server.act_as_llama()
    answers = iter([Stream(error="Context size has been exceeded.")] * 2)
    replies = await (await opened(server, lambda _: next(answers, "Fits."))).write([STORY] * 2)
    assert [reply.text for reply in replies] == ["Fits."] * 2


@pytest.mark.parametrize(
    ("entry", "pages", "choice", "expected"),
    [
        ({"id": "gpt"}, {}, {}, (4096, True, True)),
        ({"id": "Qwen3-0.6B"}, {}, {}, (4096, False, True)),
        ({"id": "Qwen3-0.6B"}, {}, {"strong": True}, (4096, True, True)),
        ({"id": "vllm", "max_model_len": 32768}, {}, {}, (32768, True, True)),
        ({"id": "vllm", "max_model_len": 32768}, {}, {"context": 1000}, (1000, True, True)),
        (
            {"id": "llama", "owned_by": "llamacpp", "meta": {"n_params": 10**9}},
            {"/props": {"default_generation_settings": {"n_ctx": 2048}}},
            {},
            (2048, False, True),
        ),
        (
            {"id": "ollama:latest"},
            {"/api/show": {"parameters": "num_ctx  8192", "details": {"parameter_size": "1.2B"}, "capabilities": []}},
            {},
            (8192, False, False),
        ),
        (
            {"id": "studio", "owned_by": "organization_owner"},
            {"/api/v0/models": {"data": [{"id": "studio", "type": "llm", "loaded_context_length": 6000}]}},
            {},
            (6000, True, False),
        ),
    ],
)
async def test_abilities_follow_the_setting_then_the_server(server, entry, pages, choice, expected):
    server.model = entry["id"]
    server.pages = {"/v1/models": {"data": [entry]}, **pages}
    can = (await opened(server, **choice)).abilities
    assert (can.context, can.strong, can.images) == expected


async def test_a_picture_is_encoded_once_while_it_is_among_the_latest(server, monkeypatch):
    monkeypatch.setattr("backends.endpoint.model._PICTURES_KEPT", 2)
    model, loaded = await opened(server), []
    for colour in ("red", "blue", "red", "gold", "red", "blue"):
        picture = Picture(colour, lambda colour=colour: loaded.append(colour) or Image.new("RGB", (9, 9), colour))
        await model.write([Request("Look.", picture)])
    assert loaded == ["red", "blue", "gold", "blue"]
    sent = [body["messages"][0]["content"][0] for body in server.chats[1:]]
    assert [sent.index(one) for one in sent] == [0, 1, 0, 3, 0, 1]


async def test_an_encoded_picture_serves_no_other_owner_and_is_soon_forgotten(server, monkeypatch, tmp_path):
    model, loaded = await opened(server), []
    for owner, seconds in [("ana", 600), ("ana", 600), ("ben", 0), ("ben", 0)]:
        monkeypatch.setattr("backends.endpoint.model._PICTURE_SECONDS", seconds)
        picture = Picture("same", lambda who=owner: loaded.append(who) or Image.new("RGB", (9, 9)), tmp_path / owner)
        await model.write([Request("Look.", picture)])
    assert loaded == ["ana", "ben", "ben"]


async def test_of_a_reply_in_parts_only_the_text_counts(server):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "We"}]
    model = await opened(server, Stream(" walked.", deltas=[{"content": parts}]))
    assert (await model.write([STORY]))[0].text == "We walked."
