import os
import sys
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from photos import sources
from photos.intake import read_uploads
from story.limits import PHOTO_BYTES
from story.photo import Upload

VIDEO = b"\0\0\0\x14ftypqt  \0\0\0\0"


def zipped(files, method=ZIP_STORED):
    file = BytesIO()
    with ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def names(intake):
    return [photo.name for photo in intake.photos]


def causes(intake):
    return {rejected.name: rejected.cause for rejected in intake.rejected}


@pytest.mark.parametrize("packed", [False, True])
def test_an_album_is_read_in_natural_order_without_its_clutter(tmp_path, read, write, picture, packed):
    photos = ["Day 2/img_2.jpg", "Day 2/IMG_2-1.jpg", "Day 2/IMG_10.jpg", "day 10/a.jpg"]
    clutter = [
        ".hidden.jpg",
        ".trash/x.jpg",
        "__MACOSX/y.jpg",
        "Thumbs.db",
        "a.XMP",
        "a.aae",
        "a.jpg.json",
        "notes.txt",
    ]
    files = {name: picture(shade) for shade, name in enumerate([*clutter, *reversed(photos)])}
    files |= {"clip.mov": VIDEO, "empty.jpg": b""}
    for name, content in files.items():
        write(f"album/{name}", content)
    intake, _ = read(write("album.zip", zipped(files)) if packed else tmp_path / "album")
    assert names(intake) == [name.split("/")[1] for name in photos]
    assert causes(intake) == {"clip.mov": "a video; only still photos are read", "empty.jpg": "the file is empty"}


def test_what_is_given_by_name_is_always_answered_for(tmp_path, read, write, picture):
    (tmp_path / "bare").mkdir()
    given = {
        write("notes.txt", b"hello"): "not a JPEG",
        tmp_path / "gone.jpg": "no such file",
        tmp_path / "bare": "holds no photos",
        write("bare.zip", zipped({})): "holds no photos",
        write("cut.zip", zipped({"a.jpg": picture()})[:200]): "ZIP is damaged",
        write("letter.docx", zipped({"[Content_Types].xml": b"", "logo.jpg": picture()})): "a document",
        write("slow.zip", zipped({"slow.zip": picture()}, ZIP_BZIP2)): "unusual ZIP method",
        write("outer.zip", zipped({"outer.zip": zipped({"a.jpg": picture()})})): "inside a ZIP",
    }
    intake, _ = read(*given, write(".hidden.jpg", picture()))
    assert names(intake) == [".hidden.jpg"]
    for path, cause in given.items():
        assert cause in causes(intake)[path.name]


def test_bad_members_do_not_stop_the_rest(read, write, picture):
    content = bytearray(zipped({"locked.jpg": picture(1), "rotten.jpg": picture(2), "fine.jpg": picture(3)}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    content[content.index(picture(2)) + 600] ^= 0xFF
    intake, _ = read(write("a.zip", content))
    assert names(intake) == ["fine.jpg"]
    assert "encrypted" in causes(intake)["locked.jpg"]
    assert "damaged" in causes(intake)["rotten.jpg"]


def test_a_member_is_never_unpacked_under_its_own_name(tmp_path, write, picture):
    archive = write(
        "a.zip", zipped({"../up.jpg": picture(1), f"{tmp_path}/abs.jpg": picture(2), "d\\w.jpg": picture(3)})
    )
    paths = []
    intake = read_uploads([Upload(archive, "a.zip")], lambda _, path, __: paths.append(path))
    assert sorted(names(intake)) == ["abs.jpg", "up.jpg", "w.jpg"]
    assert all(path.name.isdigit() for path in paths)
    assert list(tmp_path.iterdir()) == [archive]


def test_an_oversized_file_is_refused(read, write, picture):
    path = write("big.jpg", picture())
    os.truncate(path, PHOTO_BYTES + 1)
    assert "100 MB" in causes(read(path)[0])["big.jpg"]


def test_what_a_zip_unpacks_to_is_bounded(read, write, picture, monkeypatch):
    monkeypatch.setattr(sources, "PHOTO_BYTES", 10**6)
    one = zipped({"big.jpg": picture() + bytes(10**6), "fine.jpg": picture()}, ZIP_DEFLATED)
    many = zipped({f"{number}.jpg": picture() + bytes(900_000) for number in range(5)}, ZIP_DEFLATED)
    intake, _ = read(write("one.zip", one), write("many.zip", many))
    assert names(intake) == ["fine.jpg"]
    assert "larger than the limit" in causes(intake)["big.jpg"]
    assert "20 times its size" in causes(intake)["many.zip"]


def test_utf8_names_that_a_zip_does_not_declare(read, write, picture):
    content = zipped({"cafXX.jpg": picture()}).replace(b"cafXX", "café".encode())
    assert names(read(write("a.zip", content))[0]) == ["café.jpg"]


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("caf\udce9.jpg", "caf\ufffd.jpg"),
        ("C:\\a\\東京.jpg", "東京.jpg"),
        ("a/\x1b[2J.jpg", "\ufffd[2J.jpg"),
        ("", "f"),
    ],
)
def test_names_are_base_names_that_can_be_stored_and_printed(write, picture, given, name):
    (photo,) = read_uploads([Upload(write("f", picture()), given)]).photos
    assert photo.name == name
    assert name in photo.model_dump_json()


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and names that are not UTF-8")
def test_odd_things_in_a_folder(tmp_path, read, write, picture):
    write(os.fsdecode(b"caf\xe9.jpg"), picture())
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    os.mkfifo(tmp_path / "pipe")
    intake, _ = read(tmp_path)
    assert names(intake) == ["caf\ufffd.jpg"]
    assert causes(intake).keys() == {"pipe", "self"}


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_zip_damaged_anywhere_gets_an_answer(read, write, picture, data):
    content = bytearray(zipped({"a.jpg": picture(1), "b.png": picture(2, "PNG")}, ZIP_DEFLATED))
    for index, byte in data.draw(st.lists(st.tuples(st.integers(0, len(content) - 1), st.integers(0, 255)))):
        content[index] = byte
    intake, _ = read(write("a.zip", content))
    assert intake.photos or intake.rejected
