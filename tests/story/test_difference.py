from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from story.difference import difference

TEXTS = st.lists(st.sampled_from(["we", "saw", "Ana's", "李", " ", " ", "\n", ",", "."])).map("".join) | st.text()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS)
def test_both_texts_can_be_read_back(old, new):
    pieces = difference(old, new)
    assert "".join(text for kind, text in pieces if kind != "added") == old
    assert "".join(text for kind, text in pieces if kind != "removed") == new
    assert all(text for _, text in pieces)
    assert all(first != second for (first, _), (second, _) in pairwise(pieces))


def test_neighbouring_words_change_as_one_piece_and_punctuation_stays():
    assert difference("We saw a fire hydrant, and left.", "We saw a water pump, and left.") == [
        ("same", "We saw a "),
        ("removed", "fire hydrant"),
        ("added", "water pump"),
        ("same", ", and left."),
    ]


def test_a_dropped_sentence_is_only_a_removal():
    assert [kind for kind, _ in difference("One. Two more. Three.", "One. Three.")].count("added") == 0
