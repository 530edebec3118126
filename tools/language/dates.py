"""Dates as people give them."""

import calendar
import re
from contextlib import suppress
from datetime import datetime

from story.errors import RequestError
from story.photo import Photo

_DATING = re.compile(
    r"\b(?:this|these|they|it|photos?|scans?|pictures?|pics?)\b(?: \w+){0,3}? (?:from|taken"
    r"|dates?)\b(?P<said>[^.!?]{1,40})"
    r"|(?P<bare>\b(?:spring|summer|autumn|winter|christmas)(?: of)? \d{4}|, (?:about |around )?\d{4}\W*$)",
    re.IGNORECASE,
)
_MONTHS = "january february march april may june july august september october november december".split()
_ROUGHLY = r"\b(?:about|around|roughly|circa|ca?\.|approx\w*|maybe|probably|or so)|ish\b"


def read_date(text: str) -> tuple[datetime, str] | None:
    """A moment to sort by, and how to say it: "around 1958". None if the text has no year."""
    text = text.lower()
    if numeric := re.search(r"\b(\d\d?)[./-](\d\d?)[./-](\d{4})\b", text):
        one, other, year = map(int, numeric.groups())
        if one != other and max(one, other) <= 12:
            raise RequestError(f"{numeric[0]} can be read two ways. Give the month by name.")
        return _day(year, min(one, other), max(one, other))
    if iso := re.search(r"\b(\d{4})-(\d\d)-(\d\d)\b", text):
        return _day(*map(int, iso.groups()))
    if decade := re.search(r"\b(1[89]|20)?([0-9]0)'?s\b", text):
        start = int((decade[1] or "19") + decade[2])
        return datetime(start + 5, 1, 1), f"in the {start}s"
    if not (found := re.search(r"\b(1[89]\d\d|20\d\d)(?!\d)", text)):
        return None
    year = int(found[1])
    month = next((n for n, name in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{name}|{name[:3]}t?)\b", text)), 0)
    if month and (day := re.search(r"\b(\d\d?)(?:st|nd|rd|th)?\b", text)):
        return _day(year, month, int(day[1]))
    season = re.search(r"\b(?:spring|summer|autumn|fall|winter|christmas)\b", text)
    within = calendar.month_name[month] or (season[0].replace("christmas", "December") if season else "")
    when = f"{'around' if re.search(_ROUGHLY, text) else 'in'} {f'{within} {year}'.lstrip()}"
    return datetime(year, month or 7, 1), when


def _day(year: int, month: int, day: int) -> tuple[datetime, str]:
    try:
        return datetime(year, month, day), ""
    except ValueError as error:
        raise RequestError(f"That is not a date: {error}.") from None


def date_in_brief(text: str) -> tuple[datetime, str] | None:
    """The date that a line sent with photos gives them. "The church of 1890" gives none."""
    found = _DATING.search(text)
    with suppress(RequestError):
        return found and read_date(found["said"] or found["bare"])
    return None


def dated(photo: Photo, date: tuple[datetime, str]) -> Photo:
    return photo.but(taken=date[0], rough_date=date[1], taken_from="user", day_only=True, utc_offset_minutes=None)
