"""However often a change is cut short, "continue" makes it once."""

import asyncio
from dataclasses import replace
from itertools import count

import pytest

from agent.rerun import messages_again
from story.errors import ModelError
from story.settings import ModelChoice, Settings
from story.turn import ToolCall
from tests.chat.doing import photo_file


def call(name, **args):
    return ToolCall(name=name, args=args)


SHORTER, UNDO = call("revise", length="shorter"), call("undo")
TURNED = call("arrange", action="rotate", photos=[1])
REMOVED = call("arrange", action="remove", photos=[1])
CHANGES = {
    "shorter": (SHORTER,),
    "two steps": (call("revise", tense="present", length="shorter"),),
    "a sentence less": (call("revise", photos=[1, 2], drop=[1]),),
    "own words": (call("suggest", add="Then the bell rang."),),
    "a swap": (call("arrange", action="swap", photos=[1, 3]),),
    "a removal": (REMOVED,),
    "undo": (UNDO,),
    "turned, shorter": (TURNED, SHORTER),
    "shorter, turned": (SHORTER, TURNED),
    "removed, shorter": (REMOVED, call("revise", photos=[2], length="shorter")),
    "undo, undo": (UNDO, UNDO),
    "told, shorter": (call("tell_album"), SHORTER),
}


@pytest.fixture
async def titled(told):
    for title in ("One", "Two", "Three"):
        await told.say(f"/title {title}")
    return told


async def cut_short(talk, saves, *message, **fields):
    """Stops the turn in place of the save that follows so many, the intake's aside. False if it ended first."""
    save, seen = talk.store.save, count(-1)

    def stopping(turn, story):
        if turn.status == "running" and next(seen) == saves:
            raise asyncio.CancelledError
        return save(turn, story)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(talk.store, "save", stopping)
        await asyncio.gather(talk.say(*message, **fields), return_exceptions=True)
    return talk.store.turns(talk.id)[-1].status != "done"


@pytest.fixture
async def written(talk):
    await talk.say("Write a 200-word story about a badger called Ada who cannot sleep")
    return talk


async def failed(talk, fake, trips, *message, **fields):
    """The model is down after so many round trips. False if the turn ended first."""
    receive, seen = fake._receive, count()

    async def failing(requests):
        if next(seen) >= trips:
            raise ModelError("It is down.")
        await receive(requests)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fake, "_receive", failing)
        return (await talk.say(*message, **fields)).status != "done"


async def story_and_undone(talk):
    now = talk.texts, talk.story.photos, talk.story.title
    await talk.say("/undo")
    return now, (talk.texts, talk.story.photos, talk.story.title)


@pytest.mark.parametrize("twice", [False, True])
@pytest.mark.parametrize("calls", CHANGES.values(), ids=CHANGES)
async def test_a_change_is_made_once_wherever_it_is_stopped(titled, calls, twice):
    start = len(titled.store.turns(titled.id))
    await titled.say("Change it", calls=calls)
    wanted = await story_and_undone(titled)
    for saves in count():
        if not await cut_short(titled, saves, "Change it", calls=calls, after=start):
            break
        if not twice or await cut_short(titled, saves + 1, "continue"):
            assert (await titled.say("continue")).status == "done"
        found = await story_and_undone(titled)
        assert found == wanted, saves
    assert saves >= 3


async def test_photos_that_came_meanwhile_stay(told, tmp_path):
    one, other = (photo_file(tmp_path / f"{colour}.jpg", colour) for colour in ("navy", "olive"))
    assert await cut_short(told, 2, "Turn it", one, calls=(TURNED,))
    await told.say("continue", other)
    assert {"navy.jpg", "olive.jpg"} < {photo.name for photo in told.story.photos}
    assert sum(photo.rotation for photo in told.story.photos) == 90


async def test_a_button_that_says_continue_does_not_take_back_the_turn_before(told):
    assert await cut_short(told, 2, "Turn it", calls=(TURNED,))
    assert await cut_short(told, 1, "Continue", calls=(call("suggest"),))
    await told.say("continue")
    assert (told.story.photos[0].rotation, bool(told.story.offer)) == (90, True)


async def test_numbers_after_an_undo_are_those_of_the_story_that_it_brought_back(told, fake):
    await told.say("swap photos 1 and 3")
    assert await failed(told, fake, 0, "Both", calls=(UNDO, call("revise", photos=[1], rewrite=True)))
    await told.say("continue")
    assert [new == old for new, old in zip(told.texts, told.before, strict=True)] == [False, True, True]


async def test_neither_a_rerun_nor_the_next_request_takes_continue_for_a_request(told, fake):
    assert await failed(told, fake, 0, "Both", calls=(REMOVED, call("revise", photos=[2], rewrite=True)))
    await told.say("continue")
    assert messages_again(told.store, told.id)[-1].text == "Both"
    assert (await told.say("make it shorter")).calls[0].args.get("photos") != [2]


async def test_stages_that_were_dropped_after_a_refusal_stay_dropped(told):
    wish = "Now as a 10,000-word ghost story, and give it to me as markdown"
    assert await cut_short(told, 2, wish)
    assert [one.name for one in (await told.say("continue")).calls] == ["export"]
    assert told.texts == told.before


