import random
import struct
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

WITH_EXIF = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"]
FORMATS = [*WITH_EXIF, "GIF", "BMP"]


def noise():
    return Image.frombytes("RGB", (96, 64), random.Random(0).randbytes(96 * 64 * 3))


def exif_with(**tags):
    exif = Image.Exif()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return exif


@pytest.mark.parametrize("format", WITH_EXIF)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_previews_are_upright(read_one, picture, format, orientation):
    stored = Image.new("RGB", (96, 64))
    stored.paste("white", (0, 0, 48, 32))
    exif = exif_with(Orientation=orientation).tobytes()
    photo, preview = read_one(picture(stored.copy(), format, exif=exif))
    stored.info["exif"] = exif
    upright = ImageOps.exif_transpose(stored)
    assert (photo.width, photo.height) == preview.size == upright.size
    quarters = [[value > 128 for value in image.convert("L").resize((2, 2)).tobytes()] for image in (preview, upright)]
    assert quarters[0] == quarters[1]


@pytest.mark.parametrize("format", WITH_EXIF)
def test_metadata_is_read_and_stays_out_of_the_preview(read_one, picture, format):
    exif = exif_with(Make="Acme", Model="Box 1")
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2021:05:06 07:08:09"}
    exif[ExifTags.IFD.GPSInfo] = {1: "S", 2: (33.0, 51.0, 25.0), 3: "E", 4: (151.0, 12.0, 55.0)}
    photo, preview = read_one(picture(0, format, exif=exif.tobytes(), comment=b"private"))
    assert (str(photo.taken), photo.place, photo.camera) == ("2021-05-06 07:08:09", "Sydney", "Acme Box 1")
    assert (preview.format, preview.mode, [marker for marker, _ in preview.applist]) == ("JPEG", "RGB", ["APP0"])


@pytest.mark.parametrize(("size", "small"), [((3300, 2200), (1600, 1067)), ((2, 9000), (1, 1600)), ((5, 4), (5, 4))])
def test_previews_only_shrink(read_one, picture, size, small):
    photo, preview = read_one(picture(Image.new("RGB", size)))
    assert ((photo.width, photo.height), preview.size) == (size, small)


@pytest.mark.parametrize("format", ["GIF", "MPO", "TIFF", "WEBP"])
def test_the_first_of_several_frames_is_the_photo(read_one, picture, format):
    white, black = (Image.new("RGB", (16, 16), colour) for colour in ("white", "black"))
    _, preview = read_one(picture(white, format, save_all=True, append_images=[black]))
    assert min(preview.getpixel((8, 8))) > 245


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("part", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_reported(read, write, picture, format, part):
    content = picture(noise(), format)
    intake, _ = read(write("cut", content[: int(len(content) * part)]), write("whole", content))
    assert [photo.name for photo in intake.photos] == ["whole"]
    assert "cut short" in intake.rejected[0].cause


@pytest.mark.parametrize("side", [16_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(read, write, picture, side):
    content = picture(0, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    intake, _ = read(write("a.png", content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]))
    assert "250 megapixels" in intake.rejected[0].cause


@pytest.mark.parametrize("tags", [{50706: b"\1\4\0\0"}, {254: 1, 330: 8}])
def test_raw_inside_a_tiff_is_not_taken_for_its_thumbnail(read, write, picture, tags):
    intake, _ = read(write("a.tif", picture(0, "TIFF", tiffinfo=tags)))
    assert "RAW" in intake.rejected[0].cause


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_damaged_metadata_does_not_cost_the_photo(read_one, picture, format):
    photo, _ = read_one(picture(0, format, exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xffjunk", xmp=b"<broken"))
    assert (photo.width, photo.taken) == (48, None)


@settings(derandomize=True, deadline=None, max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    format=st.sampled_from(["JPEG", "PNG", "WEBP"]), damage=st.dictionaries(st.integers(12, 150), st.integers(0, 255))
)
def test_a_damaged_file_is_either_read_or_named(read, write, picture, format, damage):
    content = bytearray(picture(noise(), format, exif=exif_with(Orientation=6, Make="Acme" * 30)))
    for index, byte in damage.items():
        content[index] = byte
    intake, _ = read(write("a", content))
    assert len(intake.photos) + len(intake.rejected) == 1
