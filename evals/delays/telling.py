"""One story through `run_turn`, with nothing known beforehand: no connection, no caption, no check."""

from contextlib import aclosing, closing
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import ExifTags, Image

from agent.runner import run_turn
from backends.models import Models
from evals.delays.server import MODEL
from store.store import Store
from story.base import new_id
from story.errors import TalewrightError
from story.events import Finished
from story.photo import Upload
from story.settings import ModelChoice, Settings
from story.turn import Message

BRIEF = "A Sunday walk with my sister Ana. Keep it warm."


def album(folder: Path, count: int) -> tuple[Upload, ...]:
    """Distinct patterns of 640 by 480 pixels, ten minutes apart."""
    paths = [folder / f"{number}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        taken = datetime.fromisoformat("2024-05-05 08:00") + timedelta(minutes=10 * number)
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        Image.frombytes("RGB", (16, 12), Random(number).randbytes(576)).resize((640, 480)).save(path, exif=exif)
    return tuple(Upload(path, path.name) for path in paths)


async def tell(url: str, photos: tuple[Upload, ...], at_once: int | None = None) -> Finished:
    choice = ModelChoice(model=MODEL, url=url, at_once=at_once)
    with TemporaryDirectory(prefix="talewright-") as home, closing(Store(Path(home))) as store:
        models = Models(Settings(vision=choice, writer=choice), store.home)
        async with aclosing(run_turn(store, models, new_id(), Message(BRIEF, photos, seed=1))) as events:
            [finished] = [event async for event in events if isinstance(event, Finished)]
    if finished.turn.status != "done" or finished.story.untold() or not finished.story.title:
        raise TalewrightError(f"The story was not finished: {finished.turn.reply}")
    return finished
