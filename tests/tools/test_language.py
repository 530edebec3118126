import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from story.story import Brief, Person
from story.text import sentences
from tools.briefing import with_wishes
from tools.checking.repair import cut_before, mended
from tools.language.things import things
from tools.people import people_in
from tools.ranking import Measure, rank


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We passed a fire hydrant and two pink houses.", ["fire hydrant", "pink houses"]),
        ("A theremin stood beside the marimba.", ["theremin", "marimba"]),
        ("I felt a sense of peace, and the air was cool.", []),
        ("There were no clouds, and it shone like a mirror.", []),
        ("Bears crossed the road, and we really like the elephant.", ["bears", "road", "elephant"]),
        ("The gravel crunched under our feet.", ["gravel"]),
        ("We watch the dog and its watch.", ["dog", "watch"]),
        ("We stepped inside as the sun set.", ["indoors", "at sunrise or sunset", "in sunny weather"]),
    ],
)
def test_things(sentence, expected):
    assert [thing.phrase for thing in things(sentence)] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We walked down the long stone path, watching a ZEBRA.", "We walked down the long stone path."),
        ("As we walked down the long stone path, a ZEBRA ran by.", ""),
        ("We walked for a while past the tall, striped ZEBRA.", ""),
        ("A few minutes later in the town of Arezzo, we saw a ZEBRA.", ""),
        ("We had often walked down the path, but this time, we saw a ZEBRA.", "We had often walked down the path."),
    ],
)
def test_a_cut_leaves_a_sentence_or_nothing(sentence, expected):
    assert cut_before(sentence, sentence.index("ZEBRA")) == expected


def test_a_sentence_goes_with_the_one_that_it_leans_on():
    assert mended(["A cat sat.", "It purred.", "We left."], [2, None, None]) == ["", "", "We left."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An afternoon with my sister Ana", [Person(name="Ana", relation="sister", along=True)]),
        ("me and my brother tobiasz in rome", [Person(name="Tobiasz", relation="brother", along=True)]),
        ("Hiking with Zoë and 美咲", [Person(name="Zoë", along=True), Person(name="美咲", along=True)]),
        ("Ben and I went to Paris on Sunday", [Person(name="Ben", along=True)]),
        ("A week with my parents", [Person(relation="parents", along=True)]),
        ("Mia's birthday", [Person(name="Mia")]),
    ],
)
def test_people(text, expected):
    assert people_in(text) == expected


def test_wishes():
    brief = with_wishes(Brief(), "A funny bedtime story, present tense, about 300 words. Not scary!", 5)
    assert (brief.mode, brief.tense, brief.words) == ("fiction", "present", 60)
    assert "funny" in brief.tone
    assert "child" in brief.audience


@settings(derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from("with my sister Ana , and I . 's dog \" the 美".split())).map(" ".join))
def test_any_text_can_be_read(text):
    with_wishes(Brief(), text, 3)
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    for sentence in sentences(text):
        assert all(0 <= thing.start < len(sentence) for thing in things(sentence))


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))), st.sampled_from([1, 1024]))
def test_ranking_keeps_every_candidate_and_never_puts_a_worse_one_first(pairs, scale):
    ranked = rank(pairs, [Measure(lambda pair: pair[0] * scale), Measure(lambda pair: pair[1], 2)])
    assert sorted(ranked) == sorted(pairs)
    assert not any(a >= ranked[0][0] and b >= ranked[0][1] and (a, b) != ranked[0] for a, b in ranked)
    assert ranked == rank(pairs, [Measure(lambda pair: pair[0]), Measure(lambda pair: pair[1], 2)])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("An Afternoon With My Sister Ana", ["Ana"]),
        ("AN AFTERNOON WITH MY SISTER ANA", ["Ana"]),
        ("with my sister प्रिया", ["प्रिया"]),
        ("A walk with Zoe\u0308", ["Zoe\u0308"]),
        ("A walk with Dr. Lee", ["Dr Lee"]),
        ("I fell in love with Italy", []),
        ("with my sister Ana, Florence, 2008", ["Ana"]),
        ("a day with ana and ben", ["Ana", "Ben"]),
        ("Skiing with Tom, Will and Rose", ["Tom", "Will", "Rose"]),
        ("Lunch at McDonald's", []),
        ("a picnic with sandwiches and lemonade", []),
    ],
)
def test_names_as_people_type_them(text, names):
    assert [person.name for person in people_in(text)] == names


@pytest.mark.parametrize(
    "text",
    [
        "The castle was like a fairy tale",
        "Our trip to the science fiction museum",
        "This is non-fiction",
        "Write about our day, no fiction",
        "Tell it without any fantasy",
        "The battery died halfway",
        "We bought ice cream for the kids",
        "I wrote 3 words in the guestbook",
        "Don’t make it funny",
    ],
)
def test_a_remark_is_not_a_wish(text):
    assert with_wishes(Brief(), text, 3).but(about="", company=False, people=()) == Brief()


@pytest.mark.parametrize("text", ["A fairy tale, please", "Now as a bedtime story", "write a ghost story", "Fiction"])
def test_fiction_on_request(text):
    assert with_wishes(Brief(), text, 3).mode == "fiction"


@pytest.mark.parametrize("wish", ["Make it a {}, not a {}", "Write a {} instead of a {}", "Turn the {1} into a {0}"])
def test_the_kind_of_story_that_is_left_is_not_the_one_asked_for(wish):
    assert with_wishes(Brief(), wish.format("fairy tale", "true story"), 3).mode == "fiction"
    assert with_wishes(Brief(mode="fiction"), wish.format("true story", "fairy tale"), 3).mode == "memoir"


def test_what_to_leave_out():
    assert with_wishes(Brief(), "Our day. Don’t mention the rain, please", 3).avoid == ("rain",)
