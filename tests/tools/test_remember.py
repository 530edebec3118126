import pytest
from PIL import Image

from story.errors import RequestError
from tools.language.dates import read_date
from tools.language.swapping import swapped


async def test_a_correction_mends_every_form_and_holds(told, fake):
    await told.do("remember", wrong="a fire hydrant", right="an old pump")
    assert "a church and an old pump. The old pump was" in told.texts[1]
    assert told.texts[::2] == told.before[::2]
    fake.absent = {"old pump", "pump"}
    fake.script["passage"] = [" We passed the fire hydrant again on our way back, and gave it a nod."]
    await told.do("revise", photos=[2], length="longer")
    assert "passed the old pump again" in told.texts[1]


async def test_a_fact_takes_out_what_contradicts_it_now_and_later(told, fake):
    await told.do("remember", fact="it rained all day")
    assert "sun" not in told.text
    assert told.texts[::2] == told.before[::2]
    fake.script["passage"] = [" The sunshine was everywhere."]
    await told.do("revise", photos=[1], length="longer")
    assert "sunshine" not in told.text


async def test_a_relation_can_be_corrected(told):
    await told.do("revise", photos=[1], text="My sister Ana and I set out.")
    await told.do("remember", fact="Ana is my cousin, not my sister")
    assert told.texts[0] == "My cousin Ana and I set out."
    assert [(p.name, p.relation) for p in told.story.brief.people] == [("Ana", "cousin")]


async def test_who_is_who(told):
    await told.do("remember", name="Mia", looks="in yellow", photos=[2])
    assert "Mia skipped across the square." in told.texts[1]
    assert told.texts[::2] == told.before[::2]


async def test_nobody_is_named_where_the_photo_has_no_such_person(told, fake):
    fake.absent = {"person in blue"}
    assert "Tell me which photo" in await told.do("remember", name="Ben", looks="in blue")
    assert told.texts == told.before


async def test_who_tells_it(told):
    await told.do("revise", person="third")
    await told.do("remember", narrator="Ben")
    assert told.texts[0].startswith("That morning, Ana and Ben walked")


async def test_a_rough_date_reorders_and_mends_the_opening(told):
    await told.do("remember", photos=[3], date="about 1958")
    assert told.texts[0].startswith("Around 1958, Ana and I found a boat")
    assert told.texts[1:] == told.before[:2]


async def test_a_cameras_clock(talk, tmp_path):
    from story.turn import ToolCall

    for name, make, clock, colour in [("canon", "Canon", "05:00", "teal"), ("phone", "Apple", "10:00", "gold")]:
        exif = Image.Exif()
        exif[0x010F] = make
        exif.get_ifd(0x8769)[0x9003] = f"2024:05:04 {clock}:00"
        Image.new("RGB", (99, 99), colour).save(tmp_path / f"{name}.jpg", exif=exif)
    await talk.say("", tmp_path / "canon.jpg", tmp_path / "phone.jpg")
    await talk.say("", calls=(ToolCall(name="remember", args={"camera": "the Canon", "hours": 7}),))
    assert [(photo.name, photo.taken.hour) for photo in talk.story.photos] == [("phone.jpg", 10), ("canon.jpg", 12)]
    assert "morning" not in talk.texts[1]
    turn = await talk.say("", calls=(ToolCall(name="remember", args={"camera": "Nikon", "hours": 1}),))
    assert "Apple, Canon" in turn.reply


async def test_a_place(told):
    await told.do("remember", place="Ghent")
    assert told.texts == [told.before[0].replace("morning,", "morning in Ghent,"), *told.before[1:]]


async def test_a_users_caption_is_never_replaced(told):
    await told.do("remember", photos=[1], caption="A bridge that Dad built.")
    await told.do("recaption")
    assert told.story.captions[told.story.photos[0].id].text == "A bridge that Dad built."


async def test_the_interview_keeps_the_users_wording(told):
    assert "Photo 1" in await told.do("interview")
    assert "Photo 2" in await told.do("interview", answer="Uncle Joe dropped his hat here, we laughed for ages")
    assert told.texts[0] == f"{told.before[0]} Uncle Joe dropped his hat here, we laughed for ages."
    assert "Photo 3" in await told.do("interview")
    await told.do("interview", stop=True)
    assert told.story.interviewing is None
    assert told.texts[1:] == told.before[1:]


@pytest.mark.parametrize(
    ("text", "year", "rough"),
    [
        ("about 1958", 1958, "around 1958"),
        ("the 70s", 1975, "in the 1970s"),
        ("sept 2019", 2019, "in September 2019"),
        ("3rd of May 2020", 2020, ""),
        ("25/12/1999", 1999, ""),
    ],
)
def test_dates(text, year, rough):
    taken, words = read_date(text)
    assert (taken.year, words) == (year, rough)


@pytest.mark.parametrize("text", ["01/02/2024", "31 February 2020"])
def test_a_date_is_not_guessed(text):
    with pytest.raises(RequestError):
        read_date(text)


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("A dog and two dogs, dogged.", "dog", "otter", "An otter and two otters, dogged."),
        ("Rose saw a rose.", "Rose", "Ida", "Ida saw a rose."),
        ("The church, the old church.", "church", "old church", "The old church, the old church."),
        ("Ana's banana", "Ana", r"\1", r"\1's banana"),
    ],
)
def test_swapping(text, old, new, expected):
    assert swapped(text, old, new) == expected


async def test_a_corrected_colour_is_only_that_things(told):
    await told.do("revise", photos=[1], text="Ana wore her red coat all day.")
    await told.say("The hydrant was blue, not red")
    assert told.texts[0] == "Ana wore her red coat all day."
    assert "The hydrant was painted blue, and" in told.texts[1]
    assert not any(fact.wrong for fact in told.story.facts)


async def test_a_correction_of_nothing_is_not_kept(told):
    assert "changed nothing" in await told.do("remember", wrong="llama", right="alpaca")
    assert told.story == told.first


async def test_the_latest_fact_counts(told):
    await told.do("remember", fact="It rained all day")
    await told.do("remember", fact="It was sunny all day")
    assert [fact.text for fact in told.story.facts] == ["It was sunny all day."]


async def test_a_denial_takes_the_thing_out(told):
    await told.do("revise", photos=[1], text="My sister Ana and I set out.")
    await told.do("remember", fact="It wasn't a gull")
    await told.do("remember", fact="Ana is not my sister")
    assert "gull" not in told.text
    assert told.texts[0] == "Ana and I set out."


async def test_a_photos_number_stays_out_of_the_book(told):
    await told.do("remember", photos=[2], fact="In photo 2 we were starving")
    assert told.texts[1] == f"{told.before[1]} We were starving."


async def test_that_is_still_the_photo_that_a_date_has_moved(told):
    await told.say("Photo 3 is from about 1958")
    await told.say("That was in Ghent")
    assert told.texts[0].startswith("Around 1958 in Ghent, Ana and I found a boat")


async def test_what_is_said_of_photos_gets_an_answer_in_a_story_without_any(talk):
    await talk.say("Write a 200-word story about Ada")
    before = talk.texts
    for text in ["This is from 1958", "the Canon is seven hours behind"]:
        assert (await talk.say(text)).reply == "Only a photo has a date, and there is none there."
    assert (await talk.say("Mia is the one in yellow")).reply == "I will remember Mia."
    assert talk.texts == before
