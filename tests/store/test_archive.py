import errno
import io
import json
import tracemalloc
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.archive_file import RECORD_BYTES
from story.edition import Handout
from story.errors import BusyError, StoreError
from story.rating import Rating
from tests.store.making import add_turn, contents, members_of, photo_folders, repack
from tests.store.steered import steer


@pytest.fixture
def elsewhere(store, store_of):
    return store_of("ben")


@pytest.fixture
def file(store, album, tmp_path):
    add_turn(store, "walk", "Утро", album / "a.jpg")
    add_turn(store, "walk", "Noon", album / "b.jpg", undo_to=1)
    add_turn(store, "walk", "Evening", album / "c.jpg", after=1)
    store.rename("walk", "Ours")
    export_conversation(store, "walk", tmp_path / "walk.talewright")
    return tmp_path / "walk.talewright"


def edit(file, start, change):
    """Changes the first record whose name starts so."""
    members = members_of(file)
    name = next(name for name in members if name.startswith(start))
    record = json.loads(members[name])
    change(record)
    repack(file, members | {name: json.dumps(record)})


def illustrate(story, key=None, **changes):
    photo = story["photos"][0]
    story["illustrations"] = {key or photo["id"]: {"original": photo, "picture": photo | changes}}


def refusal(store, file):
    with pytest.raises(StoreError, match=r"^Cannot import ") as raised:
        import_conversation(store, file, read_uploads)
    assert (store.conversations(), photo_folders(store)) == ([], set())
    return str(raised.value)


def test_every_turn_branch_version_and_photo_arrives_and_twice_gives_two(store, elsewhere, file):
    first, second = (import_conversation(elsewhere, file, read_uploads) for _ in range(2))
    assert len({"walk", first, second}) == 3
    assert contents(elsewhere, first) == contents(elsewhere, second) == contents(store, "walk")
    assert photo_folders(elsewhere) == photo_folders(store)
    for photo in photo_folders(store):
        assert elsewhere.owns_photo(photo)
        assert elsewhere.files.original(photo).read_bytes() == store.files.original(photo).read_bytes()
        assert elsewhere.files.preview(photo).read_bytes() == store.files.preview(photo).read_bytes()
    add_turn(elsewhere, first, "Another title")
    assert [found.title for found in elsewhere.conversations("утро")] == ["Ours", "Ours"]


def test_no_path_and_no_cached_state_leaves(store, file):
    photo = store.turns("walk")[0].photos[0].id
    (store.files.folder(photo) / "features").write_text("cached state", encoding="utf-8")
    store.results.put({(photo, "key"): "cached state"})
    add_turn(store, "walk", status="failed", reply="Cannot load /srv/models/mine.")
    add_turn(store, "walk", reply=f"Using the small models: {store.home} and {Path.home() / 'hub'} are full.")
    export_conversation(store, "walk", file)
    everything = b"".join(members_of(file).values())
    traces = ["cached state", "/srv/models", str(store.home), str(Path.home() / "hub")]
    assert [trace for trace in traces if json.dumps(trace)[1:-1].encode() in everything] == []


def test_it_says_that_it_carries_metadata(file):
    assert all(word in members_of(file)["README.txt"] for word in (b"original photos", b"metadata", b"GPS"))


def test_a_rating_travels_and_handed_out_files_do_not(store, elsewhere, file):
    handout = Handout(id="0" * 12, name="walk.pdf", format="pdf", size=1)
    add_turn(store, "walk", files=(handout,), rating=Rating(clarity=4))
    export_conversation(store, "walk", file)
    assert b"walk.pdf" not in b"".join(members_of(file).values())
    edit(file, "turns/4", lambda record: record.update(files=[handout.model_dump()]))
    last = elsewhere.turns(import_conversation(elsewhere, file, read_uploads))[-1]
    assert (last.files, last.rating) == ((), Rating(clarity=4))


