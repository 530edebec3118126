"""What a server allows each owner."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from random import Random

import pytest
from PIL import Image

from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.site import Site
from store.store import Store
from story.errors import BusyError, LimitError
from story.photo import Upload
from story.shelf import ShelfBook
from story.turn import ToolCall
from tests.store.making import add_turn, hand_out, on, photo_folders

pytestmark = on("sqlite", "postgres")

FULL = r"keeps 1\.0 MB for each person\. Delete a conversation"


@pytest.fixture(autouse=True)
def one_megabyte(home, monkeypatch):
    monkeypatch.setenv("TALEWRIGHT_USER_STORAGE_MB", "1")


@pytest.fixture
def photos(tmp_path):
    """Two fit, and three do not."""
    paths = [tmp_path / f"{seed}.png" for seed in range(6)]
    for seed, path in enumerate(paths):
        Image.frombytes("RGB", (330, 300), Random(seed).randbytes(330 * 300 * 3)).save(path)
    return paths


async def test_a_message_whose_photos_do_not_fit_is_refused_whole_until_there_is_room(talk, store, store_of, photos):
    add_turn(store, "old", "Old", *photos[:1])
    used = store.bytes_used()
    with pytest.raises(LimitError, match=FULL):
        await talk.say("/help", *photos[1:3])
    assert (store.bytes_used(), len(photo_folders(store)), store.turns(talk.id)) == (used, 1, [])
    add_turn(store_of("ben"), "his", "His", *photos[:2])
    store.delete("old")
    await talk.say("/help", *photos[1:3])
    assert len(add_turn(store, "again", "The same photos take no more room", *photos[1:3]).photos) == 2


def test_uploads_at_several_replicas_at_once_do_not_pass_it_together(store_of, photos):
    stores = [store_of("ana") for _ in photos]

    def upload(store, path):
        with suppress(LimitError):
            return add_turn(store, path.name, "Mine", path)

    with ThreadPoolExecutor(len(photos)) as pool:
        assert len(list(filter(None, pool.map(upload, stores, photos)))) == len(photo_folders(stores[0])) == 2


def test_the_library_a_shelf_a_branch_a_name_and_an_export_count(store, photos):
    read_uploads([Upload(path, path.name) for path in photos[:2]], store.library.add)
    add_turn(store, "long", "word " * 6000)
    used = store.bytes_used()
    for more in (
        lambda: read_uploads([Upload(photos[2], "third")], store.library.add),
        lambda: store.shelves.add(ShelfBook(id="b", genre="g", title="t"), "", ["A sentence."] * 300, {}),
        lambda: store.branch("long", 1),
        lambda: store.rename("long", "word " * 60_000),
        lambda: hand_out(store, "long", bytes(300_000)),
    ):
        with pytest.raises(LimitError, match=FULL):
            more()
        assert store.bytes_used() == used
    assert (len(store.conversations()), store.shelves.books(), len(photo_folders(store))) == (1, [], 2)
    assert not store.handouts.file("long", "0" * 12).exists()


def test_old_exports_make_way_for_new_ones(store):
    ids = [hand_out(store, "walk", bytes(90_000), f"{number:012}") for number in range(4)]
    assert [store.handouts.has("walk", id_) for id_ in ids] == [False, False, True, True]
    assert (store.handouts.file("walk", ids[0]).exists(), store.bytes_used()) == (False, 180_000)


@pytest.mark.parametrize("large", ["photos", "text"])
def test_an_import_that_does_not_fit_leaves_nothing(store, photos, tmp_path, large):
    with closing(Store(tmp_path / "at home")) as unlimited:
        for _ in range(30 if large == "text" else 1):
            add_turn(unlimited, "walk", *(["Hello", *photos[:3]] if large == "photos" else ["word " * 4000]))
        export_conversation(unlimited, "walk", tmp_path / "file")
    with pytest.raises(LimitError, match=FULL):
        import_conversation(store, tmp_path / "file", read_uploads)
    assert (store.bytes_used(), photo_folders(store)) == (0, set())


async def test_a_full_account_can_still_ask_to_remove_something_and_can_always_delete(talk, store):
    hand_out(store, store.open_conversation("full"), bytes(1_000_000))
    assert (await talk.say("Forget Ada", calls=(ToolCall(name="persona", args={"action": "forget"}),))).status == "done"
    with pytest.raises(LimitError, match=FULL):
        add_turn(store, "long", "word " * 20_000)
    store.delete("full")
    assert add_turn(store, "long", "word " * 20_000).number == 1


async def test_running_turns_are_counted_across_replicas(talk, store_of, store):
    elsewhere = store_of(store.owner)
    with elsewhere.turn_place():
        await talk.say("/help")
        with elsewhere.turn_place(), store_of("ben").turn_place(), pytest.raises(BusyError, match="2 turns running"):
            await talk.say("/help")
    assert (await talk.say("/help")).number == 2


def test_an_account_is_not_erased_under_a_running_turn(store_of):
    add_turn(hers := store_of("ana"), "walk", "Hello")
    with closing(Site.from_environment(hers.home)) as site:
        with hers.turn_place(), pytest.raises(BusyError, match="still running"):
            site.erase("ana")
        assert len(hers.conversations()) == 1
        site.erase("ana")
    assert hers.conversations() == []
