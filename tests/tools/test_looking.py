import pytest

from prompts.render import render
from story.errors import ModelError
from tests.fake import FakeModel
from tools.language.things import things
from tools.notes import notes, tied, without


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("The photo shows a red barn on the left side.", ["A red barn."]),
        ("In the foreground, there is a dog, suggesting a farm.", ["There is a dog."]),
        ('A shop with a sign that says "Open".', ["A shop with a sign."]),
        ("A tall tower in Paris.", []),
        ("The mood is calm.", []),
        ("A boat on a lake with a small wh", ["A boat on a lake."]),
    ],
)
def test_notes_keep_what_is_seen(description, expected):
    assert notes(description, trusted=False) == expected


async def test_a_caption_is_checked_too(talk, album, fake):
    fake.absent = {"giraffe"}
    fake.script["subject"] = [" meadow with a giraffe."]
    turn = await talk.say("Describe this", album / "a.jpg")
    assert [call.name for call in turn.calls] == ["caption"]
    assert "A meadow." in turn.reply
    assert "giraffe" not in turn.reply
    assert not talk.story.passages


async def test_looking_again_adds_to_the_caption_and_leaves_the_story(talk, album):
    await talk.say("", album)
    passages = talk.story.passages
    turn = await talk.say("Look again at photo 2")
    assert "Photo 2" in turn.reply
    assert "moss" in turn.reply
    assert talk.story.passages == passages


async def test_questions_are_answered_from_the_photo_or_not_at_all(talk, album, fake):
    await talk.say("", album)
    story = talk.story
    fake.absent = {"umbrella"}
    fake.script["ask"] = ["It is grey."]
    assert (await talk.say("What colour is the bridge in photo 1?")).reply == "Photo 1: It is grey."
    assert "cannot tell" in (await talk.say("What colour was the umbrella in photo 1?")).reply
    assert "cannot tell who" in (await talk.say("Who is in photo 2?")).reply
    assert "4 May 2024 at 18:30" in (await talk.say("When was the last photo taken?")).reply
    assert "no photo 7" in (await talk.say("What is in photo 7?")).reply
    assert talk.story == story


@pytest.mark.parametrize(
    ("note", "thing", "left"),
    [
        ("People are sitting at a table with laptops.", "table", "People are sitting."),
        ("A tray with a bottle, a knife and some bread.", "bottle", "A tray with a knife and some bread."),
        ("A bus with a ladder on it.", "ladder", "A bus."),
        ("A dog is running on the beach.", "dog", ""),
    ],
)
def test_a_note_loses_only_the_phrase_of_an_absent_thing(note, thing, left):
    assert without(note, next(one for one in things(note) if one.head == thing)) == left


def test_glances_become_one_scene():
    glances = ["A cat is asleep.", "A cat lying on a sofa.", "The cat is a cat.", "Further off, there is a cat."]
    assert tied(glances) == ["A cat is asleep.", "The cat is lying on a sofa."]


def test_a_guessed_name_goes_and_its_thing_stays():
    assert notes("An IBM phone is on a desk.", trusted=False) == ["A phone is on a desk."]


async def test_a_wrong_colour_goes_and_its_thing_stays(talk, album, fake):
    fake.absent = {"orange door"}
    fake.script["subject"] = [" barn with an orange door."]
    await talk.say("", min(album.iterdir()))
    assert next(iter(talk.story.captions.values())).text.startswith("A barn with a door.")


async def test_a_wrong_colour_can_open_a_note(talk, album, fake):
    fake.absent = {"red flowers"}
    fake.script["caption"] = [" red flowers in a pot."] * 2
    await talk.say("", min(album.iterdir()))
    caption = next(iter(talk.story.captions.values())).text.lower()
    assert "flowers" in caption
    assert "red flowers" not in caption


async def test_a_trained_captioner_is_shown_the_passage_and_is_checked(talk, album, fake):
    await talk.say("", album)
    captioner = talk.models.adapted["captioner"] = FakeModel("tuned")
    captioner.script["ask"] = ["A yellow kite with a giraffe."]
    fake.absent, before = {"giraffe"}, len(fake.asked("recaption"))
    turn = await talk.say("Look again at photo 2")
    (request,) = captioner.requests
    assert (request.prompt, request.primer) == (render("trained_caption", passage=talk.texts[1]).user, "")
    assert len(fake.asked("recaption")) == before
    assert "yellow kite" in turn.reply
    assert "giraffe" not in turn.reply


async def test_a_captioner_that_does_not_fit_is_named_and_done_without(talk, album):
    await talk.say("", album)
    talk.models.adapted["captioner"] = ModelError("It was trained for another model.")
    turn = await talk.say("Look again at photo 2")
    assert "moss" in turn.reply
    assert turn.reply.count("The trained captioner was not used. It was trained for another model.") == 1
