"""Saved characters, shown pictures and pages."""

import sqlite3
from contextlib import closing
from functools import partial
from random import Random

import pytest
from alembic import command, config
from sqlalchemy import create_engine

from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.store import Store
from story.cast import Change, Character, Tie
from story.errors import NotFoundError, RequestError, StoreError
from story.fiction import Element, Fiction, Part, Scene
from story.photo import Upload, page
from story.story import Passage, Story
from tests.store.making import add_turn, contents, photo_folders
from tests.store.test_archive import edit


def hold(store, conversation, path):
    keep = partial(store.keep_photo, store.open_conversation(conversation))
    return read_uploads([Upload(path, path.name)], keep).photos[0]


@pytest.fixture
def ada(store, album):
    """The hero of the conversation "tale", which has two shown pictures, one written scene and one to come."""
    fox, wood, first = hold(store, "tale", album / "a.jpg"), hold(store, "tale", album / "b.jpg"), page()
    part = Part(text="She sets out.", scenes=(Scene(id=first.id, text="Dawn."), Scene(id=page().id, text="Dusk.")))
    friend = Character(name="Björn")
    change = Change(part=part.id, after=part.text, traits={"habits": "Sings."})
    ada = Character(
        name="Ada", picture=fox, persona={"habits": "Hums."}, history=(change,), ties=(Tie(to=friend.id, what="aunt"),)
    )
    fiction = Fiction(cast=(ada, friend), setting=Element(text="A wood.", picture=wood), outline=(part,))
    story = Story(photos=(first,), passages=(Passage(photos=(first.id,), text="I woke."),), fiction=fiction)
    store.save(add_turn(store, "tale", shown=(fox, wood)), story)
    return ada


@pytest.fixture
def ben(store, store_of):
    return store_of("ben")


def test_a_saved_character_outlives_its_conversation_and_its_picture_goes_with_its_last_use(store, ada):
    store.characters.save(ada)
    store.delete("tale")
    assert (photo_folders(store), store.owns_photo(ada.picture.id)) == ({ada.picture.id}, True)
    used = store.characters.use(" ADA ", store.open_conversation("next"))
    assert used.id != ada.id
    assert used == ada.but(id=used.id, ties=(), history=())
    assert [store.characters.forget("ada") for _ in range(2)] == [True, False]
    assert (store.characters.use("Ada", "next"), photo_folders(store)) == (None, {ada.picture.id})
    store.delete("next")
    assert photo_folders(store) == set()


def test_saving_again_replaces_and_lets_the_old_picture_go(store, ada):
    store.characters.save(ada)
    store.delete("tale")
    store.characters.save(ada.but(name="ADA"))
    assert photo_folders(store) == {ada.picture.id}
    store.characters.save(ada.but(name="ada", picture=None))
    assert ([one.name for one in store.characters.all()], photo_folders(store)) == (["ada"], set())


def test_characters_are_their_owner_s_and_need_a_name(store, ben, ada):
    store.characters.save(ada)
    assert (ben.characters.all(), ben.characters.forget("Ada"), ben.owns_photo(ada.picture.id)) == ([], False, False)
    with pytest.raises(NotFoundError):
        ben.characters.save(ada)
    with pytest.raises(NotFoundError):
        store.characters.use("Ada", ben.open_conversation())
    with pytest.raises(RequestError):
        store.characters.save(ada.but(name=" "))


@pytest.mark.parametrize("seed", range(4))
def test_a_file_is_there_exactly_while_something_uses_it(store, album, seed):
    random, users = Random(seed), {}
    for _ in range(30):
        path, who = random.choice(sorted(album.iterdir())), random.choice("xy")
        match random.randrange(6):
            case 0 | 1 | 2 as how:
                photo = hold(store, who, path)
                add_turn(store, who, shown=(photo,))
                users.setdefault(who, set()).add(photo.id)
                if how == 1:
                    store.characters.save(Character(name="Ada", picture=photo))
                    users["Ada"] = {photo.id}
                elif how == 2:
                    store.library.add(photo, path, b"preview")
                    users.setdefault("library", set()).add(photo.id)
            case 3 if users.pop(who, None):
                store.delete(who)
            case 4:
                assert store.characters.forget("Ada") == bool(users.pop("Ada", None))
            case 5:
                store.library.remove(users.pop("library", ()))
        assert photo_folders(store) == set().union(*users.values())


