"""One file through its decoder: its upright size, its tags and its pixels."""

import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, PngImagePlugin
from PIL.ImageFile import ImageFile
from pillow_heif import register_heif_opener

from photos.kinds import HEAD_BYTES, RAW_CAUSE, Kind, recognise
from photos.preview import jpeg_of, preview_size
from photos.tags import Tags, numbers_of, read_tags
from story.errors import PhotoError
from story.limits import PHOTO_PIXELS

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_QUARTER_TURNS = tuple(_UPRIGHT[code] for code in (5, 6, 7, 8))
_SENSOR_DATA = (32803, 34892)
_TOO_MANY_PIXELS = f"larger than the limit of {PHOTO_PIXELS // 10**6} megapixels a photo"
_PNG_CHUNK_BYTES = 8 * 1000 * 1000
"""Unpacked. Photoshop's history of a picture can pass Pillow's own limit of 1 MB."""
_TOO_MUCH_METADATA = "its text or colour profile unpacks to more than the limit; save it again without metadata"
_HUGE_PIXELS = 50_000_000
_one_huge_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Decoded:
    width: int
    height: int
    tags: Tags
    preview: bytes | None


def prepare_decoders() -> None:
    """Pillow's settings are global. Its pixel limit becomes ours, and its remarks on odd metadata help no user."""
    register_heif_opener()
    Image.MAX_IMAGE_PIXELS = PHOTO_PIXELS
    PngImagePlugin.MAX_TEXT_CHUNK = _PNG_CHUNK_BYTES
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
    warnings.filterwarnings("error", category=Image.DecompressionBombWarning)


def decode(path: Path, kind: Kind, *, preview: bool) -> Decoded:
    """The first or primary picture. Its data is decoded even without a preview, as nothing else finds damage."""
    with _opened(path, kind) as (image, file):
        width, height = image.size
        size = preview_size(image.size)
        # A HEIC would answer a smaller draft with its thumbnail, and leave the picture itself untested.
        tags, turn = _load(image, kind, (1, 1) if kind == "JPEG" and not preview else size)
        jpeg = jpeg_of(_upright(image, file, size, turn, Image.Resampling.BICUBIC), 88) if preview else None
    return Decoded(height, width, tags, jpeg) if turn in _QUARTER_TURNS else Decoded(width, height, tags, jpeg)


def rendition(path: Path, longest: int) -> Image.Image:
    """Upright and in sRGB, with no side over `longest`."""
    prepare_decoders()
    with path.open("rb") as head:
        kind = recognise(head.read(HEAD_BYTES), "")
    with _opened(path, kind) as (image, file):
        size = preview_size(image.size, longest)
        _, turn = _load(image, kind, size)
        return _upright(image, file, size, turn, Image.Resampling.LANCZOS)


@contextmanager
def _opened(path: Path, kind: Kind) -> Iterator[tuple[ImageFile, BinaryIO]]:
    with path.open("rb") as file:
        if kind == "TIFF" and _is_raw(file):
            raise PhotoError(RAW_CAUSE)
        try:
            with (
                Image.open(file, formats=["HEIF" if kind == "HEIC" else kind.upper()]) as image,
                _one_huge_at_a_time if image.width * image.height > _HUGE_PIXELS else nullcontext(),
            ):
                if image.width * image.height > PHOTO_PIXELS:
                    raise Image.DecompressionBombError
                yield image, file
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise PhotoError(_TOO_MANY_PIXELS) from error
        except MemoryError as error:
            raise PhotoError("too large for the memory that is free") from error
        except Exception as error:  # Decoders meet bad data with exceptions of every class.
            if "MAX_TEXT_" in str(error):  # Pillow names the setting, and has no class of error for it.
                raise PhotoError(_TOO_MUCH_METADATA) from error
            raise PhotoError(f"the {kind} data is damaged or cut short (truncated)") from error


def _load(image: ImageFile, kind: Kind, draft: tuple[int, int]) -> tuple[Tags, Image.Transpose | None]:
    """Its tags, and the turn that makes it upright."""
    image.draft(None, draft)
    if kind == "PNG":  # Its metadata may follow the pixels, while a TIFF loses some on loading.
        image.load()
    tags = read_tags(image)
    image.load()
    # These two decoders have already turned the picture.
    orientation = 1 if kind in ("TIFF", "HEIC") else next(iter(numbers_of(tags, "exif:Orientation")), 1)
    return tags, next((turn for code, turn in _UPRIGHT.items() if code == orientation), None)


def _upright(
    image: ImageFile, file: BinaryIO, size: tuple[int, int], turn: Image.Transpose | None, kernel: Image.Resampling
) -> Image.Image:
    from photos.colour import in_eight_bits, in_srgb  # Listing photos should not wait for numpy.

    small = in_eight_bits(image).resize(size, kernel, reducing_gap=2)
    small = in_srgb(small, image.info.get("icc_profile"), _cicp(image, file))
    return small if turn is None else small.transpose(turn)


def _cicp(image: ImageFile, file: BinaryIO) -> tuple[int, int] | None:
    if nclx := image.info.get("nclx_profile"):
        return nclx["color_primaries"], nclx["transfer_characteristics"]
    if image.format == "AVIF":
        # Pillow does not pass this box on, and an HDR picture is grey and flat without it.
        file.seek(0)
        if box := re.search(rb"colrnclx(....)", file.read(1 << 16), re.DOTALL):
            return struct.unpack(">HH", box[1])
    return None


def _is_raw(file: BinaryIO) -> bool:
    """Pillow would show the thumbnail of a TIFF-based RAW file as if it were the photo, or call the file damaged."""
    tag = ExifTags.Base
    with suppress(Exception):  # An unreadable directory is the decoder's to report.
        first = Image.Exif()
        first.load_from_fp(file)
        return (
            tag.DNGVersion in first
            or first.get(tag.PhotometricInterpretation) in _SENSOR_DATA
            or (first.get(tag.NewSubfileType) == 1 and tag.SubIFDs in first)
        )
    return False
