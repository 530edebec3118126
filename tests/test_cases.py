"""What users of similar products have reported, each in the user's own words, through the planner and the graph."""

import asyncio
import re
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from backends.models import Models
from story.events import Progress
from story.settings import ModelChoice, Settings
from story.story import CHILD
from story.text import sentences, word_count
from tests.fake_painter import with_painter
from tests.mock_endpoint import MockEndpoint, calling, text_only
from tests.talk import Talk
from tools.language.person import person_of
from tools.language.tense import tense_of

SLIPS = "Ada brushed her black hair. The evening was mild. They all lived happily ever after."


def photo(path, colour="teal", taken=None, orientation=None, size=(120, 80)):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(0x8769)[0x9003] = taken
    if orientation:
        exif[0x0112] = orientation
    Image.new("RGB", size, colour).save(path, exif=exif)
    return path


def photos(folder, count):
    return [photo(folder / f"{index}.jpg", (40 * index, 90, 120)) for index in range(count)]


async def test_every_photo_of_a_message_is_used(talk, tmp_path, fake):
    await talk.say("Tell our day", *photos(tmp_path, 6))
    assert len({passage.photos for passage in talk.story.passages if passage.text}) == 6
    assert len({request.picture.key for request in fake.asked("caption")}) == 6


async def test_a_photo_is_not_forgotten_and_no_colour_is_made_up(told, fake):
    for text in ["thanks", "make 2 shorter", "undo", "hello", "lock 3"]:
        await told.say(text)
    fake.script["ask"] = ["It is green."]
    assert "green" in (await told.say("What colour was the umbrella in photo 1?")).reply
    assert fake.asked("ask")[-1].picture.key.startswith(told.story.photos[0].id)
    fake.absent = {"umbrella"}
    assert "cannot tell" in (await told.say("What colour was the umbrella in photo 2?")).reply


async def test_a_correction_survives_recaptioning(talk, album, fake):
    fake.script["subject"] = [" bridge.", " dog in a field.", " boat."]
    await talk.say("", album)
    await talk.say("Photo 2 is a goat, not a dog")
    fake.script["recaption"] = [" dog has a long beard and sharp hooves."]
    await talk.say("Look again at photo 2")
    fake.script["passage"] = [lambda request: " met a dog in the field. " + " ".join(sentences(talk.texts[0])[1:])]
    await talk.say("Rewrite the second one")
    assert "goat has a long beard" in talk.story.captions[talk.story.photos[1].id].text
    assert "met a goat" in talk.texts[1]
    assert "dog" not in talk.text + talk.story.captions[talk.story.photos[1].id].text


async def test_heic_and_jpeg_together(talk, tmp_path):
    import pillow_heif

    pillow_heif.from_pillow(Image.new("RGB", (120, 80), "gold")).save(tmp_path / "a.heic")
    await talk.say("", tmp_path / "a.heic", photo(tmp_path / "b.jpg"))
    assert len(talk.texts) == 2


async def test_a_phone_photo_is_upright_for_the_model_the_chat_and_the_export(talk, tmp_path, fake, store):
    await talk.say("", photo(tmp_path / "a.jpg", orientation=6))
    assert fake.asked("caption")[0].picture.load().size == (80, 120)
    with Image.open(store.files.preview(talk.story.photos[0].id)) as shown:
        assert shown.size == (80, 120)
    turn = await talk.say("Give me a web page")
    page = store.handouts.file(talk.id, turn.files[0].id).read_text(encoding="utf-8")
    pictures = re.findall(r"data:image/\w+;base64,([\w+/=]+)", page)
    assert {Image.open(BytesIO(b64decode(data))).size for data in pictures} == {(80, 120)}


async def test_morning_comes_first(talk, album):
    await talk.say("", album / "c.jpg", album / "a.jpg", album / "b.jpg")
    assert [one.taken.hour for one in talk.story.photos] == [9, 13, 18]
    assert [passage.photos for passage in talk.story.passages] == [(one.id,) for one in talk.story.photos]
    assert "morning" in talk.texts[0]


@pytest.mark.parametrize("later", [False, True])
async def test_the_users_date_wins_over_the_scanners(talk, tmp_path, later):
    scan = photo(tmp_path / "scan.jpg", taken="2020:03:01 15:00:00")
    await talk.say("" if later else "This is from 1958", scan)
    if later:
        await talk.say("This is from 1958")
    assert talk.story.photos[0].taken.year == 1958
    assert talk.text.startswith("In 1958, ")


