"""A folder of photos with descriptions: a text file beside each, or one labels.json for all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json

from backends.base import Picture
from photos.decode import decode, prepare_decoders, rendition
from photos.documents import decoded, tidied
from photos.intake import id_of
from photos.preview import PREVIEW_EDGE
from photos.sources import Source, cause_of, list_sources
from story.errors import PhotoError, RequestError
from story.photo import Rejected, Upload
from story.text import word_count

LABELS = "labels.json"
MOST_WORDS = 150
_TEXT_BYTES = 100_000
_WRAP = re.compile(r"(?<=.{60}[^.!?\n])\n(?=[a-z])")
"""A line is one description, unless it is long and the next goes on with its sentence."""


class _Labelled(BaseModel):
    captions: list[str]


_ENTRY: TypeAdapter[str | list[str] | _Labelled] = TypeAdapter(str | list[str] | _Labelled)


@dataclass(frozen=True)
class Described:
    id: str
    name: str
    path: Path
    descriptions: tuple[str, ...]

    def picture(self, cache: Path | None = None) -> Picture:
        return Picture(self.id, lambda: rendition(self.path, PREVIEW_EDGE), cache)


def described_photos(folder: Path) -> Iterator[Described | Rejected]:
    """Every photo in the folder and below it, and every label that has no photo."""
    if not folder.is_dir():
        raise RequestError(f"{folder} is not a folder. Give a folder of photos with their descriptions.")
    labels = _labels(folder / LABELS)
    prepare_decoders()
    names: dict[str, str] = {}
    with ExitStack() as archives:
        for entry in list_sources(Upload(folder, folder.name), archives):
            found = _read(entry, folder, labels) if isinstance(entry, Source) else entry
            # A second copy could be trained on while the first is kept apart.
            if isinstance(found, Described) and (first := names.setdefault(found.id, found.name)) != found.name:
                found = Rejected(name=found.name, cause=f"the same photo as {first}")
            labels.pop(found.name, None)
            yield found
    yield from (Rejected(name=repr(name), cause=f"named in {LABELS}, but there is no such photo") for name in labels)


def _labels(path: Path) -> dict[str, object]:
    if not path.is_file():
        return {}
    try:
        labels = from_json(decoded(path.read_bytes()))
    except (PhotoError, OSError) as error:
        raise RequestError(f"{path}: {cause_of(error)}.") from error
    except ValueError as error:
        raise RequestError(f"{path} is not JSON: {error}.") from error
    if not isinstance(labels, dict):
        raise RequestError(f'{path} must give each photo\'s descriptions by its name: {{"a.jpg": ["A red boat."]}}.')
    return {name.replace("\\", "/").removeprefix("./"): entry for name, entry in labels.items()}


def _read(source: Source, folder: Path, labels: dict[str, object]) -> Described | Rejected:
    if not isinstance(path := source.location, Path):
        return Rejected(name=source.name, cause="in a ZIP; unpack it first")
    name = (path.parent.relative_to(folder) / source.name).as_posix()
    try:
        descriptions = _usable([*_labelled(labels.get(name, [])), *_beside(path)])
        decode(path, source.kind, preview=False)
        return Described(id_of(path), name, path, descriptions)
    except (PhotoError, OSError) as error:
        return Rejected(name=name, cause=cause_of(error))


def _labelled(entry: object) -> list[str]:
    try:
        valid = _ENTRY.validate_python(entry)
    except ValidationError as error:
        raise PhotoError(f'its entry in {LABELS} is not a text, a list of texts or {{"captions": [...]}}') from error
    return [valid] if isinstance(valid, str) else valid if isinstance(valid, list) else valid.captions


def _beside(photo: Path) -> list[str]:
    paths = (photo.with_name(stem + ending) for stem in (photo.name, photo.stem) for ending in (".txt", ".TXT"))
    if not (path := next(filter(Path.is_file, paths), None)):
        return []
    if path.stat().st_size > _TEXT_BYTES:
        raise PhotoError(f"its text file is larger than the limit of {_TEXT_BYTES // 1000} kB")
    try:
        return _WRAP.sub(" ", "\n".join(decoded(path.read_bytes()).splitlines())).splitlines()
    except PhotoError as error:
        raise PhotoError(f"its text file is {error}") from error


def _usable(texts: Sequence[str]) -> tuple[str, ...]:
    """No two alike, or a story's source would still be among the references."""
    if not any(map(word_count, texts)):
        raise PhotoError(f"no description, in a .txt file of the same name or in {LABELS}")
    if max(map(word_count, texts)) > MOST_WORDS:
        raise PhotoError(f"a description is longer than the limit of {MOST_WORDS} words")
    return tuple({text.lower().rstrip("."): text for text in tidied(texts)}.values())
