import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from store.runs import Runs, packed
from story.shelf import ShelfBook
from tests.shelved import CASES, TALES


def put(store, name, genre, sentences, vectors):
    store.shelves.add(ShelfBook(id=name, genre=genre, title=name), " ".join(sentences), sentences, {name: 1})
    index = store.shelves.index
    index.put_vectors("e", list(index.without_vectors("e", genre, len(sentences))), np.array(vectors, np.float32))


def nearest(store, genre, vector, count=1):
    return [one.text for one in store.shelves.index.nearest("e", genre, np.array(vector, np.float32), count)]


def test_a_running_process_sees_each_change_and_another_owner_none(store, store_of, home):
    assert (nearest(store, "", [1, 0]), store.shelves.runs().first(TALES[0])) == ([], None)
    other, stranger = store_of("local"), store_of("someone else")
    put(other, "a", "tales", TALES[:2], [[0.6, 0.8], [0, 1]])
    assert (nearest(store, "", [1, 0]), store.shelves.runs().first(TALES[0])) == (TALES[:1], 0)
    put(other, "b", "cases", CASES[:1], [[1, 0]])
    assert (nearest(store, "", [1, 0]), nearest(store, "tales", [1, 0])) == (CASES[:1], TALES[:1])
    assert (stranger.shelves.books(), nearest(stranger, "", [1, 0]), stranger.shelves.counts("")) == ([], [], {})
    assert stranger.shelves.runs().first(TALES[0]) is None
    stranger.shelves.remove(["b"])
    other.shelves.remove(["a"])
    assert (nearest(store, "", [0, 1], 5), store.shelves.runs().first(TALES[0])) == (CASES[:1], None)
    assert not any(b"miller" in file.read_bytes() for file in home.glob("talewright.db*"))


def test_a_vector_for_a_removed_sentence_goes_to_no_other(store):
    shelves = store.shelves
    shelves.add(ShelfBook(id="a", genre="g", title="a"), "", TALES[:1], {})
    waiting = list(shelves.index.without_vectors("e", "", 9))
    shelves.remove(["a"])
    shelves.add(ShelfBook(id="b", genre="g", title="b"), "", CASES[:1], {})
    shelves.index.put_vectors("e", waiting, np.ones((1, 2), np.float32))
    assert shelves.index.waiting("e", "") == 1


def test_a_shelf_larger_than_the_shortlist_gives_its_nearest(store):
    vectors = np.random.default_rng(1).normal(size=(1500, 100))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    put(store, "a", "g", [str(place) for place in range(len(vectors))], vectors)
    for vector in vectors[:2]:
        true, found = [str(place) for place in np.argsort(-vectors @ vector)[:50]], nearest(store, "g", vector, 50)
        assert found[0] == true[0]
        assert len(set(found) & set(true)) >= 45


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 100), st.integers(1, 12), st.integers(0, 12), st.sampled_from([" ", ", ", "—", ".\n"]))
def test_eight_words_are_a_copy_however_they_are_set_and_seven_are_not(start, count, split, gap):
    runs, taken = Runs([packed(" ".join(TALES))]), " ".join(TALES).upper().split()[start : start + count]
    assert runs.first(f"Zebra {gap.join(taken)} zebra") == (6 if count >= 8 else None)
    assert runs.first(gap.join(taken[split:]), gap.join(taken[:split])) == (0 if split < count >= 8 else None)
