"""Each fault of an endpoint, in whole turns through the real graph and the real client."""

import asyncio
import json
import re
import shutil
import sqlite3
import threading
from contextlib import closing
from dataclasses import dataclass, replace

import pytest
from PIL import Image

from store.store import Store
from story.events import Drafting
from story.text import is_whole, word_count
from story.turn import ToolCall
from tests.fake import FakeModel, FakeModels
from tests.faults.served import REWRITE, Served
from tests.mock_endpoint import Failure, MockEndpoint, Stream, calling, has_picture
from tests.talk import Talk
from tools.fiction.drafting import with_scenes
from tools.writing.work import Length

THOUGHT = "Hmm, the user wants something quiet. We could begin slowly."
SORRY = "I'm sorry, but I can't help with that."
FOREIGN = re.compile(r"Hmm|begin slowly|sorry|can't help|Slow down|Boom|9000|think>|```|json|reply\W+:|Wandering Under")
"""A part of each thing that the faults say."""
MOST_CALLS = 40
SILENCE = 0.8
OVER = threading.Event()
"""Ends the hangs of a test."""


def _hang():
    OVER.wait(30)
    return Stream(finish=None)


def _half(sound):
    """Some whole sentences, if it has several, and half of one."""
    return " ".join([*re.findall(r"\S.*?\.(?= )", sound)[:2], "Wandering Under"])


@dataclass(frozen=True)
class Fault:
    sent: object
    """From the sound reply to what the server sends."""
    cause: str | None = None
    """What the turn says if it lasts. With none, the turn succeeds all the same."""
    tries: int = 1
    """For one call."""


FAULTS = {
    "429": Fault(lambda _: Failure(429, "Slow down", {"Retry-After": "2"}), "HTTP 429.*wait of 2 s: Slow down", 3),
    "500": Fault(lambda _: Failure(500, "Boom"), "HTTP 500: Boom", 3),
    "hang": Fault(lambda _: _hang, "did not answer in time", 3),
    "hang in a reply": Fault(lambda sound: Stream(_half(sound), hold=OVER), "did not answer in time"),
    "stream cut short": Fault(lambda sound: Stream(_half(sound), finish=None), "broke off", 2),
    "refusal": Fault(lambda _: Stream(deltas=[{"refusal": SORRY}]), "declined: I'm sorry"),
    "refusal as content": Fault(lambda _: Stream(SORRY), "declined: I'm sorry", 2),
    "empty": Fault(lambda _: Stream(), "empty reply", 2),
    "early length stop": Fault(lambda _: Stream("Wandering Under", "length"), "stopped in its first sentence", 2),
    "fenced JSON": Fault(lambda sound: Stream(f"```json\n{json.dumps({'reply': sound})}\n```"), "in JSON", 2),
    "broken JSON": Fault(lambda sound: Stream(f'{{"reply": "{sound}'), "in JSON", 2),
    "fenced text": Fault(lambda sound: Stream(f"```text\n{sound}\n```")),
    "think block": Fault(lambda sound: Stream(f"<think>{THOUGHT}</think>\n{sound}")),
    "unclosed think block": Fault(lambda _: Stream(f"<think>{THOUGHT}"), "only its reasoning", 2),
    "endless reasoning": Fault(lambda _: Stream(f"<think>{THOUGHT}", "length"), "tokens on reasoning", 2),
    "closing tag only": Fault(lambda sound: Stream(f"{THOUGHT}\n</think>\n{sound}")),
    "reasoning_content": Fault(lambda sound: Stream(sound, deltas=[{"reasoning_content": THOUGHT}])),
    "overflow": Fault(lambda _: Failure(400, "9000 tokens exceed the available context size"), "does not fit"),
    "overflow in the stream": Fault(lambda _: Stream(error="9000 tokens, with a context length of 4096"), "not fit"),
    "prompt cut": Fault(lambda _: Stream(THOUGHT, prompt_tokens=12), "cut the prompt to 12 tokens", 2),
    "slow": Fault(lambda sound: Stream(sound, pause=1.2 * SILENCE / len(sound.split()))),
}
JOBS = {"telling": ("caption", "passage", "title"), "revision": ("rewrite",), "scene": ("scene",)}
QUICK = {"429", "refusal as content", "early length stop", "fenced JSON", "think block", "prompt cut"}


def each_fault():
    return [pytest.param(name, marks=() if name in QUICK else pytest.mark.long) for name in FAULTS]


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    """A data folder with a memoir of one photo and no title, and a fiction with one scene to be written again."""
    folder = tmp_path_factory.mktemp("begun")
    for colour in ("tomato", "teal"):
        Image.radial_gradient("L").convert("RGB").resize((64, 48)).point(lambda x, c=colour: x // len(c) * 3).save(
            folder / f"{colour}.png"
        )

    async def begin(store):
        memoir, fiction = (Talk(store, FakeModels(FakeModel(strong=True, priming=False))) for _ in range(2))
        store.save(await memoir.say("", folder / "tomato.png"), memoir.story.but(title=""))
        turn = await fiction.say("Write a story of 300 words about a badger called Ada who cannot sleep")
        store.save(turn, with_scenes(fiction.story, [fiction.story.fiction.scenes()[0].but(stale=True)]))
        return {"telling": memoir, "revision": memoir, "scene": fiction}

    with closing(Store(folder / "home")) as store:
        return folder, asyncio.run(begin(store))