async def test_a_text_only_model_is_named_and_no_caption_is_made_up(store, album, home):
    with MockEndpoint() as server:
        server.answer = text_only
        choice = ModelChoice(model=server.model, url=server.url)
        talk = Talk(store, Models(Settings(vision=choice, writer=choice), home))
        turn = await talk.say("", album)
    assert turn.status == "failed"
    assert "reads text only" in turn.reply
    assert not talk.story.captions


async def test_photos_are_there_after_a_resume(told, store, models, fake, album):
    resumed = Talk(store, models)
    resumed.id = told.id
    for file in album.iterdir():
        file.unlink()  # As the chat's own copies go with its session.
    await resumed.say("Rewrite photo 1's part")
    assert resumed.texts[0] != told.before[0]
    assert resumed.texts[1:] == told.before[1:]
    await resumed.say("What is in photo 1?")
    assert {request.picture.load().size for request in fake.requests if request.picture} == {(320, 240)}


async def test_what_was_undone_shapes_nothing(told, fake):
    await told.say("Add a dragon")
    assert "dragon" in told.text
    await told.say("undo")
    fake.requests.clear()
    await told.say("Make the last one longer")
    assert "dragon" not in told.story.model_dump_json()
    assert fake.requests
    assert "dragon" not in repr(fake.requests)


async def test_what_was_undone_is_in_no_summary_and_no_persona(talk, fake):
    await talk.say("Write a story about a badger called Ada")
    await talk.say("Add a dragon")
    assert "dragon" in talk.story.model_dump_json()
    await talk.say("undo")
    fake.requests.clear()
    await talk.say("Write the next chapter")
    assert talk.story.fiction.notes
    assert "dragon" not in talk.story.model_dump_json() + repr(fake.requests)


async def test_a_partial_rewrite_and_its_undo(told):
    await told.say("In passage 2, keep the first sentence, rewrite the rest")
    assert sentences(told.texts[1])[0] == sentences(told.before[1])[0]
    assert not set(sentences(told.texts[1])[1:]) & set(sentences(told.before[1]))
    await told.say("undo")
    assert told.story == told.first


async def test_stop_and_try_again(talk, album, fake, store):
    fake.delay = 60
    running = asyncio.create_task(talk.say("", album / "a.jpg"))
    for _ in range(3000):
        await asyncio.sleep(0 if fake.requests else 0.01)
    running.cancel()
    await asyncio.wait([running])
    fake.delay = 0
    await talk.say("Try again")
    assert [turn.status for turn in store.turns(talk.id)] == ["stopped", "done"]
    assert len(talk.texts) == 1


async def test_an_export_has_only_the_current_story(told):
    await told.say("remove photo 2")
    await told.say("thanks, lovely")
    await told.say("Export it as HTML")
    exported = told.store.handouts.file(told.id, told.events[-1].turn.files[0].id).read_text(encoding="utf-8")
    assert [text in exported for text in told.before] == [True, False, True]
    assert len(set(re.findall(r"data:image/\w+;base64,([\w+/=]+)", exported))) == 2
    assert not re.search(r"\b(church|thanks|lovely)\b", exported)


async def test_a_long_brief_and_broken_replies_end_with_the_story_intact(told, fake):
    fake.script["passage"] = ['{"story": ['] * 500
    turn = await told.say("Rewrite the whole story. " + "We had a good long walk by the water. " * 330)
    assert turn.status == "done"
    assert [text[: len(old)] for text, old in zip(told.texts, told.before, strict=True)] == told.before
    assert len(fake.asked("passage")) < 100


async def test_a_long_brief_and_an_endpoint_that_never_closes_its_json(told, store, home):
    with MockEndpoint() as server:
        server.answer = lambda body: calling(("revise", '{"photos": [')) if body.get("tools") else '{"story": ['
        choice = ModelChoice(model=server.model, url=server.url)
        told.models = Models(Settings(vision=choice, writer=choice), home)
        await told.say("We had a good long walk by the water. " * 330)
        await told.say("Write it again", calls=told.events[-1].turn.choices[0].calls)
    assert 0 < len(server.chats) < 100
    assert told.texts == told.before


