"""Two owners on one server, who hold the very same things."""

import pytest
from sqlalchemy import event, select

from photos.intake import read_uploads
from store.library import LibraryPicture
from store.schema import metadata
from story.cast import Character
from story.errors import BusyError, NotFoundError, StoreError
from story.photo import Upload
from story.shelf import ShelfBook
from tests.store.making import add_turn, hand_out, on

BOOK = ShelfBook(id="book", genre="tales", title="Tales")


def fill(store, album):
    (photo,) = add_turn(store, store.owner, "A walk", album / "a.jpg").photos
    read_uploads([Upload(album / "a.jpg", "a.jpg")], store.library.add)
    store.library.describe([LibraryPicture(photo=photo, caption=store.owner)])
    store.library.put_vectors("e", {photo.id: b"\0\0\x80\x3f"})
    store.characters.save(Character(name="Ada", picture=photo))
    store.shelves.add(BOOK, "Once upon a time.", ["Once upon a time."], {"once": 1})
    store.results.put({(photo.id, "key"): store.owner})
    hand_out(store, store.owner, b"a book")
    return photo


def held(store, photo):
    files = [store.files.original(photo.id), store.files.preview(photo.id), store.handouts.file("ana", "0" * 12)]
    return {
        "conversations": store.conversations("walk"),
        "photo": store.owns_photo(photo.id),
        "files": [path.read_bytes() for path in files if path.exists()],
        "handout": store.handouts.has("ana", "0" * 12),
        "results": store.results.get([(photo.id, "key")]),
        "characters": store.characters.all(),
        "pictures": store.library.pictures(),
        "findable": not store.library.is_empty(),
        "lent": store.library.lent(),
        "embedded": len(store.library.without_vectors("other")) - len(store.library.without_vectors("e")),
        "books": store.shelves.books(),
        "words": store.shelves.counts(""),
        "sentences": store.shelves.index.without_vectors("e", "", 9),
        "bytes": store.bytes_used(),
    }


def empty(store, photo):
    store.delete(store.owner)
    store.handouts.remove("ana")
    store.characters.forget("Ada")
    store.library.remove([photo.id])
    store.shelves.remove([BOOK.id])


@on("sqlite", "postgres", "bucket")
def test_one_sees_nothing_of_the_other_and_changes_nothing(replica, album):
    site = replica()
    ana, ben = site.store("ana"), site.store("ben")
    photo = fill(ana, album)
    before = held(ana, photo)
    assert all(before.values())
    assert not any(held(ben, photo).values())
    assert (ben.characters.use("Ada", ben.open_conversation("ben")), ben.library.lend(photo.id, "ben")) == (None, False)
    with pytest.raises(NotFoundError):
        ben.characters.save(Character(name="Ada", picture=photo))

    fill(ben, album)
    assert ben.bytes_used() == ana.bytes_used(), "a photo that another has must cost the same"
    ben.shelves.relabel(BOOK.but(genre="other"))
    empty(ben, photo)

    assert not any(held(ben, photo).values())
    assert held(ana, photo) == held(replica().store("ana"), photo) == before


@on("sqlite", "postgres", "bucket")
def test_erasing_one_leaves_no_row_and_no_file_of_theirs(replica, album):
    site = replica()
    photo = fill(site.store("ana"), album)
    fill(site.store("ben"), album)
    before = held(site.store("ben"), photo)
    site.erase("ana")
    with site.database.reading() as connection:
        assert [
            row for table in metadata.sorted_tables for row in connection.execute(select(table)) if "ana" in row
        ] == []
    assert not any(held(site.store("ana"), photo).values())
    assert held(replica().store("ben"), photo) == before
    with pytest.raises(StoreError, match="no account"):
        site.erase("local")


@on("sqlite", "postgres")
def test_one_cannot_lock_the_others_conversation(replica):
    here, there = replica(), replica()
    with here.store("ben").turn_lock("walk"), here.store("ana").turn_lock("walk", wait=0):
        for site in (here, there):
            with pytest.raises(BusyError), site.store("ana").turn_lock("walk", wait=0):
                pass


@on("postgres")
def test_no_query_goes_through_every_owners_rows(replica, album):
    site, statements = replica(), set()
    event.listen(site.database._engine, "before_cursor_execute", lambda *call: statements.add(call[2]))
    photo = fill(store := site.store("ana"), album)
    held(store, photo)
    empty(store, photo)
    queries = [one for one in statements if one.startswith(("SELECT", "UPDATE", "DELETE"))]
    assert len(queries) > 30
    keys = (".owner = ", ".conversation = ", "conversations.id = ")
    assert [one for one in queries if not any(key in one for key in keys)] == []