class Stage:
    def __init__(self, served, store, begun):
        self.served, self.store = served, store
        self._folder, self._talks = begun

    async def play(self, kind, text="", **choice):
        self.kind, self.talk = kind, Talk(self.store, self.served.models(self.store.home, **choice))
        self.talk.id, self.before = self._talks[kind].id, self._talks[kind].texts
        call = {
            "telling": ToolCall(name="tell_album"),
            "revision": ToolCall(name="revise", args={"instruction": "Say how we felt."}),
            "scene": ToolCall(name="draft"),
        }[kind]
        photos = [self._folder / "teal.png"] * (kind == "telling")
        return await self.talk.say(text, *photos, calls=() if text else (call,))

    def assert_clean(self):
        story = self.talk.story
        with closing(sqlite3.connect(self.store.home / "talewright.db")) as database:
            cached = database.execute("select value from results").fetchall()
        assert not FOREIGN.findall(f"{story.model_dump_json()} {cached}")
        assert all(map(is_whole, self.talk.texts))
        assert self.served.asked.total() <= MOST_CALLS

    def assert_succeeded(self, turn):
        assert turn.status == "done", turn.reply
        texts = self.talk.texts
        if self.kind == "telling":
            assert (len(texts), texts[0], self.talk.story.title) == (2, self.before[0], "A Quiet Walk")
        elif self.kind == "revision":
            assert texts == [f"{self.before[0]} {REWRITE}"]
        else:
            assert (texts[0] != self.before[0], texts[1:]) == (True, self.before[1:])

    def assert_failed(self, turn, cause):
        assert turn.status == "failed"
        assert re.search(cause, turn.reply), turn.reply
        assert self.talk.texts[: len(self.before)] == self.before


@pytest.fixture
def stage(begun, tmp_path, monkeypatch):
    # The prompts here are shorter than any real context.
    monkeypatch.setattr("backends.endpoint.flaws._SMALLEST_CONTEXT", 12)
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
    OVER.clear()
    with MockEndpoint() as server, closing(Store(shutil.copytree(begun[0] / "home", tmp_path / "home"))) as store:
        yield Stage(Served(server), store, begun)
        OVER.set()


def strike(stage, monkeypatch, name, jobs, times):
    served = stage.served
    if name.startswith(("hang", "slow")):
        monkeypatch.setattr("backends.endpoint.client.SILENCE_SECONDS", SILENCE)
    served.fault = lambda job, _, sound: (
        FAULTS[name].sent(sound) if job in jobs and served.struck[job] < times else None
    )


@pytest.mark.parametrize("kind", JOBS)
@pytest.mark.parametrize("name", each_fault())
async def test_a_passing_fault_is_ridden_out_or_can_be_continued(stage, monkeypatch, name, kind):
    fault = FAULTS[name]
    is_final = fault.cause and fault.tries == 1
    strike(stage, monkeypatch, name, JOBS[kind][-2:][:1] if is_final or name == "endless reasoning" else JOBS[kind], 1)
    turn = await stage.play(kind)
    if is_final:
        stage.assert_failed(turn, fault.cause)
        stage.assert_clean()
        turn = await stage.talk.say("continue")
    assert stage.served.struck.total()
    stage.assert_succeeded(turn)
    stage.assert_clean()


@pytest.mark.parametrize(("kind", "job"), [(kind, job) for kind, jobs in JOBS.items() for job in jobs])
@pytest.mark.parametrize("name", each_fault())
async def test_a_lasting_fault_ends_in_success_or_its_cause(stage, monkeypatch, name, kind, job):
    fault = FAULTS[name]
    strike(stage, monkeypatch, name, [job], MOST_CALLS)
    turn = await stage.play(kind)
    assert stage.served.struck[job]
    stage.assert_clean()
    if fault.cause:
        stage.assert_failed(turn, fault.cause)
        # Two titles are asked for together.
        assert stage.served.asked[job] <= fault.tries * (2 if job == "title" else 1)
    else:
        stage.assert_succeeded(turn)


@pytest.mark.parametrize("name", ["think block", "closing tag only", "reasoning_content"])
async def test_a_model_that_always_reasons_is_not_even_seen_to(stage, name):
    stage.served.fault = lambda _, __, sound: FAULTS[name].sent(sound)
    stage.assert_succeeded(await stage.play("telling"))
    stage.assert_clean()
    drafts = [event.text for event in stage.talk.events if isinstance(event, Drafting)]
    assert drafts
    assert not FOREIGN.search(" ".join(drafts))


