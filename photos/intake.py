"""Uploads in, photos out. A file that cannot be used is named with its cause while the rest go on."""

import errno
import hashlib
import os
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from photos.decode import Decoded, decode, prepare_decoders
from photos.position import position_of
from photos.sources import Source, cause_of, list_sources
from photos.tags import camera_of, is_favourite
from photos.taken import time_taken
from photos.towns import town_at
from story import limits
from story.errors import LimitError, PhotoError, StoreError
from story.photo import UNPACKED, Photo, Rejected, Upload

Keep = Callable[[Photo, Path, bytes], None]
"""Takes a photo, the path of its original (valid during the call only) and its preview JPEG."""

_THREADS = 2
_decoders = threading.Semaphore(max(_THREADS, os.cpu_count() or 0))
"""Of all messages together. More would only take memory, and the processor from everybody's other turns."""


@dataclass(frozen=True)
class Intake:
    photos: tuple[Photo, ...]
    rejected: tuple[Rejected, ...]


@dataclass(frozen=True)
class _Read:
    name: str
    id: str
    path: Path
    decoded: Decoded


def read_uploads(uploads: Sequence[Upload], keep: Keep | None = None, held: Collection[str] = ()) -> Intake:
    """The photos in the order given. `keep` is called once for each, in that order and on the calling thread.

    `held` are the ids of the photos that the conversation has without these.
    """
    prepare_decoders()
    photos: dict[str, Photo] = {}
    rejected: list[Rejected] = []
    with ExitStack() as stack:
        entries = _listed(uploads, stack, limited=keep is not None)
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix=UNPACKED)))
        if keep is not None:
            _check_room(entries, held, scratch / "counted")
        pool = stack.enter_context(ThreadPoolExecutor(_THREADS))
        for read in _read_ahead(entries, pool, scratch, preview=keep is not None):
            if isinstance(read, Rejected):
                rejected.append(read)
            elif read.id in photos:
                rejected.append(Rejected(name=read.name, cause=f"the same photo as {photos[read.id].name}"))
            else:
                photos[read.id] = _described(read)
                if keep is not None and read.decoded.preview:
                    keep(photos[read.id], read.path, read.decoded.preview)
    return Intake(tuple(photos.values()), tuple(rejected))


def _listed(uploads: Sequence[Upload], archives: ExitStack, *, limited: bool) -> list[Source | Rejected]:
    entries: list[Source | Rejected] = []
    count = 0
    for upload in uploads:
        for entry in list_sources(upload, archives):
            entries.append(entry)
            count += isinstance(entry, Source)
            if limited and count > limits.PHOTOS_A_MESSAGE:
                raise LimitError(
                    f"That is more than the limit of {limits.PHOTOS_A_MESSAGE} photos a message. Send fewer."
                )
    return entries


def _check_room(entries: Sequence[Source | Rejected], held: Collection[str], spare: Path) -> None:
    """Decodes nothing. A photo that is sent again takes no room."""
    sources, ids = [entry for entry in entries if isinstance(entry, Source)], set(held)
    if len(ids) + len(sources) <= limits.PHOTOS_A_CONVERSATION:
        return
    for source in sources:
        with suppress(PhotoError, OSError):  # Reading it will name the cause.
            ids.add(id_of(source.on_disk(spare)))
    if len(ids) > limits.PHOTOS_A_CONVERSATION:
        raise LimitError(f"That makes {len(ids):,} photos, and a conversation holds {limits.PHOTOS_A_CONVERSATION:,}.")


def id_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_ahead(
    entries: Sequence[Source | Rejected], pool: ThreadPoolExecutor, scratch: Path, *, preview: bool
) -> Iterator[_Read | Rejected]:
    """In order, and only a few files ahead, so that memory and disk use stay flat."""
    window = 2 * _THREADS
    pending: deque[Future[_Read | Rejected]] = deque()
    for index, entry in enumerate(entries):
        pending.append(pool.submit(_read, entry, scratch / str(index % window), preview))
        if len(pending) == window:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _read(entry: Source | Rejected, spare: Path, preview: bool) -> _Read | Rejected:
    if isinstance(entry, Rejected):
        return entry
    try:
        path = entry.on_disk(spare)
        with _decoders:
            decoded = decode(path, entry.kind, preview=preview)
        return _Read(entry.name, id_of(path), path, decoded)
    except (PhotoError, OSError) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            # The photo is sound, and a story without it is not what was asked for.
            raise StoreError(f"Cannot unpack {entry.name} for lack of disk space: {error.strerror}.") from error
        return Rejected(name=entry.name, cause=cause_of(error))


def _described(read: _Read) -> Photo:
    tags = read.decoded.tags
    taken = time_taken(tags, read.name)
    photo = Photo(
        id=read.id,
        name=read.name,
        width=read.decoded.width,
        height=read.decoded.height,
        taken=taken.when,
        taken_from=taken.source,
        day_only=taken.day_only,
        utc_offset_minutes=taken.utc_offset_minutes,
        camera=camera_of(tags),
        starred=is_favourite(tags),
    )
    if position := position_of(tags):
        photo = photo.but(latitude=position[0], longitude=position[1])
        if town := town_at(*position):
            photo = photo.but(place=town.name, place_km=town.km, country=town.country)
    return photo
