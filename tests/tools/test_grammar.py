import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.language.person import in_person, person_of
from tools.language.tense import in_tense, tense_of

PAST_AND_PRESENT = [
    ("The row of houses stood in the sun.", "The row of houses stands in the sun."),
    ("There were two boats on the lake.", "There are two boats on the lake."),
    ("There was a dog and a cat.", "There is a dog and a cat."),
    ("Beyond the gate stood two towers.", "Beyond the gate stand two towers."),
    ("We stopped, looked up, and smiled.", "We stop, look up, and smile."),
    ("Mia laughed and ran to the water.", "Mia laughs and runs to the water."),
    ("She opened the gate and stepped inside.", "She opens the gate and steps inside."),
    ("Stone steps led up to a door painted blue.", "Stone steps lead up to a door painted blue."),
    ("A street lined with trees led to the square.", "A street lined with trees leads to the square."),
    ("The church, built of brick, stood alone.", "The church, built of brick, stands alone."),
    ("Our bags packed, we left the hotel.", "Our bags packed, we leave the hotel."),
    ("Tired from the climb, we sat on the steps.", "Tired from the climb, we sit on the steps."),
    ("We didn't know where the path went.", "We don't know where the path goes."),
    ("Ben didn't want to leave.", "Ben doesn't want to leave."),
    ("I couldn't see the top, but it was there.", "I can't see the top, but it is there."),
    ("We had walked for miles and climbed a hill.", "We have walked for miles and climbed a hill."),
    ("We’d seen the sea and it wasn’t blue.", "We’ve seen the sea and it isn’t blue."),
    ('"It is late," Ana said, and we turned back.', '"It is late," Ana says, and we turn back.'),
    ("“We were lost!” said Ben.", "“We were lost!” says Ben."),
    ("The leaves fell and the wind carried them away.", "The leaves fall and the wind carries them away."),
    ("Dry leaves covered the steps.", "Dry leaves cover the steps."),
    ("The sun set and the sky turned pink.", "The sun sets and the sky turns pink."),
    ("Waves crashed against the rocks.", "Waves crash against the rocks."),
    ("The children played while their parents watched.", "The children play while their parents watch."),
    ("The door was old and weathered.", "The door is old and weathered."),
    ("The wall was painted and decorated with shells.", "The wall is painted and decorated with shells."),
    ("We had lunch by the river.", "We have lunch by the river."),
    ("The dog had a stick.", "The dog has a stick."),
    ("A woman in a red coat waved at us.", "A woman in a red coat waves at us."),
    ("Everyone cheered when the candles went out.", "Everyone cheers when the candles go out."),
    ("It began to rain, so we hurried home.", "It begins to rain, so we hurry home."),
    ("Did we mind? We did not.", "Do we mind? We do not."),
    ("The smell of bread and coffee filled the room.", "The smell of bread and coffee fills the room."),
    ("A lot of people waited outside.", "A lot of people wait outside."),
    ("One of the goats followed us.", "One of the goats follows us."),
    ("My sister Ana and I shared a cone.", "My sister Ana and I share a cone."),
    ("I thought the tower looked crooked.", "I think the tower looks crooked."),
    ("The cat lay on the wall and watched the birds.", "The cat lies on the wall and watches the birds."),
    ("Grandma cut a slice and handed it to me.", "Grandma cuts a slice and hands it to me."),
    ("The market stands were full of fruit.", "The market stands are full of fruit."),
    ("You walked to the edge and looked down.", "You walk to the edge and look down."),
    ("The boat rocked gently, its sail furled.", "The boat rocks gently, its sail furled."),
    ("We watched the kite rise and dip.", "We watch the kite rise and dip."),
    (
        "Sunlight streamed through the windows and warmed the floor.",
        "Sunlight streams through the windows and warms the floor.",
    ),
    ("Nobody spoke.", "Nobody speaks."),
    ("The bells rang.", "The bells ring."),
    ("Then came the rain.", "Then comes the rain."),
    ("The tree had thick branches and leaves.", "The tree has thick branches and leaves."),
    ("The train left the station at noon.", "The train leaves the station at noon."),
    ("A rose bush grew by the door.", "A rose bush grows by the door."),
    ("I liked the place.", "I like the place."),
    ("The town felt like home.", "The town feels like home."),
    ("The old man smiled, then walked away.", "The old man smiles, then walks away."),
    ("Ana took my hand, and together we crossed the bridge.", "Ana takes my hand, and together we cross the bridge."),
    ("The water sparkled, and a duck drifted past.", "The water sparkles, and a duck drifts past."),
    ("The streetlights above threw long shadows.", "The streetlights above throw long shadows."),
    ("We sat and ate, talking about the day.", "We sit and eat, talking about the day."),
    ("The air smelled of pine.", "The air smells of pine."),
    ("That night we slept well.", "That night we sleep well."),
    ("All we could hear was the wind.", "All we can hear is the wind."),
]


@pytest.mark.parametrize(("past", "present"), PAST_AND_PRESENT)
def test_a_sentence_goes_both_ways_and_stays_when_it_is_there(past, present):
    assert in_tense(past, "present") == in_tense(present, "present") == present
    assert in_tense(present, "past") == in_tense(past, "past") == past
    assert (tense_of(past), tense_of(present)) == ("past", "present")