async def test_a_space_battle_does_not_get_into_a_picnic(talk, album, fake):
    fake.absent = {"starship", "laser", "planet"}
    fake.script["passage"] = [" watched the starships fire their lasers at the planet."] * 100
    turn = await talk.say("Our picnic", album / "a.jpg")
    assert not talk.texts
    assert "nothing true" in turn.reply


async def test_facts_hold_for_eight_turns(told, fake):
    await told.say("Ada has red hair and is Ben's neighbour; it is noon")
    for turn in range(8):
        fake.script["passage"] = [lambda request: fake._passage(request) + " The evening was mild."]
        await told.say(f"Rewrite passage {turn % 3 + 1}")
        assert all(fact in fake.asked("passage")[-1].system for fact in ["red hair", "neighbour", "noon"])
        assert not re.search("morning|evening", told.text)


async def test_a_fiction_keeps_its_facts_and_does_not_end(talk, fake):
    await talk.say("Write a story about Ada")
    await talk.say("Ada has red hair and is Ben's neighbour; it is noon; do not end yet")
    for turn in range(8):
        fake.requests.clear()
        fake.script["scene"] = [lambda request: f"{fake._teller.scene(request)} {SLIPS}"] * 20
        await talk.say(f"Rewrite passage {len(talk.texts) - turn % 3}" if turn else "Write the next chapter")
        told = fake.asked("scene")[-1]
        assert all(fact in told.system + told.prompt for fact in ["red hair", "neighbour", "noon"])
        assert not re.search("black hair|evening|ever after", talk.text)
    assert talk.story.fiction.open_ended


async def test_the_point_of_view_holds_for_six_turns(told, tmp_path):
    await told.say("Second person, present tense")
    turns = [["Rewrite the first one"], ["make 2 longer"], ["", photo(tmp_path / "new.jpg", "navy")]]
    for turn in [*turns, ["make it more poetic"], ["add that we had tea to 3"], ["shorten 1"]]:
        await told.say(*turn)
        assert {(person_of(text), tense_of(text)) for text in told.texts} - {(None, "present")} == {
            ("second", "present")
        }


async def test_the_outline_agreed_in_chat_is_followed(talk):
    await talk.say("Outline: lost key, storm, reunion")
    assert not talk.text
    await talk.say("Write it")
    beats = [re.findall("lost key|storm|reunion", text.lower()) for text in talk.texts]
    assert list(dict.fromkeys(beat for found in beats for beat in found)) == ["lost key", "storm", "reunion"]


async def test_two_people_are_never_swapped(told):
    await told.say("Photo 1 is Ada in yellow; photo 2 is Ben in blue")
    await told.say("Rewrite the whole story")
    assert ("Ada" in told.texts[0], "Ben" in told.texts[0]) == (True, False)
    assert ("Ada" in told.texts[1], "Ben" in told.texts[1]) == (False, True)
    people = {one.name: one.looks for one in told.story.brief.people}
    assert (people["Ada"], people["Ben"]) == ("in yellow", "in blue")


async def test_progress_and_cost_are_shown(talk, tmp_path):
    turn = await talk.say("Our day, in about 500 words", *photos(tmp_path, 5))
    assert 400 <= word_count(talk.text) <= 600
    assert len({event.label for event in talk.events if isinstance(event, Progress)}) >= 3
    assert min(turn.usage.calls, turn.usage.tokens_in, turn.usage.tokens_out) > 0
    assert turn.usage.first_words_seconds is not None


async def test_a_hard_week_is_not_told_cheerfully(talk, album, fake):
    fake.script["passage"] = [lambda request: fake._passage(request) + " It was delightful, and we laughed with joy."]
    await talk.say("This was a hard week", album / "a.jpg")
    assert "sombre" in fake.asked("passage")[0].system
    assert "delightful" not in talk.text


async def test_a_bedtime_story_suits_a_child(talk, album, fake, models):
    fake.script["scene"] = [" by the bridge. A troll killed everyone."]
    painter = with_painter(models)
    await talk.say("A bedtime story for a five-year-old", album / "a.jpg")
    assert "young child" in fake.asked("scene")[0].prompt
    assert talk.text
    assert "killed" not in talk.text
    fake.script["ask"] = [lambda request: "Yes." if "weapon" in request.prompt else "No."] * 100
    await talk.say("Add pictures")
    assert painter.prompts
    assert all(CHILD in prompt for prompt in painter.prompts)
    assert not talk.story.illustrations
