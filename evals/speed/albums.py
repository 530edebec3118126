"""Albums of distinct photos, small or as a camera saves them."""

import shutil
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from story.errors import TalewrightError

USUAL = "tuscany-walk"
"""The album of the published figures. Where it is among the folders, it comes first."""
SIZES = ("small", "12mp")
_SMALL = 640
_CAMERA = (4032, 3024)
_GRAIN = 4
_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp"}


def chosen(folders: Sequence[Path], count: int) -> list[Path]:
    """From a folder of just that many, or else the first that has enough, or else from all in their order."""
    albums: dict[Path, dict[bytes, Path]] = {}
    for folder in folders:
        if not (paths := sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in _SUFFIXES)):
            raise TalewrightError(f"There are no JPEG, PNG or WebP photos in {folder}.")
        for path in paths:
            albums.setdefault(path.parent, {}).setdefault(sha256(path.read_bytes()).digest(), path)
    ordered = [albums[folder] for folder in sorted(albums, key=lambda folder: folder.name != USUAL)]
    together = {digest: path for album in ordered for digest, path in album.items()}
    if len(together) < count:
        raise TalewrightError(
            f"An album of {count} needs as many distinct photos, and there are {len(together)}."
            " Give more folders, or other --photos."
        )
    enough = [album for album in (*ordered, together) if len(album) >= count]
    return list(min(enough, key=lambda album: len(album) != count).values())[:count]


def made(sources: Sequence[Path], size: str, folder: Path) -> tuple[Path, ...]:
    """JPEGs with the EXIF of their sources."""
    paths = tuple(folder / f"IMG_{number:04}.jpg" for number in range(1, len(sources) + 1))
    for seed, (source, path) in enumerate(zip(sources, paths, strict=True)):
        with Image.open(source) as stored:
            if size == "small" and stored.format == "JPEG" and max(stored.size) <= _SMALL:
                shutil.copyfile(source, path)
                continue
            image = ImageOps.exif_transpose(stored).convert("RGB")
        resized = ImageOps.contain(image, (_SMALL, _SMALL)) if size == "small" else as_from_a_camera(image, seed)
        resized.save(path, quality=92, exif=image.info.get("exif", b""))
    return paths


def as_from_a_camera(image: Image.Image, seed: int) -> Image.Image:
    """At 12 megapixels, with a sensor's grain, without which an enlargement would compress too well."""
    width, height = _CAMERA if image.width >= image.height else _CAMERA[::-1]
    pixels = np.asarray(ImageOps.fit(image, (width, height)))
    grain = np.random.default_rng(seed).standard_normal((height, width, 1), np.float32) * _GRAIN
    return Image.fromarray(np.clip(pixels + grain, 0, 255).astype(np.uint8))
