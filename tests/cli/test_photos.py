from PIL import ExifTags, Image

TAG = ExifTags.Base


def photo(path, taken=None, offset=None, orientation=1):
    exif = Image.Exif()
    exif[TAG.Orientation] = orientation
    details = {TAG.DateTimeOriginal: taken, TAG.OffsetTimeOriginal: offset}
    exif[ExifTags.IFD.Exif] = {tag: value for tag, value in details.items() if value}
    Image.new("RGB", (40, 30)).save(path, exif=exif)


def test_files_come_in_story_order_upright_and_with_their_offset(talewright, tmp_path):
    photo(tmp_path / "evening.jpg", "2021:05:01 18:00:00", "+02:00", orientation=6)
    photo(tmp_path / "morning.jpg", "2021:05:01 09:00:00")
    photo(tmp_path / "scan.jpg")
    ran = talewright("photos", *(tmp_path / f"{name}.jpg" for name in ("evening", "morning", "scan")), "--json")
    assert ran.status == 0
    assert [(record["file"], record["width"], record["height"], record["taken"]) for record in ran.records] == [
        ("morning.jpg", 40, 30, "2021-05-01T09:00:00"),
        ("scan.jpg", 40, 30, None),
        ("evening.jpg", 30, 40, "2021-05-01T18:00:00+02:00"),
    ]
    assert {ran.records[1][key] for key in ("latitude", "longitude", "place")} == {None}


def test_an_unreadable_file_is_listed_with_the_rest_and_fails_the_command(talewright, album):
    (album / "empty.jpg").touch()
    ran = talewright("photos", album, "--json")
    assert "1 of 4" in ran.cause
    assert ran.records[3:] == [{"file": "empty.jpg", "error": "the file is empty"}]
    assert "the file is empty" in talewright("photos", album).out.splitlines()[3]


def test_the_town_is_shown(talewright, shared_data):
    lines = talewright("photos", shared_data / "albums" / "tuscany-walk").out.splitlines()
    assert ["Arezzo" in line for line in lines] == [True] * 9
