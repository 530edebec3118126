import asyncio

import pytest

from story import limits
from story.errors import BusyError, LimitError, ModelError
from story.events import Drafting, Finished, Saved, Started
from story.turn import ToolCall


async def until(condition):
    for _ in range(3000):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise AssertionError("it never happened")


async def test_a_turn_streams_saves_and_finishes(talk, album, store):
    turn = await talk.say("Our day", album)
    kinds = [type(event) for event in talk.events]
    assert kinds.index(Started) < kinds.index(Drafting) < kinds.index(Finished) == len(kinds) - 1
    assert Saved in kinds
    assert store.turns(talk.id) == [turn]
    assert store.story(turn) == talk.story
    assert (turn.status, [call.name for call in turn.calls]) == ("done", ["tell_album"])
    assert turn.usage.calls == len(talk.models.roles.vision.requests)
    assert turn.usage.first_words_seconds <= turn.usage.seconds


async def test_a_failed_model_loses_nothing_and_the_turn_can_be_continued(talk, album, fake):
    fake.fail = ModelError("The server is down.")
    turn = await talk.say("An afternoon with my sister Ana", album)
    assert (turn.status, turn.reply, len(turn.photos)) == ("failed", "The server is down.", 3)
    assert not talk.story.passages
    await talk.say("try again")
    fake.fail = None
    await talk.say("continue")
    assert len(talk.texts) == 3
    assert talk.story.brief.about == "An afternoon with my sister Ana"


async def test_stop_keeps_finished_passages_and_continue_writes_only_the_rest(talk, album, fake, store):
    fake.absent = {"dragon"}
    fake.script["passage"] = [fake._passage, " saw a dragon.", fake._passage]
    fake.delay = 0.05
    running = asyncio.create_task(talk.say("Our day", album))
    await until(lambda: any(isinstance(e, Saved) and e.story.passages for e in talk.events))
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    (stopped,) = store.turns(talk.id)
    kept = store.story(stopped).passages
    assert stopped.status == "stopped"
    assert 0 < len(kept) < 3
    await talk.say("Continue.")
    assert set(kept) < set(talk.story.passages)
    assert len(talk.texts) == 3


async def test_one_turn_at_a_time(talk, store):
    with store.turn_lock(talk.id), pytest.raises(BusyError):
        await talk.say("hello")


async def test_unreadable_files_are_named_and_the_rest_go_on(talk, album):
    (album / "broken.jpg").write_bytes(b"not a photo")
    turn = await talk.say("", album)
    assert "broken.jpg" in turn.reply
    assert len(talk.texts) == 3


async def test_past_a_limit_nothing_is_kept(talk, album, store, monkeypatch):
    with pytest.raises(LimitError, match="50,000"):
        await talk.say("x" * 50_001)
    monkeypatch.setattr(limits, "PHOTOS_A_CONVERSATION", 2)
    with pytest.raises(LimitError, match="holds 2"):
        await talk.say("", album)
    assert store.conversations() == []
    assert list((store.home / "photos").iterdir()) == []


async def test_small_talk_loads_no_model(talk, models):
    turn = await talk.say("hello")
    assert [call.name for call in turn.calls] == ["answer"]
    assert models.loads == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [(ToolCall(name="nope"), "no tool called"), (ToolCall(name="caption", args={"photos": "x"}), "cannot take")],
)
async def test_a_bad_call_fails_the_turn_with_its_cause(talk, call, cause):
    turn = await talk.say(calls=(call,))
    assert turn.status == "failed"
    assert cause in turn.reply


async def test_tracing_variables_switch_nothing_on(talk, album, monkeypatch):
    from langchain_core.tracers import langchain

    monkeypatch.setenv("LANGCHAIN_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", "http://127.0.0.1:9")
    made = []
    monkeypatch.setattr(langchain.LangChainTracer, "__init__", lambda *args, **kwargs: made.append(1))
    assert (await talk.say("", album)).status == "done"
    assert not made


async def test_continue_finds_its_passage_after_the_order_has_changed(told, fake):
    fake.fail = ModelError("The server is down.")
    remove = ToolCall(name="arrange", args={"action": "remove", "photos": [1]})
    await told.say("both", calls=(remove, ToolCall(name="revise", args={"photos": [2], "rewrite": True})))
    fake.fail = None
    await told.say("continue")
    assert told.texts[0] != told.before[1]
    assert told.texts[1] == told.before[2]
