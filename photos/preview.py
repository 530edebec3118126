"""The stored preview of a photo: what browsers and models are shown."""

from io import BytesIO
from pathlib import Path

from PIL import Image

PREVIEW_EDGE = 1600
JPEG_EDGE = 65_500
"""The format's limit."""


def preview_size(size: tuple[int, int], longest: int = PREVIEW_EDGE) -> tuple[int, int]:
    scale = min(1, longest / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def jpeg_of(image: Image.Image, quality: int) -> bytes:
    """With no metadata."""
    image.info = {}  # Pillow would carry a comment over.
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=quality)
    return jpeg.getvalue()


def open_preview(path: Path, rotation: int = 0, enough: int | None = None) -> Image.Image:
    """In RGB, turned clockwise by `rotation` degrees. The file is closed again.

    `enough` is a length for the longest side. It lets the picture come smaller, which takes half the time.
    """
    with Image.open(path, formats=["JPEG"]) as image:
        if enough:
            image.draft(None, preview_size(image.size, enough))
        upright = image.convert("RGB")
    return upright.rotate(-rotation, expand=True) if rotation else upright


def is_blank(image: Image.Image) -> bool:
    """A few pixels, or black or white all over. A vision model would make something up."""
    shades = [shade for shade, count in enumerate(image.convert("L").histogram()) if count]
    return min(image.size) < 4 or shades[-1] < 8 or shades[0] > 250
