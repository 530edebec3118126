import pytest
from PIL import Image

from photos.preview import open_preview


@pytest.mark.parametrize(
    ("rotation", "size", "white"),
    [(0, (64, 32), (4, 4)), (90, (32, 64), (28, 4)), (180, (64, 32), (60, 28)), (270, (32, 64), (4, 60))],
)
def test_turns_clockwise(write, picture, rotation, size, white):
    image = Image.new("RGB", (64, 32))
    image.paste("white", (0, 0, 16, 16))
    turned = open_preview(write("a", picture(image)), rotation)
    assert turned.size == size
    assert min(turned.getpixel(white)) > 240
