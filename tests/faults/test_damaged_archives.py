"""Archives and data folders that cannot be opened, through the real commands and under a cap on memory and time."""

import json
import sqlite3
import stat
from contextlib import closing
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from tests.faults.capped import command, on_linux
from tests.store.formats.make import ARCHIVE, STORE
from tests.store.making import members_of

pytestmark = [on_linux, pytest.mark.filterwarnings("ignore:Duplicate name", "ignore:.*fork.*:DeprecationWarning")]

WHOLE = ARCHIVE["memoir"].read_bytes()
MEMBERS = members_of(ARCHIVE["memoir"])
*_, PHOTO, LAST_PHOTO = MEMBERS
STORY = next(name for name in MEMBERS if name.startswith("stories/"))


def packed(changes=None, more=()):
    """A change to None leaves the member out."""
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in [*(MEMBERS | (changes or {})).items(), *more]:
            if data is not None:
                archive.writestr(name, data)
    return file.getvalue()


def edited(name, **fields):
    return packed({name: json.dumps(json.loads(MEMBERS[name]) | fields)})


def swapped(one, other):
    return packed({one: MEMBERS[other], other: MEMBERS[one]})


def flipped(name):
    place = WHOLE.index(name.encode()) + len(name) + 20
    return WHOLE[:place] + bytes([WHOLE[place] ^ 1]) + WHOLE[place + 1 :]


def link(name, target):
    member = ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member, str(target)


def understated():
    """A record of 40 MB that claims a hundred bytes."""
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("talewright.json", b" " * 40 * 10**6)
        archive.getinfo("talewright.json").file_size = 100
    return file.getvalue()


DAMAGED = {
    "empty": (lambda: b"", "not a Talewright archive"),
    "cut in half": (lambda: WHOLE[: len(WHOLE) // 2], "cut short"),
    "without its start": (lambda: WHOLE[2000:], "cut short"),
    "a bit flipped in a turn": (lambda: flipped("turns/9.json"), "damaged"),
    "a bit flipped in the last photo": (lambda: flipped(LAST_PHOTO), "damaged"),
    "a turn missing": (lambda: packed({"turns/7.json": None}), "'turns/7.json' is missing"),
    "a story missing": (lambda: packed({STORY: None}), f"{STORY!r} is missing"),
    "a photo missing": (lambda: packed({LAST_PHOTO: None}), "is missing"),
    "turns swapped": (lambda: swapped("turns/3.json", "turns/4.json"), "turn 3 bears another number"),
    "photos swapped": (lambda: swapped(PHOTO, LAST_PHOTO), "is not the one that was exported"),
    "a story for a turn": (lambda: swapped("turns/1.json", STORY), "turns/1.json is damaged"),
    "a story twice": (lambda: packed(more=[(STORY, "{}")]), "twice"),
    "a link for a photo": (lambda: packed({PHOTO: None}, [link(PHOTO, "../mine.jpg")]), "not the one"),
    "a link for a turn": (lambda: packed({"turns/1.json": None}, [link("turns/1.json", "../x")]), "is damaged"),
    "a story that escapes": (lambda: edited("turns/1.json", version="../../mine"), "is missing"),
    "a dangling undo": (lambda: edited("turns/2.json", undo_to=99), "undo or redo to no earlier turn"),
    "dangling photos": (lambda: edited("turns/1.json", photos=[]), "photo that no turn has sent"),
    "an understated size": (understated, "damaged"),
    "nesting without end": (lambda: packed({STORY: '{"photos":' + "[" * 40_000}), "is damaged"),
    "millions of records": (lambda: packed({STORY: '{"photos":[' + "{}," * 5 * 10**6 + "{}]}"}), "more parts than"),
    "millions of values": (lambda: packed({STORY: '{"photos":[' + "1," * 10**7 + "1]}"}), "more parts than"),
    "records up to the limit": (lambda: packed({STORY: '{"photos":[' + "{}," * 45_000 + "{}]}"}), "is damaged"),
    "a newer format": (lambda: edited("talewright.json", format=999, new=1), "a newer Talewright wrote it"),
}


@pytest.fixture
def kept(home):
    with ZipFile(STORE) as folder:
        folder.extractall(home)
    return home


def state(home):
    with closing(sqlite3.connect(home / "talewright.db")) as database:
        rows = set(database.iterdump())
    files = [*(home / "photos").rglob("*"), home / "settings.json"]
    return rows, {path: path.is_file() and path.read_bytes() for path in files}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_archive_is_refused_with_its_cause_and_changes_nothing(kept, tmp_path, damage):
    make, cause = DAMAGED[damage]
    (file := tmp_path / "walk.talewright").write_bytes(make())
    before = state(kept)
    refusal = command("import", file, megabytes=300, seconds=10).cause
    assert "Cannot import walk.talewright: " in refusal
    assert cause in refusal
    assert state(kept) == before


def test_members_that_lead_elsewhere_are_never_written(home, tmp_path, monkeypatch):
    (deep := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(deep)
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    names = ["../stray", "photos/../../stray", "..\\stray", str(tmp_path / "stray"), "door/stray"]
    (file := tmp_path / "walk.talewright").write_bytes(
        packed(more=[link("door", tmp_path), *((n, "x") for n in names)])
    )
    assert command("import", file).status == 0
    assert [path for folder in (tmp_path, home.parent) for path in folder.rglob("*stray")] == []
    assert list(deep.iterdir()) == []


@pytest.mark.parametrize(
    "words",
    [["list"], ["say", "undo", "--to", "memoir"], ["import", ARCHIVE["memoir"]], ["doctor"], ["chat", "--no-browser"]],
    ids=lambda words: words[0],
)
def test_a_data_folder_from_a_newer_version_is_named_and_left_alone(kept, words):
    with closing(sqlite3.connect(kept / "talewright.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
        database.execute("ALTER TABLE turns RENAME TO exchanges")
    (kept / "settings.json").write_text('{"a_later_setting": 1}', encoding="utf-8")
    before = state(kept), (kept / "talewright.db").read_bytes()
    ran = command(*words)
    assert "was written by a newer Talewright (format 999). Upgrade to open it." in ran.out + ran.cause
    assert "damaged" not in ran.out + ran.cause
    assert (state(kept), (kept / "talewright.db").read_bytes()) == before
