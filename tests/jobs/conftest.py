from random import Random

import pytest
from PIL import Image

from tests.cli.conftest import talewright  # noqa: F401


@pytest.fixture
def albums(tmp_path):
    (folder := tmp_path / "albums").mkdir()
    return folder


@pytest.fixture
def add(albums):
    """Puts a new photo, unlike any other, at each of these paths in the folder of albums."""
    random = Random(0)

    def add(*names):
        for name in names:
            (albums / name).parent.mkdir(parents=True, exist_ok=True)
            Image.frombytes("RGB", (8, 6), random.randbytes(144)).resize((320, 240)).save(albums / name, "JPEG")

    return add
