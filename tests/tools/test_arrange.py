import random

import pytest

from story.turn import ToolCall


@pytest.mark.parametrize(
    ("arguments", "order"),
    [
        ({"action": "move", "photos": [1], "to": -1}, [1, 2, 0]),
        ({"action": "move", "photos": [3], "to": 2}, [0, 2, 1]),
        ({"action": "swap", "photos": [1, 3]}, [2, 1, 0]),
        ({"action": "remove", "photos": [2]}, [0, 2]),
        ({"action": "move", "photos": [3]}, [0, 1, 2]),
        ({"action": "remove"}, [0, 1, 2]),
    ],
)
async def test_passages_go_with_their_photos_unchanged(told, arguments, order):
    await told.do("arrange", **arguments)
    assert told.story.passages == tuple(told.first.passages[index] for index in order)
    assert told.story.photos == tuple(told.first.photos[index] for index in order)


async def test_mending_the_openings_is_only_offered(told):
    await told.do("arrange", action="move", photos=[3], to=1)
    (offer,) = told.events[-1].turn.choices
    await told.say(offer.label, calls=offer.calls)
    assert told.texts[0].startswith("That evening, Ana and I found a boat")


async def test_numbers_are_those_that_the_user_saw(told):
    remove = ToolCall(name="arrange", args={"action": "remove", "photos": [1]})
    await told.say("both", calls=(remove, ToolCall(name="revise", args={"photos": [3], "drop": [-1]})))
    assert told.texts[0] == told.before[1]
    assert told.texts[1].endswith("on the mast.")


async def test_a_rotated_photo_is_looked_at_the_new_way_up(told, fake):
    await told.do("arrange", action="rotate", photos=[1], degrees=270)
    await told.do("caption", photos=[1])
    assert fake.asked("caption")[0].picture.load().size == (240, 320)


async def test_undo_passes_over_small_talk_and_takes_facts_back(told):
    await told.do("remember", wrong="boat", right="barge")
    changed = told.story
    await told.do("answer", topic="thanks")
    await told.do("recaption", photos=[1])
    await told.do("undo")
    assert told.story == told.first
    await told.do("redo")
    assert told.story.substance() == changed.substance()
    assert "nothing to redo" in await told.do("redo")


@pytest.mark.parametrize("seed", range(3))
async def test_undo_and_redo_agree_with_two_stacks(told, seed):
    chance = random.Random(seed)
    titles, undone = ["", told.story.title], []
    for step in range(25):
        action = chance.choice(["change", "undo", "undo", "redo", "answer"])
        if action == "change":
            await told.do("revise", title=f"Title {step}")
            titles, undone = [*titles, f"Title {step}"], []
        else:
            await told.do(action)
            if action == "undo" and len(titles) > 1:
                undone.append(titles.pop())
            elif action == "redo" and undone:
                titles.append(undone.pop())
        assert told.story.title == titles[-1]


async def test_a_branch_starts_from_the_story_as_it_was(told):
    await told.do("revise", title="Left behind")
    turn = await told.say("x", after=1, calls=(ToolCall(name="arrange", args={"action": "lock", "photos": [1]}),))
    assert (turn.parent, told.story.title) == (1, told.first.title)
    await told.do("undo")
    assert told.story == told.first
