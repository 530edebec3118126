from io import BytesIO

import pytest
from PIL import Image

from photos.decode import prepare_decoders
from photos.intake import read_uploads
from story.photo import Upload


@pytest.fixture
def picture():
    """The bytes of an image file; plain pictures of different shades are different photos."""
    prepare_decoders()

    def encode(image=0, format="JPEG", **options):
        if isinstance(image, int):
            image = Image.new("RGB", (48 + image, 32), (image % 256, 90, 160))
        file = BytesIO()
        image.save(file, format, **options)
        return file.getvalue()

    return encode


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return write


@pytest.fixture
def read():
    """Reads paths with and without `keep`, which must agree. Gives the intake and the previews by name."""

    def read(*paths):
        uploads = [Upload(path, path.name) for path in paths]
        previews = {}
        intake = read_uploads(uploads, lambda photo, _, jpeg: previews.update({photo.name: Image.open(BytesIO(jpeg))}))
        assert read_uploads(uploads) == intake
        return intake, previews

    return read


@pytest.fixture
def read_one(read, write):
    def read_one(content):
        intake, previews = read(write("upload", content))
        assert intake.rejected == ()
        return intake.photos[0], previews["upload"]

    return read_one
