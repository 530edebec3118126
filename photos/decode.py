"""One file through its decoder: its upright size, its tags and its preview."""

import re
import struct
import threading
import warnings
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image
from PIL.ImageFile import ImageFile
from pillow_heif import register_heif_opener

from photos.kinds import RAW_CAUSE, Kind
from photos.preview import preview_size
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
_SENSOR_DATA = (32803, 34892)
_TOO_MANY_PIXELS = f"larger than the limit of {PHOTO_PIXELS // 10**6} megapixels a photo"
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
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
    warnings.filterwarnings("error", category=Image.DecompressionBombWarning)


def decode(path: Path, kind: Kind, *, preview: bool) -> Decoded:
    """The first or primary picture. Its data is decoded even without a preview, as nothing else finds damage."""
    with path.open("rb") as file:
        if kind == "TIFF" and _is_raw(file):
            raise PhotoError(RAW_CAUSE)
        try:
            with (
                Image.open(file, formats=["HEIF" if kind == "HEIC" else kind.upper()]) as image,
                _one_huge_at_a_time if image.width * image.height > _HUGE_PIXELS else nullcontext(),
            ):
                return _read(image, file, kind, preview)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise PhotoError(_TOO_MANY_PIXELS) from error
        except MemoryError as error:
            raise PhotoError("too large for the memory that is free") from error
        except Exception as error:  # Decoders meet bad data with exceptions of every class.
            raise PhotoError(f"the {kind} data is damaged or cut short (truncated)") from error


def _read(image: ImageFile, file: BinaryIO, kind: Kind, preview: bool) -> Decoded:
    width, height = image.size
    if width * height > PHOTO_PIXELS:
        raise Image.DecompressionBombError
    # A HEIC would answer a smaller draft with its thumbnail, and leave the picture itself untested.
    image.draft(None, (1, 1) if kind == "JPEG" and not preview else preview_size(image.size))
    if kind == "PNG":  # Its metadata may follow the pixels, while a TIFF loses some on loading.
        image.load()
    tags = read_tags(image)
    image.load()
    # These two decoders have already turned the picture.
    orientation = 1 if kind in ("TIFF", "HEIC") else next(iter(numbers_of(tags, "exif:Orientation")), 1)
    turn = next((turn for code, turn in _UPRIGHT.items() if code == orientation), None)
    jpeg = _preview(image, (width, height), turn, _cicp(image, file)) if preview else None
    if orientation in (5, 6, 7, 8):
        width, height = height, width
    return Decoded(width, height, tags, jpeg)


def _preview(
    image: ImageFile, size: tuple[int, int], turn: Image.Transpose | None, cicp: tuple[int, int] | None
) -> bytes:
    from photos.colour import in_eight_bits, in_srgb  # Listing photos should not wait for numpy.

    small = in_eight_bits(image).resize(preview_size(size), Image.Resampling.BICUBIC, reducing_gap=2)
    small = in_srgb(small, image.info.get("icc_profile"), cicp)
    if turn is not None:
        small = small.transpose(turn)
    small.info = {}  # Pillow would carry a comment over.
    jpeg = BytesIO()
    small.save(jpeg, "JPEG", quality=88)
    return jpeg.getvalue()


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
