"""Filling the library. Each step saves as it goes, and takes up what an earlier run left."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from backends.base import Picture, Request
from photos.intake import id_of, read_uploads
from photos.preview import is_blank
from photos.sources import Source, cause_of, list_sources
from store.library import Library, LibraryPicture
from story.errors import PhotoError
from story.events import Progress
from story.fiction import Kind
from story.photo import Photo, Rejected, Upload
from story.text import capitalised, is_whole
from tools.asking import ask
from tools.bench import Bench, side_by_side
from tools.pictures.indexing import embed_library

_BATCH = 10
_KINDS: tuple[Kind, ...] = get_args(Kind)
_LEAD_IN = re.compile(
    r"^(?:an?|the|this) (?:[\w-]+ ){0,3}(?:painting|drawing|illustration|cartoon|sketch|picture|image|photo(?:graph)?)"
    r" (?:of|shows|depicts) ",
    re.IGNORECASE,
)


@dataclass
class Added:
    new: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    """The ids of those that the library had."""
    rejected: list[Rejected] = field(default_factory=list)


async def add_pictures(bench: Bench, uploads: Sequence[Upload], credit: str = "") -> Added:
    library, added = bench.store.library, Added()
    known = {one.photo.id for one in library.pictures()}
    with ExitStack() as archives:
        entries = [entry for upload in uploads for entry in list_sources(upload, archives)]
        added.rejected += [entry for entry in entries if isinstance(entry, Rejected)]
        sources = [entry for entry in entries if isinstance(entry, Source)]
        for start in range(0, len(sources), _BATCH):
            bench.emit(Progress("Reading the pictures", start, len(sources)))
            await asyncio.to_thread(_take_in, library, sources[start : start + _BATCH], credit, known, added)
    waiting = [one for one in library.pictures() if one.caption is None]
    for start in range(0, len(waiting), _BATCH):
        await bench.roles()  # Its own progress comes first.
        bench.emit(Progress("Describing the pictures", start, len(waiting)))
        library.describe(await _described(bench, waiting[start : start + _BATCH]))
        await embed_library(bench)
    return added


def _take_in(library: Library, sources: Sequence[Source], credit: str, known: set[str], added: Added) -> None:
    def keep(photo: Photo, original: Path, preview: bytes) -> None:
        (added.new if library.add(photo, original, preview, credit) else added.known).append(photo.id)
        known.add(photo.id)

    with TemporaryDirectory(prefix="talewright-") as scratch:
        fresh: dict[str, Upload] = {}
        for index, source in enumerate(sources):
            try:
                path = source.on_disk(Path(scratch) / str(index))
                photo_id = id_of(path)
            except (PhotoError, OSError) as error:
                added.rejected.append(Rejected(name=source.name, cause=cause_of(error)))
                continue
            if photo_id in known or photo_id in fresh:
                added.known.append(photo_id)
            else:
                fresh[photo_id] = Upload(path, source.name)
        added.rejected += read_uploads(list(fresh.values()), keep).rejected


async def _described(bench: Bench, batch: Sequence[LibraryPicture]) -> list[LibraryPicture]:
    vision = (await bench.roles()).vision
    # A local model's reading of a picture takes megabytes, and most of a library is never looked at again.
    pictures = {one.photo.id: replace(bench.picture(one.photo), cache=None) for one in batch}
    seen = {id_: picture for id_, picture in pictures.items() if not is_blank(picture.load())}
    questions = [
        ask(vision, "library_look", Request(picture=one, max_tokens=1), at=at) for one in seen.values() for at in _KINDS
    ]
    if bench.at_endpoint("vision"):
        said, judged = await side_by_side(captions(bench, list(seen.values())), bench.judge(vision, questions))
    else:
        said, judged = await captions(bench, list(seen.values())), await bench.judge(vision, questions)
    verdicts = iter(judged)
    found = {
        id_: {"caption": caption, "suits": {kind: next(verdicts) for kind in _KINDS}}
        for id_, caption in zip(seen, said, strict=True)
    }
    return [one.but(**found.get(one.photo.id, {"caption": ""})) for one in batch]


async def captions(bench: Bench, pictures: Sequence[Picture]) -> list[str]:
    """One sentence for each."""
    vision = (await bench.roles()).vision
    how = Request(max_tokens=60 if vision.abilities.strong else 32, enough=is_whole)
    requests = [ask(vision, "library_look", replace(how, picture=one), at="caption") for one in pictures]
    replies = await bench.write(vision, requests)
    return [_plain(request.primer + reply.text) for request, reply in zip(requests, replies, strict=True)]


def _plain(caption: str) -> str:
    """With its subject first, and not "a drawing of"."""
    return capitalised(_LEAD_IN.sub("", " ".join(caption.split())))
