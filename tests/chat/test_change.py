import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.change import change_of, compact
from story.photo import Photo
from story.story import Passage, Story


def story(order, **texts):
    photos = tuple(Photo(id=name, name=f"{name}.jpg", width=4, height=3) for name in order)
    return Story(photos=photos, passages=tuple(Passage(photos=(n,), text=texts.get(n, "Words.")) for n in order))


@pytest.mark.parametrize(
    ("order", "notes"),
    [
        ("bcda", ["Moved photo 1 to place 4"]),
        ("dbca", ["Photos 1 and 4 changed places"]),
        ("dcba", ["The photos are in a new order"]),
        ("acd", ["Removed b.jpg"]),
        ("aebcd", ["1 new passage"]),
    ],
)
def test_what_words_cannot_show_is_noted(order, notes):
    assert change_of(story("abcd"), story(order)) == {"edits": [], "notes": notes}


@settings(derandomize=True)
@given(st.permutations("abcde"), st.integers(0, 5))
def test_there_is_a_change_exactly_when_the_order_differs(order, count):
    assert (change_of(story("abcde"), story(order[:count])) is None) == ("".join(order[:count]) == "abcde")


def test_a_reply_has_the_first_few_edits_and_only_the_words_around_them():
    old = " ".join(f"w{number}" for number in range(60))
    before, after = (story("abcde", **dict.fromkeys("abcde", text)) for text in (old, old.replace("w30", "new")))
    change = compact(change_of(before, after))
    assert [edit["label"] for edit in change["edits"]] == ["Passage 1", "Passage 2", "Passage 3"]
    assert change["notes"] == ["2 more passages changed"]
    assert change["edits"][0]["parts"] == [
        ("same", "… w25 w26 w27 w28 w29 "),
        ("removed", "w30"),
        ("added", "new"),
        ("same", " w31 w32 w33 w34 w35 …"),
    ]


def test_a_rewritten_passage_is_not_picked_apart():
    old, new = "We saw the sea and the old pier in the rain.", "Ana fed the gulls and a dog slept in our boat."
    assert change_of(story("a", a=old), story("a", a=new))["edits"][0]["parts"] == [
        ("removed", f"{old} "),
        ("added", new),
    ]
