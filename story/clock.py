"""The time of a photo, in the words that a story uses."""

from story.photo import Photo

_PARTS = ((4, "night"), (12, "morning"), (18, "afternoon"), (21, "evening"), (24, "night"))
_HOURS = {"dawn": (3, 8), "morning": (3, 12), "afternoon": (12, 19), "evening": (16, 23), "dusk": (15, 22)}
_MONTHS = {
    "winter": (11, 12, 1, 2, 3),
    "springtime": (3, 4, 5, 6),
    "summer": (5, 6, 7, 8, 9),
    "autumn": (9, 10, 11, 12),
}


def part_of_day(photo: Photo) -> str | None:
    hour = _hour(photo)
    return None if hour is None else next(part for end, part in _PARTS if hour < end)


def times_ruled_out(photo: Photo) -> frozenset[str]:
    """Words for a time of day or of the year that cannot be the photo's."""
    hour = _hour(photo)
    wrong = {word for word, (start, end) in _HOURS.items() if hour is not None and not start <= hour <= end}
    if photo.taken and not photo.rough_date and photo.latitude is not None:
        month = photo.taken.month if photo.latitude >= 0 else (photo.taken.month + 5) % 12 + 1
        wrong |= {word for word, months in _MONTHS.items() if month not in months}
    return frozenset(wrong)


def _hour(photo: Photo) -> int | None:
    return None if not photo.taken or photo.day_only or photo.taken_from == "gps" else photo.taken.hour
