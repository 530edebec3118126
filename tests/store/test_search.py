import pytest

from story.story import Passage, Story
from tests.store.making import add_turn


def found(store, words):
    return [conversation.id for conversation in store.conversations(words)]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Прогулка в Москве", "МОСКВ"),
        ("ΟΔΟΣ", "οδός"),
        ("Große Straße", "STRASSE"),
        ("İSTANBUL'DA IŞIK", "istanbul ışık"),
        ("Cafe\u0301 Zoë", "CAFÉ zoe"),
        ("Ana’s day", "ana's"),
        ("東京タワーで", "ﾀﾜｰ"),
        ("a\0b 100%_\\/", "b 100%_\\/"),
    ],
)
def test_case_and_accents_do_not_matter_in_any_script(store, written, typed):
    add_turn(store, "other", "Nothing of the kind")
    add_turn(store, "wanted", written)
    assert found(store, typed) == ["wanted"]


def test_each_word_may_be_in_the_name_a_message_or_the_latest_story(store):
    add_turn(store, "walk", "with Ana")
    turn = add_turn(store, "walk", "shorter please")
    store.save(turn, Story(passages=(Passage(text="a hydrant"),)))
    store.save(turn, Story(title="Sunday", passages=(Passage(text="a pump"),)))
    store.rename("walk", "Holiday")
    assert found(store, "pump ana  holiday sunday shorter") == found(store, " ") == ["walk"]
    assert found(store, "hydrant") == found(store, "ana ben") == found(store, "p_mp") == found(store, "passages") == []
