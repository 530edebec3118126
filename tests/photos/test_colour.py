import pytest
from PIL import Image, ImageCms

from photos.colour import in_srgb


def flat(mode, colour):
    return Image.new(mode, (16, 16), colour)


@pytest.mark.parametrize(
    ("image", "format", "options", "colour"),
    [
        (flat("RGBA", (0, 0, 0, 0)), "PNG", {}, (255, 255, 255)),
        (flat("RGBA", (255, 0, 0, 128)), "WEBP", {"lossless": True}, (255, 127, 127)),
        (flat("LA", (0, 128)), "PNG", {}, (127, 127, 127)),
        (flat("P", 0), "GIF", {"transparency": 0}, (255, 255, 255)),
        (flat("RGB", (1, 2, 3)), "PNG", {"transparency": (1, 2, 3)}, (255, 255, 255)),
        (flat("1", 1), "TIFF", {}, (255, 255, 255)),
        (flat("I;16", 32768), "PNG", {}, (128, 128, 128)),
        (flat("I;16B", 16448), "TIFF", {}, (64, 64, 64)),
        (flat("I;16", 2048), "TIFF", {}, (128, 128, 128)),
        (flat("F", 0.5), "TIFF", {}, (128, 128, 128)),
        (flat("CMYK", (0, 255, 255, 0)), "JPEG", {}, (255, 0, 0)),
        (flat("RGB", (200, 100, 50)).convert("LAB"), "TIFF", {}, (200, 100, 50)),
        (flat("RGB", (200, 100, 50)), "JPEG", {"icc_profile": b"damaged"}, (200, 100, 50)),
    ],
)
def test_every_mode_becomes_srgb_on_white(read_one, picture, image, format, options, colour):
    _, preview = read_one(picture(image, format, **options))
    assert preview.getpixel((8, 8)) == pytest.approx(colour, abs=3)


def test_a_profile_is_applied(read_one, picture):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    _, preview = read_one(picture(flat("RGB", (255, 0, 0)), "PNG", icc_profile=red_for_blue))
    assert preview.getpixel((8, 8)) == pytest.approx((0, 0, 255), abs=3)


@pytest.mark.parametrize(
    ("cicp", "stored", "shown"),
    [
        ((12, 13), (234, 51, 35), (255, 0, 0)),  # sRGB red, as Display P3 writes it.
        ((9, 16), (97, 97, 97), (101, 101, 101)),  # The grey card of ITU-R BT.2408: 26 nits, 38% in both curves.
        ((9, 18), (97, 97, 97), (101, 101, 101)),
        ((9, 16), (255, 255, 255), (255, 255, 255)),
        ((1, 13), (10, 20, 30), (10, 20, 30)),
    ],
)
def test_colour_codes_are_applied(cicp, stored, shown):
    assert in_srgb(flat("RGB", stored), None, cicp).getpixel((0, 0)) == pytest.approx(shown, abs=3)


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
def test_hdr_files_are_tone_mapped(read_one, picture, format):
    content = picture(flat("RGB", (148, 148, 148)), format)
    start = content.index(b"colrnclx") + 8
    _, preview = read_one(content[:start] + b"\0\x09\0\x10" + content[start + 4 :])
    assert min(preview.getpixel((8, 8))) > 220  # 148 is paper white in PQ.