def test_a_failed_export_leaves_the_old_file_and_nothing_else(store, file, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = file.read_bytes(), set(file.parent.iterdir())
    with store.turn_lock("walk"), pytest.raises(BusyError):
        export_conversation(store, "walk", file)
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space left"):
        patch.setattr("os.fsync", full)
        export_conversation(store, "walk", file)
    store.files.original(store.turns("walk")[2].photos[0].id).write_bytes(b"rotten")
    with pytest.raises(StoreError, match=r"c\.jpg is missing or damaged"):
        export_conversation(store, "walk", file)
    assert (file.read_bytes(), set(file.parent.iterdir())) == before


@pytest.mark.parametrize(
    ("start", "change", "cause"),
    [
        ("talewright", lambda r: r.update(format=999, new=1), "newer Talewright wrote it (format 999)"),
        ("talewright", lambda r: r.update(turns=10**12), "'turns/4.json' is missing"),
        ("talewright", lambda r: r.update(turns=0), "talewright.json is damaged (turns"),
        ("turns/2", lambda r: r.update(number=3), "turn 2 bears another number"),
        ("turns/2", lambda r: r.update(parent=2), "turn 2 follows no earlier turn"),
        ("turns/2", lambda r: r.update(parent=-1), "turn 2 follows no earlier turn"),
        ("turns/2", lambda r: r.update(undo_to=3), "undo or redo"),
        ("turns/2", lambda r: r.update(redo_to=-1), "undo or redo"),
        ("turns/2", lambda r: r.update(calls_done=1), "calls that it does not have"),
        ("turns/2", lambda r: r.update(created="0001-01-01T00:00:00Z"), "impossible date"),
        ("turns/2", lambda r: r.update(text="a" * 50_001), "past the limit"),
        ("turns/2", lambda r: r.update(version="../x"), "is missing"),
        ("turns/2", lambda r: r.update(photos=[]), "photo that no turn has sent"),
        ("turns/2", lambda r: r["usage"].update(seconds=float("inf")), "usage.seconds"),
        ("turns/2", lambda r: r["photos"][0].update(id="../../x"), "impossible details"),
        ("turns/2", lambda r: r["photos"][0].update(name="../b.jpg"), "impossible details"),
        ("stories", lambda r: r["photos"][0].update(latitude=float("nan"), longitude=1), "impossible details"),
        ("stories", lambda r: r["photos"].append(r["photos"][0]), "a photo twice"),
        ("stories", lambda r: r.update(photos=[]), "a photo that it lacks"),
        ("stories", lambda r: r.update(interviewing="f" * 64), "photo that no turn has sent"),
        ("stories", lambda r: r["passages"][0].update(user_spans=[[0, 99]]), "beyond a passage's end"),
        ("turns/2", lambda r: r.update(rating={"clarity": 6}), "rating.clarity"),
        ("turns/2", lambda r: r.update(rating={"comment": "a" * 50_001}), "comment past the limit"),
        ("stories", lambda r: r.update(offer={"photo": "x", "at": 0, "texts": []}), "suggestions for a passage"),
        ("stories", lambda r: r.update(offer={"photo": r["photos"][0]["id"], "at": -1, "texts": []}), "suggestions"),
        ("stories", lambda r: r["edition"].update(cover="../x"), "a cover that is no photo"),
        ("stories", lambda r: r["edition"].update(dedication="a" * 50_001), "a text past the limit"),
        ("stories", lambda r: r["passages"][0].update(sources=["a" * 50_001]), "a text past the limit"),
        ("stories", lambda r: r.update(look="oil"), "is damaged (look"),
        ("stories", lambda r: illustrate(r, key="page-" + "0" * 12), "illustrates a passage that it lacks"),
        ("stories", lambda r: illustrate(r, id="f" * 64), "illustration that no turn has sent"),
        ("stories", lambda r: illustrate(r, width=0), "illustration with impossible details"),
        ("stories", lambda r: r.update(title="\ud800"), "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_record_that_cannot_be_is_refused_with_its_cause(elsewhere, file, start, change, cause):
    edit(file, start, change)
    assert cause in refusal(elsewhere, file)


def test_a_swapped_or_missing_last_photo_takes_back_the_others(elsewhere, file):
    members = members_of(file)
    *_, other, last = members
    repack(file, members | {last: members[other]})
    assert "c.jpg is not the one that was exported" in refusal(elsewhere, file)
    del members[last]
    repack(file, members)
    assert "is missing" in refusal(elsewhere, file)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_matching_hash_does_not_make_a_photo(elsewhere, file, album, zipped):
    content = io.BytesIO(b"" if zipped else b"<script>")
    if zipped:
        repack(content, {"a.jpg": (album / "a.jpg").read_bytes()})
    members = members_of(file)
    old, new = members.popitem()[0].removeprefix("photos/"), sha256(content.getvalue()).hexdigest()
    members = {name: data.replace(old.encode(), new.encode()) for name, data in members.items()}
    repack(file, members | {f"photos/{new}": content.getvalue()})
    assert ("c.jpg is a ZIP" if zipped else "c.jpg cannot be used") in refusal(elsewhere, file)


def test_other_members_are_never_unpacked(elsewhere, file, tmp_path):
    repack(file, members_of(file) | {"../stray": "x", "photos/../../stray": "x", str(tmp_path / "stray"): "x"})
    import_conversation(elsewhere, file, read_uploads)
    assert list(tmp_path.rglob("stray")) == []


def test_what_is_no_archive_is_named(elsewhere, file, album):
    assert "not a Talewright archive" in refusal(elsewhere, album / "a.jpg")
    assert "not a file" in refusal(elsewhere, album)
    assert "No such file" in refusal(elsewhere, album / "gone")
    repack(file, members_of(file), ZIP_BZIP2)
    assert "unusual method" in refusal(elsewhere, file)
    repack(file, {"a.jpg": "x"})
    assert "not one that `talewright export` wrote" in refusal(elsewhere, file)


@pytest.mark.parametrize(("megabytes", "cause"), [(RECORD_BYTES // 10**6 + 1, "larger than"), (130, "would unpack")])
def test_a_bomb_is_refused_unread(elsewhere, file, megabytes, cause):
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, archive.open("talewright.json", "w") as member:
        for _ in range(megabytes):
            member.write(b" " * 10**6)
    tracemalloc.start()
    try:
        assert cause in refusal(elsewhere, file)
        assert tracemalloc.get_traced_memory()[1] < 5 * 10**6
    finally:
        tracemalloc.stop()


@settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.integers(0, 10**6), flip=st.integers(0, 255))
def test_a_damaged_file_is_refused_or_arrives_whole(store, elsewhere, file, place, flip):
    data = bytearray(file.read_bytes())
    place %= len(data)
    data[-place] ^= flip
    damaged = file.with_name("damaged")
    damaged.write_bytes(data if flip else data[:place])
    with suppress(StoreError):
        import_conversation(elsewhere, damaged, read_uploads)
    for arrived in elsewhere.conversations():
        assert contents(elsewhere, arrived.id) == contents(store, "walk")
        elsewhere.delete(arrived.id)
    assert photo_folders(elsewhere) == set()


def test_the_photos_of_a_killed_import_go_with_the_next_delete(elsewhere, file, monkeypatch):
    def killed(*_):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(elsewhere, "restore", killed)
        patch.setattr(elsewhere, "delete", killed)
        import_conversation(elsewhere, file, read_uploads)
    assert (elsewhere.conversations(), len(photo_folders(elsewhere))) == ([], 3)
    elsewhere.delete(import_conversation(elsewhere, file, read_uploads))
    assert photo_folders(elsewhere) == set()


def test_a_delete_spares_an_import_that_is_under_way(elsewhere, file):
    def read_then_delete(uploads, keep):
        intake = read_uploads(uploads, keep)
        elsewhere.delete(add_turn(elsewhere, "other").conversation)
        return intake

    assert len(elsewhere.turns(import_conversation(elsewhere, file, read_then_delete))) == 3
    assert len(photo_folders(elsewhere)) == 3


async def test_what_the_tools_write_passes_the_checks(talk, store, elsewhere, album, tmp_path):
    await steer(talk, album)
    assert {turn.status for turn in store.turns(talk.id)} == {"done"}
    export_conversation(store, talk.id, tmp_path / "file")
    arrived = import_conversation(elsewhere, tmp_path / "file", read_uploads)
    assert contents(elsewhere, arrived) == contents(store, talk.id)
