import hashlib
import json
from datetime import datetime
from zipfile import ZipFile

import pytest

from photos import intake as intake_module
from photos.intake import read_uploads
from story.errors import LimitError
from story.limits import PHOTOS_A_MESSAGE
from story.order import in_story_order
from story.photo import Rejected, Upload


def test_keep_gets_each_original_once_in_order_and_nothing_is_left_behind(tmp_path, picture):
    originals = [picture(shade) for shade in range(11)]
    with ZipFile(tmp_path / "trip.zip", "w") as archive:
        for number, content in enumerate(originals):
            archive.writestr(f"{number}.jpg", content)
    kept = []
    intake = read_uploads(
        [Upload(tmp_path / "trip.zip", "trip.zip")],
        lambda photo, path, _: kept.append((photo, path, path.read_bytes())),
    )
    assert [content for _, _, content in kept] == originals
    assert tuple(photo for photo, _, _ in kept) == intake.photos
    assert [photo.id for photo in intake.photos] == [hashlib.sha256(content).hexdigest() for content in originals]
    assert not any(path.exists() for _, path, _ in kept)


def test_the_same_bytes_are_one_photo_but_the_same_name_is_two(read, write, picture):
    intake, _ = read(write("a/1.jpg", picture(1)), write("b/1.jpg", picture(2)), write("copy.jpg", picture(1)))
    assert [photo.name for photo in intake.photos] == ["1.jpg", "1.jpg"]
    assert intake.rejected == (Rejected(name="copy.jpg", cause="the same photo as 1.jpg"),)


def test_a_failure_to_keep_is_not_blamed_on_the_photo(write, picture):
    def full_disk(*_):
        raise OSError("no space left")

    with pytest.raises(OSError, match="no space"):
        read_uploads([Upload(write("a.jpg", picture()), "a.jpg")], full_disk)


def test_too_many_photos_are_refused_before_any_is_decoded(tmp_path, write, picture, monkeypatch):
    for number in range(PHOTOS_A_MESSAGE):
        write(f"{number}.jpg", picture(number))
    write("clip.mp4", b"\0\0\0\x18ftypmp42")
    uploads = [Upload(tmp_path, "album")]
    assert len(read_uploads(uploads, lambda *_: None).photos) == PHOTOS_A_MESSAGE
    write("more.jpg", picture(PHOTOS_A_MESSAGE))
    assert len(read_uploads(uploads).photos) == PHOTOS_A_MESSAGE + 1
    monkeypatch.setattr(intake_module, "decode", lambda *_, **__: pytest.fail("decoded"))
    with pytest.raises(LimitError, match="200 photos"):
        read_uploads(uploads, lambda *_: None)


def test_every_sample_format_reads_as_exiftool_does(shared_data, read):
    expected = json.loads((shared_data / "formats" / "expected.json").read_text(encoding="utf-8"))
    instead = {
        "date-1601.jpg": "2015:06:12 16:39:33",
        "date-camera-default-1998.jpg": None,
        "date-zero.JPG": None,
        "date-gps-only.jpg": "2023:11:15 12:30:00Z",
        # expected.json has only EXIF's offset; these two give theirs in XMP.
        "jpeg-named-png.png": "2019:01:01 00:15:00+11:00",
        "tz-none-but-gps-utc.jpg": "2023:06:07 13:45:55+01:00",
    }
    intake, previews = read(shared_data / "formats")
    assert intake.rejected == ()
    assert {photo.name for photo in intake.photos} == expected.keys()
    for photo in intake.photos:
        want, preview = expected[photo.name], previews[photo.name]
        taken = instead.get(photo.name, want["taken"] and want["taken"] + (want["offset"] or ""))
        assert str(photo.taken) == str(taken and datetime.fromisoformat(taken.replace(":", "-", 2))), photo.name
        assert (photo.width, photo.height) == (want["width"], want["height"]), photo.name
        position = (want["gps"]["lat"], want["gps"]["lon"]) if want["gps"] else (None, None)
        assert (photo.latitude, photo.longitude) == pytest.approx(position, abs=1e-5), photo.name
        assert preview.width / preview.height == pytest.approx(photo.width / photo.height, rel=0.01), photo.name
        assert [marker for marker, _ in preview.applist] == ["APP0"], photo.name


def test_sample_albums_get_their_town_and_order(shared_data, read):
    walk, _ = read(shared_data / "albums" / "tuscany-walk")
    assert {(photo.place, photo.country) for photo in walk.photos} == {("Arezzo", "Italy")}
    assert in_story_order(walk.photos[::-1]) == walk.photos
    trip, _ = read(shared_data / "albums" / "us-west-road-trip")
    numbers = [photo.name[4:8] for photo in in_story_order(trip.photos)]
    assert numbers == ["8751", "6455", "8808", "8824", "8943", "9037", "9398", "9516", "1252", "1401"]
