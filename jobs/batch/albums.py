"""The albums of a folder, and what each holds."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from agent.telling import no_photo
from photos.sources import Source, is_hidden, list_sources, name_of, natural
from story.errors import LimitError, PhotoError, TalewrightError
from story.limits import PHOTOS_A_MESSAGE
from story.photo import Rejected, Upload

RECORDS = ".talewright-batch"
"""The folder among the books that tells what each was made of."""
_MOST_NAMED = 5


@dataclass(frozen=True)
class Album:
    name: str
    path: Path
    """A folder or a ZIP."""
    loose: tuple[Path, ...] = ()
    """If given, these files of the folder are all that belongs to the album."""

    @contextmanager
    def opened(self) -> Iterator["Contents"]:
        with ExitStack() as archives:
            uploads = [Upload(path, path.name) for path in self.loose or (self.path,)]
            entries = [entry for upload in uploads for entry in list_sources(upload, archives)]
            photos = tuple(entry for entry in entries if isinstance(entry, Source))
            rejected = tuple(entry for entry in entries if isinstance(entry, Rejected))
            if not photos:
                raise no_photo(rejected[:_MOST_NAMED])
            if len(photos) > PHOTOS_A_MESSAGE:
                raise LimitError(f"It has {len(photos):,} photos, and the limit is {PHOTOS_A_MESSAGE}. Split it.")
            yield Contents(photos, rejected)


@dataclass(frozen=True)
class Contents:
    photos: tuple[Source, ...]
    rejected: tuple[Rejected, ...]

    def stamp(self) -> str:
        """Quick to make. It changes whenever a photo does, but also when one is only copied."""
        marks = []
        for photo in self.photos:
            status = Path(
                photo.location if isinstance(photo.location, Path) else str(photo.location[0].filename)
            ).stat()
            marks.append((photo.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return digest(marks)

    def fingerprint(self) -> str:
        """Reads every photo. Names count too, since they can give the order and the date."""
        return digest([(photo.name, sha256(bytes_of(photo)).hexdigest()) for photo in self.photos])


def bytes_of(photo: Source) -> bytes:
    """Empty for a damaged member of a ZIP, which is then left out by name as any unreadable photo is."""
    try:
        return photo.read()
    except PhotoError:
        return b""


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def check_places(folder: Path, out: Path) -> None:
    """Refuses, before anything is made, a place for the books that the next run would read as photos."""
    if not folder.is_dir():
        raise TalewrightError(f"{folder} is not a folder. Give the folder that holds the albums.")
    real = out.resolve()
    for album in filter(Path.is_dir, _visible(folder)):
        if album.resolve() in real.parents or (album.resolve() == real and _has_photos(album)):
            raise TalewrightError(f"The books cannot go inside the album {album}. Give --out a folder beside it.")


def find_albums(folder: Path, books: Collection[Path]) -> list[Album]:
    """Each folder and each ZIP, then the photos that lie loose. `books` are ours, though some are ZIPs."""
    folder = folder.resolve()
    albums, files = [], []
    for path in _visible(folder):
        if path.is_dir():
            if not os.path.isdir(path / RECORDS) or _has_photos(path):  # noqa: PTH112 - it may be closed to us
                albums.append(Album(_named(path.name), path))
        elif path in books:
            continue
        elif path.suffix.lower() == ".zip":
            albums.append(Album(_named(path.stem), path))
        elif _has_photos(path):
            files.append(path)
    return [*albums, Album(_named(folder.name), folder, tuple(files))] if files else albums


def _visible(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not is_hidden(path.name)), key=lambda path: natural(path.name))


def _has_photos(path: Path) -> bool:
    """Pictures in a ZIP do not count: it may be a book."""
    with ExitStack() as archives:
        entries = list_sources(Upload(path, path.name), archives)
        return any(isinstance(entry, Source) and isinstance(entry.location, Path) for entry in entries)


def _named(name: str) -> str:
    return name_of(Upload(Path("Album"), name.replace("\\", "-")))