def test_shown_pictures_and_pages_go_with_a_branch_and_an_archive(store, ben, ada, tmp_path):
    before, pictures = contents(store, "tale"), photo_folders(store)
    branch = store.branch("tale", 1)
    store.delete("tale")
    assert store.held_photos(branch) == photo_folders(store) == pictures
    export_conversation(store, branch, tmp_path / "file")
    store.delete(branch)
    assert photo_folders(store) == set()
    assert contents(ben, import_conversation(ben, tmp_path / "file", read_uploads)) == before
    assert (photo_folders(ben), ben.owns_photo(ada.picture.id)) == (pictures, True)


def test_search_finds_a_character_who_is_in_no_passage(store, ada):
    assert [found.id for found in store.conversations("bjorn")] == ["tale"]


def scenes(record):
    return record["fiction"]["outline"][0]["scenes"]


@pytest.mark.parametrize(
    ("start", "change", "cause"),
    [
        ("turns", lambda r: r["shown"].pop(), "picture that no turn has sent or shown"),
        ("turns", lambda r: r["shown"].append(page().model_dump()), "impossible details"),
        ("stories", lambda r: r["fiction"]["cast"][0]["picture"].update(name="../a"), "impossible details"),
        ("stories", lambda r: r["fiction"]["cast"].pop(), "to nobody"),
        ("stories", lambda r: r["fiction"]["cast"].append(r["fiction"]["cast"][0]), "a character twice"),
        ("stories", lambda r: r["fiction"]["cast"].extend([{}] * 11), "more characters"),
        ("stories", lambda r: r["fiction"].update(words=10**6), "length past the limit"),
        ("stories", lambda r: r["fiction"]["outline"].append(r["fiction"]["outline"][0]), "outline twice"),
        ("stories", lambda r: scenes(r).append(scenes(r)[0]), "a scene twice"),
        ("stories", lambda r: scenes(r)[1].update(id="page-../x"), "no photo or page"),
        ("stories", lambda r: scenes(r)[1].update(id="f" * 64), "no photo or page"),
        ("stories", lambda r: scenes(r).extend({"id": page().id, "text": ""} for _ in range(999)), "more scenes"),
        ("stories", lambda r: r["photos"].extend(page().model_dump() for _ in range(1000)), "more pages"),
        ("stories", lambda r: r["photos"].append(r["photos"][0]), "a page twice"),
        ("stories", lambda r: r["photos"].append(page("page-<b>").model_dump()), "page that is none"),
        ("stories", lambda r: r["photos"][0].update(name="a.jpg"), "page that is none"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_fiction_is_refused(store, ben, ada, tmp_path, start, change, cause):
    export_conversation(store, "tale", tmp_path / "file")
    edit(tmp_path / "file", start, change)
    with pytest.raises(StoreError, match=cause):
        import_conversation(ben, tmp_path / "file", read_uploads)
    assert ben.conversations() == []


def test_a_database_of_revision_1_is_brought_up_to_date(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'talewright.db'}")
    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "store:migrations")
        command.upgrade(settings, "1")
    engine.dispose()
    with closing(sqlite3.connect(tmp_path / "talewright.db")) as connection, connection:
        connection.execute(
            "INSERT INTO conversations VALUES ('old', 'local', 'Ours', 1, '2024-01-01', '2024-01-01', 1)"
        )
    with closing(Store(tmp_path)) as store:
        store.characters.save(Character(name="Ada"))
        assert ([one.title for one in store.conversations()], store.library.is_empty()) == (["Ours"], True)
