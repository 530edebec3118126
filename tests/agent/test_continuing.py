"""However often a change is cut short, "continue" makes it once."""

import asyncio
from itertools import count

import pytest

from story.turn import ToolCall
from tests.chat.doing import photo_file


def call(name, **args):
    return ToolCall(name=name, args=args)


SHORTER, UNDO = call("revise", length="shorter"), call("undo")
TURNED = call("arrange", action="rotate", photos=[1])
CHANGES = {
    "shorter": (SHORTER,),
    "two steps": (call("revise", tense="present", length="shorter"),),
    "a sentence less": (call("revise", photos=[1, 2], drop=[1]),),
    "own words": (call("suggest", add="Then the bell rang."),),
    "a swap": (call("arrange", action="swap", photos=[1, 3]),),
    "undo": (UNDO,),
    "turned, shorter": (TURNED, SHORTER),
    "shorter, turned": (SHORTER, TURNED),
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
        # Two changes that ended up in two turns are undone one by one.
        assert found == wanted if len(calls) == 1 else found[0] == wanted[0], saves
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