@pytest.mark.parametrize(("kind", "job"), [("telling", "passage"), ("revision", "rewrite"), ("scene", "scene")])
async def test_a_late_length_stop_leaves_whole_sentences_and_takes_none_away(stage, kind, job):
    stage.served.fault = lambda asked, _, sound: Stream(_half(sound), "length") if asked == job else None
    turn = await stage.play(kind)
    assert turn.status == "done"
    assert not FOREIGN.search(stage.talk.text)
    assert all(map(is_whole, stage.talk.texts))
    if kind == "revision":
        assert word_count(stage.talk.text) >= Length.of(stage.talk.story.brief).least


@pytest.mark.parametrize("finish", ["stop", "length"])
async def test_half_a_title_is_no_title(stage, finish):
    half = Stream("Everything Was Quiet Around Something Little", finish)
    stage.served.fault = lambda job, *_: half if job == "title" else None
    await stage.play("telling")
    assert ("Something" in stage.talk.story.title) == (finish == "stop")


async def test_a_title_in_quotation_marks_is_read_to_its_end(stage):
    stage.served.fault = lambda job, _, sound: Stream(f'"{sound}"') if job == "title" else None
    stage.assert_succeeded(await stage.play("telling"))


async def test_a_whole_fiction_is_streamed_from_its_first_form_to_its_title(stage):
    talk = Talk(stage.store, stage.served.models(stage.store.home))
    turn = await talk.say("Write a story of 300 words about a badger called Ada who cannot sleep")
    assert turn.status == "done", turn.reply
    assert (talk.story.title, len(talk.texts)) == ("The Dusty Lantern", len(talk.story.fiction.scenes()))
    turn = await talk.say("", calls=(ToolCall(name="suggest"),))
    assert talk.story.offer.texts, turn.reply


@pytest.mark.parametrize("sent", [Stream(SORRY), Stream(deltas=[{"refusal": SORRY}])])
async def test_a_photo_that_was_declined_is_named(stage, sent):
    stage.served.fault = lambda _, body, __: sent if has_picture(body) else None
    turn = await stage.play("telling")
    assert any(f"It was shown {photo.name}." in turn.reply for photo in turn.photos)


async def test_a_check_that_was_declined_is_said_to_be_open_and_is_asked_again(stage):
    stage.served.fault = lambda job, *_: Stream(SORRY) if job == "seen" else None
    assert "they are unchecked" in (await stage.play("telling")).reply
    stage.served.fault = lambda *_: None
    turn = await stage.talk.say("", calls=(ToolCall(name="tell_album", args={"afresh": True}),))
    assert "unchecked" not in turn.reply


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (Failure(400, "This model does not support image input"), "reads text only"),
        (Failure(500, "image input is not supported - hint: you may need to provide the mmproj"), "reads text only"),
        (Stream("I don't see an image attached. Could you share it?"), "declined: I don't see an image"),
    ],
)
async def test_a_model_that_takes_no_images_says_so(stage, sent, cause):
    stage.served.fault = lambda _, body, __: sent if has_picture(body) else None
    stage.assert_failed(await stage.play("telling"), cause)
    assert len(stage.talk.story.captions) == 1
    stage.assert_clean()
    stage.assert_succeeded(await stage.play("scene"))


@pytest.mark.parametrize("kind", JOBS)
@pytest.mark.parametrize("status", [None, 400, 403])
async def test_a_model_without_probabilities_checks_in_words(stage, kind, status):
    refusal = status and Failure(status, "You are not allowed to request logprobs from this model")
    stage.served.fault = lambda _, body, sound: (refusal or Stream(sound)) if "logprobs" in body else None
    stage.assert_succeeded(await stage.play(kind))
    assert not status or stage.served.struck.total() == 1


@pytest.mark.parametrize(
    ("sent", "calls"),
    [
        (Failure(400, "registry.ollama.ai/library/gemma3:4b does not support tools"), 1),
        (Failure(400, '"auto" tool choice requires --enable-auto-tool-choice'), 1),
        (Failure(500, "tools param requires --jinja flag"), 3),
        (Failure(429, "Slow down"), 3),
        (Stream('```json\n{"name": "revise", "arguments": {"title": "Hmm"}}\n```'), 1),
        (Stream(SORRY), 1),
        (calling(("revise", '```json\n{"title": "Hmm"}\n```')), 2),
        (replace(calling(("revise", '{"title": "Wandering Under')), finish="length"), 2),
    ],
)
async def test_without_a_usable_tool_call_the_rules_read_the_request(stage, sent, calls):
    stage.served.fault = lambda job, *_: sent if job == "plan" else None
    turn = await stage.play("revision", 'Call it "Two Bridges"')
    assert (turn.status, stage.talk.story.title, stage.talk.texts) == ("done", "Two Bridges", stage.before)
    assert stage.served.asked["plan"] == calls
    assert not FOREIGN.search(turn.reply)


async def test_what_a_model_saw_is_not_kept_for_its_namesake_at_another_address(stage, begun):
    async def captions_asked(served):
        await Talk(stage.store, served.models(stage.store.home)).say(
            "", begun[0] / "teal.png", calls=(ToolCall(name="tell_album"),)
        )
        return served.asked["caption"]

    assert [await captions_asked(stage.served) for _ in range(2)] == [1, 1]
    with MockEndpoint() as other:
        assert await captions_asked(Served(other)) == 1