@pytest.mark.parametrize(
    "text",
    [
        "A quiet street with stone steps and falling leaves.",
        "Autumn leaves underfoot, we walked on.",
        "We passed fruit stands, flower stalls and parks.",
        "It was quiet: only the tree leaves in the wind.",
        "We looked around. Green leaves, stone steps, market stands.",
        "The bus stops along the road stood empty.",
        "We heard the church bells ring and the birds sing.",
        "I remember how cold it was. It was worth it, I must admit.",
        "I'm sure the goat was laughing.",
        "Ben remembers feeling cold. He shivered.",
        "The sign read 'we are closed' and Ana said, “I am hungry. Let's go.”",
    ],
)
def test_nouns_asides_and_speech_do_not_pass_for_the_present(text):
    assert in_tense(text, "past") == text


@pytest.mark.parametrize(
    "text",
    ["I could stay here, and Ana would too. The sea is warm.", "The bridge, which was built in 1890, still stands."],
)
def test_a_story_in_the_present_keeps_its_wishes_and_its_history(text):
    assert in_tense(text, "present") == text
    assert tense_of(text) == "present"


def test_mixed_text_is_made_uniform():
    text = "Next, we find a bench. It was cold."
    assert tense_of(text) == "mixed"
    assert in_tense(text, "past") == "Next, we found a bench. It was cold."
    assert in_tense(text, "present") == "Next, we find a bench. It is cold."
    assert tense_of("What a view!") is None


@pytest.mark.parametrize(
    ("first", "second", "third"),
    [
        ("Ana and I sat down.", "You and Ana sat down.", "Ana and Ben sat down."),
        ("He waved at Ana and me.", "He waved at you and Ana.", "He waved at Ana and Ben."),
        ("I saw Ana and I was glad.", "You saw Ana and you were glad.", "Ben saw Ana and they were glad."),
        ("I stop, turn and smile.", "You stop, turn and smile.", "Ben stops, turns and smiles."),
        ("My hat fell. I wasn't sad.", "Your hat fell. You weren't sad.", "Ben's hat fell. They weren't sad."),
        ("Was I late?", "Were you late?", "Was Ben late?"),
        ('"I am here," I said.', '"I am here," you said.', '"I am here," Ben said.'),
        ("The old mine scared me.", "The old mine scared you.", "The old mine scared Ben."),
    ],
)
def test_the_narrator_changes_person_and_comes_back(first, second, third):
    assert (in_person(first, "second"), in_person(first, "third", "Ben")) == (second, third)
    assert in_person(second, "first", was="second") == in_person(third, "first", "Ben", was="third") == first
    assert in_person(second, "third", "Ben", was="second") == third
    assert (person_of(first), person_of(second)) == ("first", "second")


def test_the_party_changes_person_and_comes_back():
    first = "We're home. We found ourselves a seat, and our dog followed us."
    second = "You're home. You found yourselves a seat, and your dog followed you."
    third = "They're home. They found themselves a seat, and their dog followed them."
    assert (in_person(first, "second"), in_person(first, "third")) == (second, third)
    assert in_person(second, "first", was="second", plural=True) == first
    assert in_person(third, "first", was="third", plural=True) == first
    assert person_of(third) == "third"


def test_the_narrator_is_named_before_their_own_people():
    first = "My sister and I were late."
    assert in_person(first, "second") == "You and your sister were late."
    assert in_person("You and your sister were late.", "first", was="second") == first
    assert in_person(first, "third", "Ben") == "Ben and their sister were late."


def test_a_contraction_is_spelled_out_after_a_name():
    assert in_person("I’ve lost the map.", "second") == "You’ve lost the map."
    assert in_person("I’ve lost the map.", "third", "Ben") == "Ben has lost the map."


def test_only_a_kinship_name_settles_a_gender():
    text = "I'm cold. I don't have my hat."
    assert in_person(text, "third", "Maria") == "Maria is cold. They don't have their hat."
    assert in_person(text, "third", "Grandma Jo") == "Grandma Jo is cold. She doesn't have her hat."
    assert in_person(text, "third") == "The narrator is cold. They don't have their hat."


def test_the_name_returns_where_they_would_mean_the_party():
    assert in_person("I waited. We left. I slept.", "third", "Ben") == "Ben waited. They left. Ben slept."


@pytest.mark.parametrize(
    ("text", "narrator", "plural"),
    [
        ("Ben fed the ducks. They were hungry.", "Ben", False),
        ("Ben sat down. They were tired.", "Ben", True),
        ("Grandma met Ana. She laughed.", "Grandma", False),
    ],
)
def test_from_the_third_person_a_doubtful_pronoun_is_not_guessed(text, narrator, plural):
    assert in_person(text, "first", narrator, was="third", plural=plural) is None


def test_a_numeral_a_country_and_speech_are_nobody():
    text = 'The plaque from World War I said "we remember" in the US.'
    assert in_person(text, "second") == text
    assert person_of("The sun shone.") is None


QUICK = settings(derandomize=True, max_examples=300, deadline=None)
WORDS = sorted(
    {word for pair in PAST_AND_PRESENT for text in pair for word in text.split()} | {"I'm", "it's", "my", ","}
)


@QUICK
@given(st.lists(st.sampled_from([text for pair in PAST_AND_PRESENT for text in pair]), max_size=5).map(" ".join))
def test_a_second_change_of_tense_changes_nothing(text):
    for tense in ("past", "present"):
        once = in_tense(text, tense)
        assert in_tense(once, tense) == once
        assert tense_of(once) in {tense, None}


@QUICK
@given(st.text(max_size=40) | st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), st.text(max_size=5))
def test_any_text_keeps_its_lines_and_loses_the_first_person(text, narrator):
    for tense in ("past", "present"):
        assert in_tense(text, tense).count("\n") == text.count("\n")
    assert person_of(in_person(text, "second")) != "first"
    assert in_person(text, "third", narrator, was="second") is not None
    assert in_person(text, "third", narrator, was="third") == text
