"""When a photo was taken, from the best evidence there is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, timezone
from email.utils import parsedate_to_datetime
from typing import Literal

from photos.tags import Tags, camera_of, numbers_of, text_of

_FIRST_PHOTOGRAPH = 1826
_EPOCH = datetime(1970, 1, 1)
_LARGEST_OFFSET = timedelta(hours=14)

_STAMP = re.compile(
    r"(\d{4})[-:/.]?(\d\d)[-:/.]?(\d\d)(?:[T ]+(\d\d)[:.]?(\d\d)(?:[:.]?(\d\d))?(?:[.,]\d+)?\s*(Z|[-+]\d\d:?\d\d)?)?",
    re.ASCII,
)
_NAME_STAMP = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<gap>[-_. ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)"
    r"(?:(?:[-_ T]|, | \w{1,3} )?(?P<hour>\d\d|\d(?=[-_.:]))"
    r"(?P<colon>[-_.:]?)(?P<minute>\d\d)(?P=colon)(?P<second>\d\d)"
    r"(?:\d{3})?(?:[ \u202f]?(?P<half>[AP])M\b)?)?(?!\d)",
    re.ASCII | re.IGNORECASE,
)
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{20,}", re.IGNORECASE)


@dataclass(frozen=True)
class Taken:
    """The time fields of a Photo, which explains them."""

    when: datetime | None = None
    source: Literal["metadata", "gps", "name"] | None = None
    day_only: bool = False
    utc_offset_minutes: int | None = None


def time_taken(tags: Tags, name: str) -> Taken:
    """The camera's clock, else the GPS clock, else a date in the name. A date of editing is never used."""
    stamps = [stamp for stamp in _stamps(tags) if stamp.when and _is_plausible(stamp.when, stamp.day_only)]
    utc = _gps_time(tags)
    if stamps:
        return _completed(stamps, utc)
    return Taken(utc, "gps") if utc else _from_name(name)


def _stamps(tags: Tags) -> Iterator[Taken]:
    """Strongest first: the moment of the shutter, then the moment of digitising."""
    yield _exif_stamp(tags, "Original")
    yield _parse(text_of(tags, "xmp:DateTimeOriginal"))
    yield _parse(text_of(tags, "xmp:DateCreated"))
    yield _iptc_stamp(tags, "iptc:DateCreated", "iptc:TimeCreated")
    for seconds in numbers_of(tags, "app12:TimeDate"):
        yield Taken(_EPOCH + timedelta(seconds=seconds), "metadata")
    yield _exif_stamp(tags, "Digitized")
    yield _parse(text_of(tags, "xmp:DateTimeDigitized"))
    yield _iptc_stamp(tags, "iptc:DigitalDate", "iptc:DigitalTime")
    # An editor sets this to the moment it made the file, so it counts only if a camera is named.
    if camera_of(tags):
        yield _parse(text_of(tags, "xmp:CreateDate"))
    png = text_of(tags, "png:CreationTime")
    yield _parse(png)
    with suppress(ValueError, OverflowError):
        yield Taken(parsedate_to_datetime(png), "metadata")


def _exif_stamp(tags: Tags, which: str) -> Taken:
    clock = text_of(tags, f"exif:DateTime{which}")
    offset = text_of(tags, f"exif:OffsetTime{which}")
    # The plain OffsetTime belongs to the date of the last edit, which may have been made in another zone.
    if not offset and clock == text_of(tags, "exif:DateTime"):
        offset = text_of(tags, "exif:OffsetTime")
    return _parse(clock + offset)


def _iptc_stamp(tags: Tags, day: str, clock: str) -> Taken:
    # IPTC demands an offset, so tools that know none write zero.
    return _parse(f"{text_of(tags, day)} {text_of(tags, clock).removesuffix('+0000')}")


def _parse(text: str) -> Taken:
    if not (found := _STAMP.match(text)):
        return Taken()
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    try:
        when = datetime(year, month, day, hour, minute, second, tzinfo=_zone(found[7]))
    except ValueError:
        return Taken()
    return Taken(when, "metadata", day_only=found[4] is None)


def _zone(text: str | None) -> timezone | None:
    if text is None:
        return None
    if text == "Z":
        return UTC
    offset = timedelta(hours=int(text[1:3]), minutes=int(text[-2:]))
    return timezone(-offset if text[0] == "-" else offset) if offset <= _LARGEST_OFFSET else None


def _is_plausible(when: datetime, day_only: bool = False) -> bool:
    clock = when.replace(tzinfo=None)
    unset = (clock.month, clock.day, clock.time()) == (1, 1, time.min) and not day_only
    near_epoch = abs(clock - _EPOCH) < timedelta(days=1)
    return (
        clock.year >= _FIRST_PHOTOGRAPH and clock < datetime.now() + timedelta(days=366) and not (unset or near_epoch)
    )


def _completed(stamps: list[Taken], utc: datetime | None) -> Taken:
    """The strongest stamp, with what it lacks taken from others that agree with it."""
    best = stamps[0]
    for other in stamps[1:]:
        if best.when and other.when and best.when.tzinfo is None and not other.day_only:
            same_day = best.day_only and best.when.date() == other.when.date()
            if same_day or best.when == other.when.replace(tzinfo=None):
                best = other
    if utc and best.when and best.when.tzinfo is None and not best.day_only:
        return replace(best, utc_offset_minutes=_implied_offset(best.when, utc))
    return best


def _implied_offset(clock: datetime, utc: datetime) -> int | None:
    """Zones differ by quarter hours. Any other gap means a stale fix or a wrong clock."""
    minutes = (clock - utc.replace(tzinfo=None)) / timedelta(minutes=1)
    offset = round(minutes / 15) * 15
    return offset if abs(minutes - offset) <= 3 and -12 * 60 <= offset <= 14 * 60 else None


def _gps_time(tags: Tags) -> datetime | None:
    texts = [text_of(tags, "xmp:GPSTimeStamp"), text_of(tags, "xmp:GPSDateTime")]
    with suppress(ValueError, OverflowError):
        hour, minute, second = map(int, numbers_of(tags, "exif:GPSTimeStamp"))
        texts.insert(0, f"{text_of(tags, 'exif:GPSDateStamp')} {hour:02}:{minute:02}:{second:02}")
    for stamp in map(_parse, texts):
        if stamp.when and not stamp.day_only and _is_plausible(stamp.when):
            return stamp.when.astimezone(UTC) if stamp.when.tzinfo else stamp.when.replace(tzinfo=UTC)
    return None


def _from_name(name: str) -> Taken:
    for found in _NAME_STAMP.finditer(_RANDOM_NAME.sub(" ", name)):
        try:
            when = datetime(int(found["year"]), int(found["month"]), int(found["day"]))
        except ValueError:
            continue
        # Pixel phones name files by UTC, which would put the story at the wrong time of day.
        clock = None if name.startswith("PXL_") else _name_clock(found)
        when = datetime.combine(when, clock or time.min)
        if _is_plausible(when, day_only=clock is None):
            return Taken(when, "name", day_only=clock is None)
    return Taken()


def _name_clock(found: re.Match[str]) -> time | None:
    if found["hour"] is None:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].upper() == "P" else 0)
    try:
        return time(hour, int(found["minute"]), int(found["second"]))
    except ValueError:
        return None
