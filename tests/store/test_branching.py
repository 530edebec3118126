import pytest

from story.errors import NotFoundError
from tests.store.making import add_turn, contents, photo_folders


def test_a_branch_outlives_its_source_and_keeps_only_its_own_photos(store, album):
    first = add_turn(store, "walk", "Morning", album / "a.jpg")
    add_turn(store, "walk", "Evening", album / "c.jpg")
    branch = store.branch("walk", 1)
    expected = contents(store, "walk")[:1]
    store.delete("walk")
    assert contents(store, branch) == expected
    assert photo_folders(store) == {first.photos[0].id}
    assert [found.title for found in store.conversations("morning")] == ["Morning"]
    assert store.conversations("evening") == []


def test_a_running_turn_is_stopped_in_the_branch_only(store):
    with store.turn_lock("walk"):
        add_turn(store, "walk", status="running")
        branch = store.branch("walk", 1)
        with store.turn_lock(branch):
            assert [store.turns(one)[0].status for one in ("walk", branch)] == ["running", "stopped"]


@pytest.mark.parametrize("number", [-1, 0, 2, 10**30])
def test_only_a_recorded_turn_can_be_branched_from(store, number):
    add_turn(store, "walk")
    with pytest.raises(NotFoundError, match="has 1 turn"):
        store.branch("walk", number)
    assert len(store.conversations()) == 1
