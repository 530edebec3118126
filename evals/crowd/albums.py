"""Photos that are each person's own, and as costly to read as real ones."""

from datetime import datetime, timedelta
from functools import cache
from math import sqrt
from pathlib import Path
from random import Random

from PIL import ExifTags, Image, ImageChops

_GRAIN = 6
"""Gives a file about a third of a megabyte a megapixel, as a phone does."""


def album(folder: Path, person: str, count: int, megapixels: float) -> list[Path]:
    """Patterns with the grain of a camera, ten minutes apart, from one place between Madrid and Berlin."""
    random, height = Random(person), round(sqrt(megapixels * 1e6 * 3 / 4))
    size, paths = (height * 4 // 3, height), [folder / f"{person}-{number}.jpg" for number in range(count)]
    place = {1: "N", 2: (random.randint(41, 52), 30, 0), 3: "E", 4: (random.randint(0, 13), 30, 0)}
    for number, path in enumerate(paths):
        taken = datetime.fromisoformat("2024-05-05 08:00") + timedelta(minutes=10 * number)
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(place)
        pattern = Image.frombytes("RGB", (64, 48), random.randbytes(64 * 48 * 3)).resize(size, Image.Resampling.NEAREST)
        ImageChops.add(pattern, _grain(size), offset=-128).save(path, exif=exif, quality=88)
    return paths


@cache
def _grain(size: tuple[int, int]) -> Image.Image:
    return Image.effect_noise(size, _GRAIN).convert("RGB")
