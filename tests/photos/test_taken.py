import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photos.taken import Taken, time_taken

ORIGINAL = {"exif:DateTimeOriginal": "2020:06:07 13:45:55"}
GPS = {"exif:GPSDateStamp": "2020:06:07", "exif:GPSTimeStamp": (11, 45, 20.5)}


def shown(taken):
    return taken.when and (taken.when.date() if taken.day_only else taken.when).isoformat()


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (ORIGINAL | {"exif:OffsetTimeOriginal": "+05:45"}, "2020-06-07T13:45:55+05:45"),
        (ORIGINAL | {"exif:OffsetTimeOriginal": "   :  "}, "2020-06-07T13:45:55"),
        (ORIGINAL | {"exif:OffsetTimeOriginal": "+99:00"}, "2020-06-07T13:45:55"),
        (ORIGINAL | {"exif:DateTime": "2020:06:07 13:45:55", "exif:OffsetTime": "-02:00"}, "2020-06-07T13:45:55-02:00"),
        (ORIGINAL | {"exif:DateTime": "2022:01:02 03:04:05", "exif:OffsetTime": "-02:00"}, "2020-06-07T13:45:55"),
        (ORIGINAL | {"xmp:DateCreated": "2020-06-07T13:45:55.31+01:00"}, "2020-06-07T13:45:55+01:00"),
        (ORIGINAL | {"xmp:DateCreated": "2021-06-07T13:45:55+01:00"}, "2020-06-07T13:45:55"),
        ({"iptc:DateCreated": b"20200607", "iptc:TimeCreated": b"134555+0000"}, "2020-06-07T13:45:55"),
        ({"xmp:DateCreated": "1958-01-01", "exif:DateTimeDigitized": "2020:06:07 13:45:55"}, "1958-01-01"),
        ({"xmp:DateCreated": "2020-06-07", "exif:DateTimeDigitized": "2020:06:07 13:45:55"}, "2020-06-07T13:45:55"),
        ({"xmp:CreateDate": "2020-06-07T13:45:55", "xmp:Model": "Box"}, "2020-06-07T13:45:55"),
        ({"xmp:CreateDate": "2020-06-07T13:45:55"}, None),
        ({"exif:DateTime": "2020:06:07 13:45:55", "xmp:ModifyDate": "2020-06-07T13:45:55"}, None),
        ({"exif:DateTimeOriginal": "2019:01:01 00:00:07"}, "2019-01-01T00:00:07"),
        (GPS, "2020-06-07T11:45:20+00:00"),
        (GPS | {"exif:GPSTimeStamp": (float("nan"), 0, 0)}, None),
        (GPS | {"exif:GPSTimeStamp": (float("inf"), 0, 0)}, None),
    ],
)
def test_from_metadata(tags, expected):
    assert shown(time_taken(tags, "a.jpg")) == expected


@pytest.mark.parametrize(
    "junk",
    ["0000:00:00 00:00:00", "1601:06:06 16:39:33", "2004:01:01 00:00:00", "1970:01:01 01:00:00", "2999:05:05 05:05:05"],
)
def test_junk_gives_way_to_weaker_evidence(junk):
    assert time_taken({"exif:DateTimeOriginal": junk}, "a.jpg") == Taken()
    assert time_taken({"exif:DateTimeOriginal": junk}, "2019-03-04.jpg").source == "name"


def test_metadata_outranks_the_gps_clock_which_outranks_the_name():
    assert [time_taken(tags, "2019-03-04.jpg").source for tags in (ORIGINAL | GPS, GPS)] == ["metadata", "gps"]


def test_a_fresh_gps_fix_implies_the_offset():
    taken = time_taken(ORIGINAL | GPS, "a.jpg")
    assert (taken.when.tzinfo, taken.utc_offset_minutes) == (None, 120)
    for stale in ({"exif:GPSTimeStamp": (11, 38, 0)}, {"exif:GPSDateStamp": "2020:06:05"}):
        assert time_taken(ORIGINAL | GPS | stale, "a.jpg").utc_offset_minutes is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("IMG_20190304_151617.jpg", "2019-03-04T15:16:17"),
        ("IMG20190304151617123.jpg", "2019-03-04T15:16:17"),
        ("signal-2019-03-04-151617.jpg", "2019-03-04T15:16:17"),
        ("WhatsApp Image 2019-03-04 at 15.16.17 (2).jpeg", "2019-03-04T15:16:17"),
        ("Screenshot 2019-03-04 at 3.16.17\u202fPM.png", "2019-03-04T15:16:17"),
        ("IMG-20190304-WA0012.jpg", "2019-03-04"),
        ("PXL_20190304_151617123.jpg", "2019-03-04"),
        ("1958_07_20 picnic.tif", "1958-07-20"),
        ("20190304_999999.jpg", "2019-03-04"),
        ("DSC_2019.jpg", None),
        ("20191345.jpg", None),
        ("120190304.jpg", None),
        ("20190304-aaaa-4bbb-8ccc-0123456789ab.jpg", None),
    ],
)
def test_from_the_name(name, expected):
    assert shown(time_taken({}, name)) == expected


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789:- TZ+", max_size=26) | st.datetimes().map(lambda when: f"{when}-14:00") | st.text())
def test_any_text_gives_a_plausible_time_or_none(text):
    for key in ("exif:DateTimeOriginal", "xmp:GPSTimeStamp", "png:CreationTime"):
        when = time_taken({key: text}, text).when
        assert when is None or 1826 <= when.year < 2200
