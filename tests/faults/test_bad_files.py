"""Each bad file is named with its cause, and the good ones beside it are kept."""

import os

import pytest

from story.limits import PHOTO_BYTES
from tests.faults.bad_files import bad_books, bad_pictures, endless_gif, filled, picture, png_with
from tests.faults.capped import capped, command, on_linux, run
from tests.shelved import TALES, text_of

pytestmark = on_linux
CLUTTER = [".DS_Store", "._live.heic", "live.aae", "live.xmp", "good.jpg.json", "Thumbs.db", ".trash/old.jpg"]
GOOD = ["frames.gif", "good.jpg", "history.png", "live.heic", "motion.jpg", "same.jpg", "same.jpg"]
COMMANDS = {"photos": ["photos"], "tell": ["tell"], "say": ["say", "--attach"], "library": ["library", "add"]}


@pytest.fixture(scope="module")
def mess(tmp_path_factory):
    """A folder, and the cause for each file in it that must be named."""
    bad = bad_pictures() | {"twice.jpg": (picture(10), "the same photo as good.jpg")}
    good = {
        "frames.gif": endless_gif(500_000),
        "good.jpg": picture(10),
        "history.png": png_with(b"zTXt", 3),
        "live.heic": picture(11, "HEIF"),
        "motion.jpg": picture(12) + b"\0\0\0\x18ftypmp42" + bytes(999),
        "one/same.jpg": picture(13),
        "two/same.jpg": picture(14),
        "oversized.jpg": picture(15),
    }
    files = {name: content for name, (content, _) in bad.items()} | good | dict.fromkeys(CLUTTER, picture(16))
    folder = filled(tmp_path_factory.mktemp("mess"), files)
    os.truncate(folder / "oversized.jpg", PHOTO_BYTES + 1)
    os.mkfifo(folder / "pipe.jpg")
    for name, target in {"one/up": "..", "loop.jpg": "loop.jpg", "gone.jpg": "nowhere"}.items():
        (folder / name).symlink_to(target)
    odd = {"oversized.jpg": "100 MB", "pipe.jpg": "not a regular", "loop.jpg": "symbolic links", "gone.jpg": "no such"}
    return folder, {name: cause for name, (_, cause) in bad.items()} | odd


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    bad = bad_books()
    files = {name: content for name, (content, _) in bad.items()} | {"good.txt": text_of(TALES).encode()}
    folder = filled(tmp_path_factory.mktemp("books"), files)
    os.mkfifo(folder / "pipe.txt")
    return folder, {name: cause for name, (_, cause) in bad.items()} | {"pipe.txt": "not a regular"}


def assert_named(records, causes):
    named = {one["file"]: one["error"] for one in records if "error" in one}
    assert named.keys() == causes.keys()
    assert {name: error for name, error in named.items() if causes[name] not in error} == {}


@pytest.mark.parametrize("name", ["photos", "library"])
def test_a_listing_of_a_messy_folder(mess, name):
    folder, causes = mess
    ran = command(*COMMANDS[name], folder, "--json")
    # To the library, a second copy is nothing to report.
    assert_named(
        ran.records, {file: cause for file, cause in causes.items() if (name, file) != ("library", "twice.jpg")}
    )
    assert sorted(one["file"] for one in ran.records if "error" not in one) == GOOD
    assert "could not be used" in ran.cause


@pytest.mark.parametrize("name", ["tell", "say"])
def test_a_story_from_a_messy_folder(mess, name):
    folder, causes = mess
    [told] = command(*COMMANDS[name], folder, "--json").records
    assert_named(told["rejected"], causes)
    assert all(f"I left out {file}: " in told["reply"] for file in causes)
    [stored] = command("show", told["conversation"], "--json").records
    assert sorted(photo for passage in stored["story"]["passages"] for photo in passage["photos"]) == GOOD


def test_with_no_good_photo_nothing_is_saved(mess):
    folder, causes = mess
    ran, listed = capped(
        lambda: (run("tell", *(folder / name for name in ("half.heic", "a.nef"))), run("list", "--json"))
    )
    assert causes["half.heic"] in ran.cause
    assert causes["a.nef"] in ran.cause
    assert listed.records == []


def test_what_may_not_be_read_is_named(tmp_path):
    filled(tmp_path, {"good.jpg": picture(), "private.jpg": picture(1), "locked/a.jpg": picture(2)}).chmod(0o755)
    for name in ("private.jpg", "locked"):
        (tmp_path / name).chmod(0)

    def as_a_plain_user():
        os.chdir(tmp_path)
        run("photos", "good.jpg")  # For its imports, which that user may not be able to read.
        os.seteuid(os.geteuid() or 65534)
        return run("photos", "good.jpg", "private.jpg", "locked", "--json")

    good, *others = capped(as_a_plain_user).records
    (tmp_path / "locked").chmod(0o700)
    assert good["width"] == 64
    assert_named(others, dict.fromkeys(["private.jpg", "locked"], "permission denied"))


def test_bad_books_for_the_library(books):
    folder, causes = books
    ran = command("library", "add", folder, "--json")
    assert_named(ran.records, causes)
    assert [one["title"] for one in command("library", "list", "--json").records] == ["River Tales"]


def test_bad_books_as_manuscripts(books):
    folder, causes = books
    causes = {name: cause for name, cause in causes.items() if not name.endswith(".epub")} | {"bomb.epub": "document"}
    [turn] = command("say", "--json", *(f"--attach={folder / name}" for name in [*causes, "good.txt"])).records
    assert_named(turn["rejected"], causes)
    assert (turn["attached"], turn["status"]) == (["good.txt"], "done")
    assert turn["story"]["passages"]


async def test_a_reply_names_a_hundred_bad_files_and_counts_the_rest(talk, tmp_path):
    turn = await talk.say("", filled(tmp_path / "empty", {f"{number}.jpg": b"" for number in range(103)}))
    assert (len(turn.rejected), turn.reply.count("the file is empty")) == (103, 100)
    assert turn.reply.endswith("I left out 3 more files.")
