"""A real SIGKILL in the middle of the work."""

import os
import signal
import time

import pytest

from story.events import Started
from story.turn import ToolCall
from tests.faults.jobs import JOBS, check_can_be_finished, check_nothing_lost, needs_fork, spread

pytestmark = needs_fork

KILLS = {"telling": 12, "revision": 6, "undo": 4, "fiction": 8, "handout": 4, "import": 8, "archive": 4, "book": 4}


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_and_recover(before, whole, job, at, folder):
    place = before.copy(folder)
    ran = place.run(job, at, kill)
    assert (ran.signal, ran.status) == (signal.SIGKILL, None), "the kill missed the work"
    check_can_be_finished(place, job, check_nothing_lost(place, before, ran), whole)
    return place


@pytest.mark.parametrize(("job", "index"), [(job, index) for job, kills in KILLS.items() for index in range(kills)])
def test_a_kill_loses_nothing(before, undisturbed, job, index, tmp_path):
    whole, steps = undisturbed(job)
    kill_and_recover(before, whole, job, spread(steps, KILLS[job], job)[index], tmp_path / "place")


@pytest.mark.long
@pytest.mark.parametrize("job", ["undo", "handout"])
def test_a_kill_at_every_step_of_a_short_turn_loses_nothing(before, undisturbed, job, tmp_path):
    whole, steps = undisturbed(job)
    for at in range(len(steps)):
        kill_and_recover(before, whole, job, at, tmp_path / str(at))


@pytest.mark.parametrize("job", ["telling", "import", "archive"])
def test_what_kills_leave_behind_does_not_pile_up(before, undisturbed, job, tmp_path):
    whole, steps = undisturbed(job)
    place = before.copy(tmp_path / "place")
    for _ in range(3):
        assert place.run(job, steps.index("fsync"), kill).signal == signal.SIGKILL
    assert leftovers(place)
    assert len(list(place.home.glob("photos/incoming*"))) <= 1
    for path in [*place.temporary.iterdir(), *place.out.iterdir()]:
        os.utime(path, (two_days_ago := time.time() - 2 * 24 * 60 * 60, two_days_ago))
    place.must(*JOBS[job])
    assert leftovers(place) == []
    assert {path.name for path in place.out.iterdir()} == {path.name for path in whole.out.iterdir()}
    with place.store() as store:
        store.delete(place.conversations()[0])
    assert len(list(place.home.glob("photos/*"))) == (0 if job == "archive" else 3)


def leftovers(place):
    return [*place.temporary.iterdir(), *place.folder.rglob("*.part"), *place.home.glob("photos/incoming*")]


def test_a_file_that_another_export_is_writing_is_no_litter(before, undisturbed, tmp_path):
    place = before.copy(tmp_path / "place")
    (other := place.out / ".talewright-0123456789ab.part").touch()
    place.must(*JOBS["archive"])
    assert other.exists()


async def test_a_button_that_was_saved_but_not_begun_is_continued(told):
    await told.say("Take it out", calls=(ToolCall(name="arrange", args={"action": "remove", "photos": [1]}),))
    started = told.events[0]
    told.store.save(started.turn, started.story)
    await told.say("continue")
    assert told.texts == told.before[1:]


async def test_work_that_was_done_but_not_reported_is_not_done_again(told):
    turn = await told.say("/remove 1")
    told.store.save(turn.but(status="running", reply=""), told.story)
    turn = await told.say("continue")
    assert told.texts == told.before[1:]
    assert "finished already" in turn.reply


@pytest.mark.parametrize("was_saved", [False, True])
async def test_a_continued_redo_takes_one_step(told, was_saved):
    for text in ("/title One", "/title Two", "/undo", "/undo", "/redo"):
        turn = await told.say(text)
    cut_short = told.events[-1] if was_saved else told.events[0]
    told.store.save(cut_short.turn.but(status="running", calls=turn.calls, calls_done=0), cut_short.story)
    await told.say("continue")
    assert told.story.title == "One"


@pytest.mark.parametrize("was_saved", [False, True])
async def test_a_continued_rotation_turns_once(told, was_saved):
    turn = await told.say("Turn it", calls=(ToolCall(name="arrange", args={"action": "rotate", "photos": [1]}),))
    cut_short = told.events[-1] if was_saved else told.events[0]
    told.store.save(cut_short.turn.but(status="running", calls=turn.calls, calls_done=0), cut_short.story)
    await told.say("continue")
    assert told.story.photos[0].rotation == 90


async def test_a_manuscript_that_was_saved_but_not_planned_for_is_continued(talk, tmp_path):
    (chapter := tmp_path / "chapter.txt").write_text("Mara rowed out to the lighthouse. " * 30, "utf-8")
    planned = (await talk.say("Write the next chapter", chapter)).calls
    started = next(event for event in talk.events if isinstance(event, Started))
    talk.store.save(started.turn, started.story)
    assert (await talk.say("continue")).calls == planned
    assert talk.story.fiction.manuscript