@pytest.mark.parametrize("wish", ["write a new story about this fox", "use this as the setting", "This is Rusty"])
@pytest.mark.parametrize("trips", [0, 1, 4, 9])
async def test_a_picture_that_was_sent_for_the_fiction_outlasts_two_failures(written, fake, album, wish, trips):
    await written.say("lock passage 1")
    if await failed(written, fake, trips, wish, album / "a.jpg") and await failed(written, fake, 0, "continue"):
        await written.say("continue")
    assert ({one.name for one in written.story.fiction.pictures()}, written.story.album()) == ({"a.jpg"}, ())


@pytest.mark.parametrize("trips", [0, 1, 2])
async def test_a_lone_photo_that_a_fiction_takes_up_outlasts_a_failure(talk, fake, album, trips):
    assert await failed(talk, fake, trips, "", album / "a.jpg", calls=(call("imagine"),))
    await talk.say("continue")
    assert "a.jpg" in [one.name for one in talk.story.fiction.pictures()]


@pytest.mark.parametrize(
    "wish",
    [
        "Write the next chapter",
        "write it all again",
        "make it 600 words",
        "write it again in 600 words",
        "write a new story about a dragon",
    ],
)
async def test_a_long_job_keeps_its_finished_scenes_and_is_undone_in_one_step(written, fake, wish):
    before = written.texts
    whole = await written.say(wish)
    wanted = written.story.fiction.chapter, len(written.texts)
    for trips in range(0, whole.usage.round_trips + 3, 5):
        if await failed(written, fake, trips, wish, after=1):
            finished = set(written.texts) - set(before)
            await written.say("continue")
            assert finished <= set(written.texts), trips
        assert (written.story.fiction.chapter, len(written.texts)) == wanted, trips
        await written.say("undo")
        assert written.texts == before, trips


@pytest.mark.parametrize("first", [(), (call("arrange", action="unlock", photos=[1]),)], ids=["alone", "second"])
async def test_a_telling_with_new_wishes_rewrites_a_fiction_wherever_it_is_stopped(written, fake, first):
    calls = (*first, call("tell_album", wishes="Make it 600 words"))
    await written.say("Longer", calls=calls)
    wanted = len(written.texts)
    for trips in range(4):
        assert await failed(written, fake, trips, "Longer", calls=calls, after=1)
        await written.say("continue")
        assert len(written.texts) == wanted > 3, trips


async def test_a_fiction_that_becomes_a_true_story_saves_as_it_goes(told, fake):
    await told.say("Fiction", calls=(call("tell_album", wishes="Make it a fairy tale"),))
    assert told.story.brief.mode == "fiction"
    calls = call("arrange", action="unlock", photos=[1]), call("tell_album", wishes="Make it a true story")
    assert await failed(told, fake, 1, "True", calls=calls)
    assert told.story.brief.mode == "memoir"
    await told.say("continue")
    assert len(told.texts) == len(told.story.photos)


async def test_a_change_that_must_begin_again_gets_past_the_ceiling_once_the_user_agrees(
    told, fake, models, monkeypatch
):
    models.settings = Settings(writer=ModelChoice(model="fake", url="models.example"), token_ceiling=20_000)
    write = fake.write

    async def costly(requests, on_text=None):
        return [replace(one, tokens_out=25_000 // len(requests)) for one in await write(requests, on_text)]

    monkeypatch.setattr(fake, "write", costly)
    assert (await told.say("Both", calls=(call("revise", tone="funny", length="longer"),))).status == "stopped"
    half_done = told.story
    assert ((await told.say("continue")).choices != (), told.story) == (True, half_done)
    turns = [await told.say("yes")]
    while turns[-1].status != "done" and len(turns) < 4:
        turns.append(await told.say("continue"))
    assert (turns[-1].status, bool(turns[-1].calls)) == ("done", True)


@pytest.mark.parametrize("again", [False, True])
async def test_an_open_story_that_is_stopped_at_its_end_stays_one_open_chapter(talk, fake, again):
    wish = "Write a 200-word story about a badger called Ada. Don't end the story."
    if again:
        await talk.say(wish)
        wish = "write it all again"
    whole = await talk.say(wish)
    stops = 0
    for trips in range(whole.usage.round_trips - 4, whole.usage.round_trips):
        if await failed(talk, fake, trips, wish, after=int(again)):
            stops += 1
            await talk.say("continue")
        assert (talk.story.fiction.chapter, len(talk.texts), talk.story.fiction.left_open) == (1, 3, True), trips
    assert stops


async def test_an_undo_and_a_long_job_that_is_stopped_twice_are_one_request(written, fake):
    before = written.story
    await written.say("/title Foo")
    assert await failed(written, fake, 10, "Both", calls=(UNDO, call("draft", afresh=True)))
    assert await failed(written, fake, 1, "continue")
    await written.say("continue")
    assert messages_again(written.store, written.id)[-1].text == "Both"
    await written.say("undo")
    assert written.story == before
