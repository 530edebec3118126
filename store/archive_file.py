"""The ZIP that holds an archive: its members' names, and reading them within bounds."""

import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, Field, ValidationError

from story.base import Frozen
from story.limits import PHOTO_BYTES

FORMAT = 3
"""Goes up whenever a turn or a story gains a field, because an older Talewright refuses what it does not know."""

MANIFEST = "talewright.json"
README = "README.txt"
RECORD_BYTES = 32 * 1000 * 1000
GROWTH = 100
"""An archive may unpack to this many times its size, plus one photo of the largest size."""

_RECORD_GROUPS, _RECORD_VALUES = 50_000, 500_000
"""Each becomes an object, or an error, of a hundred times its size."""
_PIECE_BYTES = 2**18
_ENCRYPTED = 0x1
_Record = TypeVar("_Record", bound=BaseModel)


class Damage(Exception):
    """What is wrong with an archive, as the end of a sentence."""


class Heading(BaseModel):
    """What the manifest of every format has."""

    format: int = Field(ge=1)


class Manifest(Frozen):
    format: int
    title: str
    title_by_user: bool
    turns: int = Field(ge=1)


def turn_member(number: int) -> str:
    return f"turns/{number}.json"


def story_member(version: str) -> str:
    return f"stories/{version}.json"


def photo_member(photo_id: str) -> str:
    return f"photos/{photo_id}"


class Members:
    """Looked up by name and never unpacked by name, so that no name can lead anywhere."""

    def __init__(self, archive: ZipFile, size: int) -> None:
        self._archive = archive
        if sum(member.file_size for member in archive.infolist()) > PHOTO_BYTES + GROWTH * size:
            raise Damage(f"it would unpack to more than {GROWTH} times its size")
        if MANIFEST not in (names := Counter(archive.namelist())):
            raise Damage("it is a ZIP, but not one that `talewright export` wrote")
        if twice := next((name for name, count in names.items() if count > 1), None):
            raise Damage(f"it holds {twice[:80]!r} twice")

    def record(self, name: str, kind: type[_Record]) -> _Record:
        member = self._member(name, RECORD_BYTES)
        with _zip_errors(), self._archive.open(member) as file:
            data = file.read(member.file_size)  # Without a size, zipfile would inflate a gigabyte before it cuts.
        if data.count(b"{") + data.count(b"[") > _RECORD_GROUPS or data.count(b",") > _RECORD_VALUES:
            raise Damage(f"{name[:80]} has more parts than a conversation can have")
        try:
            record = kind.model_validate_json(data)
            # An infinite number passes, but is saved as null, and the conversation would never open again.
            kind.model_validate_json(record.model_dump_json())
        except ValidationError as error:
            fault = error.errors(include_url=False, include_context=False, include_input=False)[0]
            where = ".".join(map(str, fault["loc"]))
            raise Damage(f"{name} is damaged ({f'{where[:80]}: ' if where else ''}{fault['msg']})") from error
        return record

    def hash(self, name: str) -> str:
        member, digest = self._member(name, PHOTO_BYTES), sha256()
        with _zip_errors(), self._archive.open(member) as packed:
            while piece := packed.read(_PIECE_BYTES):
                digest.update(piece)
        return digest.hexdigest()

    def unpack(self, name: str, target: Path) -> None:
        member = self._member(name, PHOTO_BYTES)
        with _zip_errors(), self._archive.open(member) as packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)

    def _member(self, name: str, most: int) -> ZipInfo:
        try:
            member = self._archive.getinfo(name)
        except KeyError:
            raise Damage(f"{name[:80]!r} is missing from it") from None
        # zipfile stops at a member's declared size, but bounds a single read only for these two methods.
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Damage("it was packed again, with a password or an unusual method")
        if member.header_offset < 0:
            raise Damage("it is damaged or cut short")
        if member.file_size > most:
            raise Damage(f"{name} is larger than the limit of {most // 10**6} MB")
        return member


@contextmanager
def open_members(path: Path) -> Iterator[Members]:
    if path.exists() and not path.is_file():
        raise Damage("it is not a file")
    with _zip_errors("it is not a Talewright archive, or it was cut short"):
        archive = ZipFile(path)
    with archive:
        yield Members(archive, path.stat().st_size)


@contextmanager
def _zip_errors(cause: str = "it is damaged or cut short") -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise Damage(cause) from error
