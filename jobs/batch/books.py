"""The folder that the books go to, with a record of what each was made of."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout
from pathvalidate import sanitize_filename

from jobs.batch.albums import RECORDS, Album, digest
from photos.intake import id_of
from store.atomic import replacing
from story.base import Frozen
from story.errors import BusyError, TalewrightError

_LONGEST_BYTES = 200


class Origin(Frozen):
    """What a book is made of, as hashes."""

    wishes: str
    stamp: str
    photos: str


class _Record(Frozen):
    """Saved before its book, so that after a kill between the two either book is still known to be ours."""

    name: str
    place: str
    """The hashes of the album's name and of its path."""
    origin: Origin
    file: str
    book: str
    replaced: str = ""
    """The hashes of the book, and of the one that had its name before."""


@contextmanager
def open_books(folder: Path, ending: str) -> Iterator["Books"]:
    lock = FileLock(folder / RECORDS / "lock", thread_local=False)
    try:
        (folder / RECORDS).mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise BusyError(f"Another batch is writing to {folder}. Wait for it, or give another --out.") from None
    except OSError as error:
        raise TalewrightError(f"Cannot write to {folder}: {error.strerror}.") from error
    try:
        yield Books(folder, ending)
    finally:
        lock.release()


class Books:
    def __init__(self, folder: Path, ending: str) -> None:
        self._folder, self._ending = folder, ending
        self._records: dict[str, _Record] = {}
        for path in sorted((folder / RECORDS).glob("*.json")):
            with suppress(ValueError):  # Without its record, a book is somebody else's file.
                record = _Record.model_validate_json(path.read_bytes())
                if path == self._record_path(record.file) and Path(record.file).name == record.file:
                    self._records[record.file] = record
        self._by_place = {one.place: one for one in self._records.values() if one.file.endswith(ending)}
        self._claims = {_folded(one.file): one.place for one in self._records.values()}

    def files(self) -> set[Path]:
        return {self._folder.resolve() / name for name in self._records}

    def finished(self, album: Album, wishes: str, stamp: str, photos: Callable[[], str]) -> tuple[Path, bool] | None:
        """The album's book if that is up to date, and whether it was edited. `photos` is asked only in doubt."""
        photos = cache(photos)
        record = self._by_place.get(_place(album)) or self._adopt(album, photos)
        if not record or record.origin.wishes != wishes or not (path := self._folder / record.file).is_file():
            return None
        if (found := id_of(path)) != record.book and found == record.replaced:
            return None
        if record.origin.stamp != stamp:
            if record.origin.photos != photos():
                return None
            self._save(record.but(origin=record.origin.but(stamp=stamp)))
        return path, found != record.book

    def _adopt(self, album: Album, photos: Callable[[], str]) -> _Record | None:
        """The record of this very album, from before its folder was moved."""
        for record in self._by_place.values():
            if record.name == digest(album.path.name) and record.origin.photos == photos():
                del self._by_place[record.place]
                return self._save(record.but(place=_place(album)))
        return None

    def claim(self, album: Album) -> Path:
        """Where its book is to go: over its earlier one if that is as we wrote it, or else under a free name."""
        place = _place(album)
        if record := self._by_place.get(place):
            path = self._folder / record.file
            ours = path.is_file() and not path.is_symlink() and id_of(path) in (record.book, record.replaced)
            if ours or not os.path.lexists(path):
                return path
        short = album.name.encode()[:_LONGEST_BYTES].decode(errors="ignore")
        stem = sanitize_filename(short, "-").lstrip(". ") or "Album"
        names = (f"{stem}{number}{self._ending}" for number in chain([""], (f"-{number}" for number in count(2))))
        free = (name for name in names if not os.path.lexists(self._folder / name))
        return self._folder / next(name for name in free if self._claims.setdefault(_folded(name), place) == place)

    def write(self, album: Album, origin: Origin, book: bytes) -> Path:
        path, earlier = self.claim(album), self._by_place.get(_place(album))
        record = _Record(
            name=digest(album.path.name),
            place=_place(album),
            origin=origin,
            file=path.name,
            book=sha256(book).hexdigest(),
            replaced=id_of(path) if path.exists() else "",
        )
        if earlier and earlier.file != path.name:
            self._record_path(earlier.file).unlink(missing_ok=True)
        self._save(record)
        with replacing(path) as file:
            file.write(book)
        self._mark(album).unlink(missing_ok=True)
        return path

    def note_try(self, album: Album) -> None:
        self._mark(album).touch()

    def tried_in_vain(self, album: Album) -> bool:
        return self._mark(album).exists()

    def _mark(self, album: Album) -> Path:
        return self._folder / RECORDS / f"{_place(album)[:32]}.tried"

    def _save(self, record: _Record) -> _Record:
        with replacing(self._record_path(record.file)) as file:
            file.write(record.model_dump_json().encode())
        self._records[record.file] = self._by_place[record.place] = record
        self._claims[_folded(record.file)] = record.place
        return record

    def _record_path(self, file: str) -> Path:
        return self._folder / RECORDS / f"{digest(file)[:32]}.json"


def _place(album: Album) -> str:
    return digest(str(album.path))


def _folded(name: str) -> str:
    """Names that are the same to Windows or macOS."""
    return unicodedata.normalize("NFD", name.casefold())
