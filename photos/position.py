"""Where a photo was taken, in degrees."""

import re

from photos.tags import Tags, numbers_of, text_of

_XMP_DEGREES = re.compile(r"(-?\d+(?:\.\d+)?(?:,\d+(?:\.\d+)?){0,2})\s*([NSEW]?)", re.ASCII)


def position_of(tags: Tags) -> tuple[float, float] | None:
    """Latitude and longitude. A receiver without a fix writes 0, 0, blanks or the status "void"."""
    if text_of(tags, "exif:GPSStatus") == "V":
        return None
    for read in (_from_exif, _from_xmp):
        latitude, longitude = read(tags, "GPSLatitude"), read(tags, "GPSLongitude")
        if latitude is None or longitude is None:
            continue
        # NaN fails these comparisons too.
        if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude):
            return round(latitude, 6), round(longitude, 6)
    return None


def _from_exif(tags: Tags, name: str) -> float | None:
    return _degrees(numbers_of(tags, f"exif:{name}"), text_of(tags, f"exif:{name}Ref"))


def _from_xmp(tags: Tags, name: str) -> float | None:
    found = _XMP_DEGREES.fullmatch(text_of(tags, f"xmp:{name}"))
    return _degrees([float(part) for part in found[1].split(",")], found[2]) if found else None


def _degrees(parts: list[float], side: str) -> float | None:
    if not parts:
        return None
    degrees = sum(abs(part) / divisor for part, divisor in zip(parts, (1, 60, 3600), strict=False))
    return -degrees if parts[0] < 0 or side.upper().startswith(("S", "W")) else degrees
