from contextlib import closing
from pathlib import Path

import pytest

from store.store import Store
from story.errors import ModelError
from story.story import OWN_VOICE
from story.turn import ToolCall
from tests.agent.fictions import situated
from tests.agent.test_planner_fiction import misread
from tests.fake import FakeModel, job_of
from tests.shelved import bench_of, shelve
from tests.talk import Talk
from tools.suggesting import measures


@pytest.fixture
def voice(models):
    models.adapted["own_voice"] = FakeModel("tuned")
    return models.adapted["own_voice"]


async def test_requests_are_read_by_rule(models):
    requests = situated((Path(__file__).parents[1] / "agent" / "voice_requests.txt").read_text("utf-8"))
    assert await misread(models, requests) == {}


async def test_it_rewrites_under_the_checks_and_holds_until_stopped(told, fake, voice):
    await told.do("arrange", photos=[1], action="lock")
    fake.absent.add("elephant")
    voice.script["passage"] = [" stood by the church. An elephant stood there with Mr Darcy."] * 10
    reply = (await told.say("Write it in my voice")).reply
    assert "I rewrote passages 2 and 3 in your voice." in reply
    assert (told.texts[0], fake.asked("passage"), voice.script["passage"]) == (told.before[0], [], [])
    assert ("elephant" in told.text, "Darcy" in told.text) == (False, False)
    voice.requests.clear()
    await told.say("rewrite passage 3")
    assert (bool(voice.asked("passage")), fake.asked("passage")) == (True, [])
    assert "no longer write in your voice" in (await told.say("stop using my voice")).reply
    voice.requests.clear()
    await told.say("rewrite passage 3")
    assert (bool(fake.asked("passage")), voice.requests) == (True, [])


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("Write it in my voice", ""),
        ("A day with my sister Ana. Make it sound like me.", "Ana"),
        ("Our trip to the lake with Ana, in my own voice please", "Ana"),
        ("Tell the story of our walk with Ana in my voice", "Ana"),
        ("In my own style, tell the story of our day with Ana", "Ana"),
    ],
)
async def test_a_first_message_with_photos_can_ask_for_it(talk, album, fake, voice, text, about):
    await talk.say(text, album)
    brief = talk.story.brief
    assert (len(talk.texts), brief.shelf, brief.mode, fake.asked("passage")) == (3, OWN_VOICE, "memoir", [])
    assert about in brief.about
    assert not any(word in brief.model_dump_json(exclude={"shelf"}) for word in ("voice", "style", "sound"))


async def test_a_fiction_is_planned_by_the_plain_writer_and_written_by_the_tuned_one(told, fake, voice):
    await told.say("Now write a bedtime story about a badger called Ada who cannot sleep, in my voice")
    assert told.story.brief.mode == "fiction"
    assert "scene" in map(job_of, voice.requests)
    assert not {"scene", "passage"} & {*map(job_of, fake.requests)}
    assert not voice.asked("passage"), "the memoir that it replaces was not rewritten first"


async def test_without_one_the_reply_says_how_to_train_it_or_follows_the_users_shelf(told, store, models, tmp_path):
    assert "talewright train voice" in (await told.say("write it in my voice")).reply
    await shelve(store, models, tmp_path)
    turn = await told.say("write it in my voice")
    assert (told.story, [choice.label for choice in turn.choices]) == (told.first, ["fairy tale"])
    await shelve(store, models, tmp_path, genre="my writing")
    reply = (await told.say("write it in my voice")).reply
    assert ("talewright train voice" in reply, told.story.brief.shelf) == (True, "my writing")
    assert "from the my writing shelf" in reply


@pytest.mark.parametrize(("now", "why"), [(None, "No trained voice"), (ModelError("It is damaged."), "It is damaged.")])
async def test_a_story_that_has_lost_its_voice_goes_on_and_says_so(told, models, fake, voice, now, why):
    await told.do("borrow", own_voice=True, later=True)
    assert told.texts == told.before
    models.adapted["own_voice"] = now
    assert (await told.do("revise", photos=[3], rewrite=True)).count(why) == 1
    assert fake.asked("passage")


async def test_no_account_of_a_server_gets_it(tmp_path, models, album, voice):
    with closing(Store(tmp_path / "served", "ana")) as store:
        talk = Talk(store, models)
        assert "shared server" in (await talk.say("A day out. Write it in my voice", album)).reply
        # As in an imported story.
        store.save(talk.events[-1].turn, talk.story.but(brief=talk.story.brief.but(shelf=OWN_VOICE)))
        assert "without your voice" in (await talk.say("rewrite passage 1")).reply
        await talk.say("", calls=(ToolCall(name="suggest", args={"best": True}),))
    assert (len(talk.texts), voice.requests, voice.pairs) == (3, [], [])


async def test_tale_likeness_is_the_divergence_where_there_is_a_voice(store, models, fake, voice):
    voice.gains, fake.gains = {"oak": 3}, {"elm": 3}
    texts = ["An oak stood there.", "An elm stood there."]
    found = await measures._tale_likeness(bench_of(store, models), ["A sample."], texts)
    assert (max(texts, key=found.get), fake.pairs) == (texts[0], [])
    models.adapted["own_voice"] = ModelError("The writer is at an endpoint.")
    found = await measures._tale_likeness(bench_of(store, models), ["A sample."], texts)
    assert max(texts, key=found.get) == texts[1]
