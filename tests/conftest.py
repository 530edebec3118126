import os
import signal
from contextlib import closing
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from store.store import Store
from tests import services
from tests.fake import FakeModel, FakeModels
from tests.mock_endpoint import MockEndpoint
from tests.told import tell_known

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the sample photos in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the data or the model settings of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("TALEWRIGHT_") and not name.startswith("TALEWRIGHT_TEST_"):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("data") / "home"
    monkeypatch.setenv("TALEWRIGHT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def ctrl_c():
    """A shell makes its background jobs ignore the signal, and they pass that on."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def store(home):
    with closing(Store(home)) as opened:
        yield opened


@pytest.fixture
def server():
    with MockEndpoint() as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def postgres():
    with services.running(services.Postgres) as service:
        yield service


@pytest.fixture
def postgres_url(postgres):
    with postgres.database() as url:
        yield url


@pytest.fixture(scope="session")
def s3():
    with services.running(services.S3) as service:
        yield service


@pytest.fixture
def bucket_env(s3):
    return s3.variables()


@pytest.fixture
def fake():
    return FakeModel()


@pytest.fixture
def models(fake):
    return FakeModels(fake)


@pytest.fixture
def album(tmp_path):
    """Three photos of one day, whose names are in the order of their times."""
    folder = tmp_path / "album"
    folder.mkdir()
    for name, colour, clock in [("a", "tomato", "09:00"), ("b", "teal", "13:00"), ("c", "gold", "18:30")]:
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2024:05:04 {clock}:00"
        Image.new("RGB", (320, 240), colour).save(folder / f"{name}.jpg", exif=exif)
    return folder


@pytest.fixture
def talk(store, models):
    from tests.talk import Talk  # Imported late: LangGraph is slow to import, and most tests do without it.

    return Talk(store, models)


@pytest.fixture
async def told(talk, album, fake):
    return await tell_known(talk, album, fake)
