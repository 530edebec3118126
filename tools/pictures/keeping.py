"""Making the conversation hold a picture that was painted, styled or found, for only as long as it is of use."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from photos.intake import read_uploads
from story.errors import ModelError
from story.photo import Photo, Upload
from tools.bench import Bench, to_its_end


def kept(bench: Bench, file: bytes, name: str) -> Photo:
    """Blocks."""
    with TemporaryDirectory(prefix="talewright-") as scratch:
        upload = Upload(Path(scratch) / "picture", name)
        upload.path.write_bytes(file)
        intake = read_uploads([upload], partial(bench.store.keep_photo, bench.conversation))
    if not intake.photos:
        raise ModelError(f"The painter gave a file that cannot be used ({intake.rejected[0].cause}).")
    return intake.photos[0]


@asynccontextmanager
async def trying_pictures(bench: Bench) -> AsyncIterator[set[str]]:
    """Of the pictures that are taken in meanwhile, only those stay that are shown or are added to this set."""
    held = bench.store.held_photos(bench.conversation)
    try:
        yield held
    finally:
        staying = held | {picture.id for picture in bench.shown}
        await to_its_end(partial(bench.store.keep_only_photos, bench.conversation, staying))
