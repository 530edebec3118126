"""From files, folders and ZIPs to a flat list of what may be photos. Nothing is decoded or unpacked to list them."""

import re
import shutil
import stat
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from photos.kinds import HEAD_BYTES, Kind, recognise
from story.errors import PhotoError
from story.limits import PHOTO_BYTES
from story.photo import Rejected, Upload

ZIP_ENTRIES = 20_000
ZIP_GROWTH = 20
"""Photos hardly compress, so a ZIP may unpack to this many times its size, plus one photo of the largest size."""

_CLUTTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", "$recycle.bin"}
_SIDECARS = {
    *(".xmp", ".aae", ".thm", ".lrv", ".dop", ".pp3", ".gpx", ".ini", ".db", ".plist", ".url"),
    *(".json", ".jsonl", ".md", ".txt", ".csv", ".xml", ".html", ".htm", ".yaml", ".yml", ".log", ".srt"),
}
_OFFICE_MARKS = {"[Content_Types].xml", "mimetype"}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Also Unicode's own line breaks, and the marks that would reverse whatever follows the name."""
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_unpacking = threading.Lock()  # ZipFile counts its open members without a lock.


@dataclass(frozen=True)
class Source:
    """A file that starts like a photo: at `location` on disk, or in an open archive."""

    name: str
    kind: Kind
    location: Path | tuple[ZipFile, ZipInfo]

    def on_disk(self, spare: Path) -> Path:
        """Where the file can be read. A member of an archive is unpacked to `spare`."""
        if isinstance(self.location, Path):
            return self.location
        archive, member = self.location
        spare.unlink(missing_ok=True)  # Not overwritten: whoever kept the last file there may have linked to it.
        with _unpacking, _zip_errors(), archive.open(member) as packed, spare.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        return spare

    def read(self) -> bytes:
        if isinstance(self.location, Path):
            return self.location.read_bytes()
        archive, member = self.location
        with _unpacking, _zip_errors(), archive.open(member) as packed:
            return packed.read(member.file_size)


def list_sources(upload: Upload, archives: ExitStack) -> Iterator[Source | Rejected]:
    """At least one entry. ZIPs stay open until `archives` is closed."""
    name = name_of(upload)
    entries = _from_path(upload.path, name, archives, set())
    yield next(entries, Rejected(name=name, cause="the folder holds no photos"))
    yield from entries


def name_of(upload: Upload) -> str:
    return _base_name(upload.name) or _base_name(str(upload.path))


def cause_of(error: PhotoError | OSError) -> str:
    """Words for the user that hold no path of the server."""
    if isinstance(error, PhotoError):
        return str(error)
    if isinstance(error, FileNotFoundError):
        return "no such file or folder"
    return f"cannot be read: {(error.strerror or 'input or output error').lower()}"


def _from_path(path: Path, name: str, archives: ExitStack, visited: set[Path]) -> Iterator[Source | Rejected]:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            yield from _from_folder(path, archives, visited)
            return
        if not stat.S_ISREG(status.st_mode):
            raise PhotoError("not a regular file")
        with path.open("rb") as file:
            kind = recognise(file.read(HEAD_BYTES), name)
        if kind == "ZIP":
            yield from _from_zip(path, archives)
        else:
            _check_size(status.st_size)
            yield Source(name, kind, path)
    except (PhotoError, OSError) as error:
        yield Rejected(name=name, cause=cause_of(error))


def _from_folder(folder: Path, archives: ExitStack, visited: set[Path]) -> Iterator[Source | Rejected]:
    if (real := folder.resolve()) in visited:  # A link can lead back up the tree.
        return
    visited.add(real)
    for path in sorted(folder.iterdir(), key=lambda path: natural(path.name)):
        if not is_hidden(path.name) and (not _is_sidecar(path.name) or path.is_dir()):
            yield from _from_path(path, _printable(path.name), archives, visited)


def _from_zip(path: Path, archives: ExitStack) -> list[Source | Rejected]:
    with _zip_errors():
        archive = archives.enter_context(ZipFile(path))
    if len(archive.infolist()) > ZIP_ENTRIES:
        raise PhotoError(f"the ZIP has more than {ZIP_ENTRIES:,} entries")
    if _OFFICE_MARKS.intersection(archive.namelist()):
        raise PhotoError("a document, not a photo")
    members = [(_member_parts(member), member) for member in archive.infolist() if not member.filename.endswith("/")]
    members.sort(key=lambda pair: [natural(part) for part in pair[0]])
    entries: list[Source | Rejected] = []
    allowance = PHOTO_BYTES + ZIP_GROWTH * path.stat().st_size
    for parts, member in members:
        if not parts or any(map(is_hidden, parts)) or _is_sidecar(parts[-1]):
            continue
        name = _printable(parts[-1])
        try:
            entries.append(Source(name, _member_kind(archive, member, name), (archive, member)))
            allowance -= member.file_size
        except (PhotoError, OSError) as error:
            entries.append(Rejected(name=name, cause=cause_of(error)))
    if allowance < 0:
        raise PhotoError(f"the ZIP would unpack to more than {ZIP_GROWTH} times its size")
    if not entries:
        raise PhotoError("the ZIP holds no photos")
    return entries


def _member_kind(archive: ZipFile, member: ZipInfo, name: str) -> Kind:
    if member.flag_bits & _ENCRYPTED:
        raise PhotoError("encrypted in its ZIP; unpack it first")
    # zipfile stops at a member's declared size, but bounds a single read only for these two methods.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise PhotoError("packed with an unusual ZIP method; unpack it first")
    with _zip_errors(), archive.open(member) as file:
        kind = recognise(file.read(HEAD_BYTES), name)
    if kind == "ZIP":
        raise PhotoError("a ZIP or document inside a ZIP; unpack it first")
    _check_size(member.file_size)
    return kind


def _member_parts(member: ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS and Linux tools write UTF-8 without saying so, and zipfile then reads it as code page 437.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]


@contextmanager
def _zip_errors() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise PhotoError("the ZIP is damaged or cut short") from error


def _check_size(size: int) -> None:
    if size > PHOTO_BYTES:
        raise PhotoError(f"larger than the limit of {PHOTO_BYTES // 10**6} MB a photo")


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _is_sidecar(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _SIDECARS


def natural(name: str) -> tuple[list[str | int], str]:
    """IMG_2 before IMG_10, and IMG_2.jpg before its copy IMG_2-1.jpg."""
    pieces = re.split(r"(\d{1,30})", PurePosixPath(name).stem.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name


def _base_name(name: str) -> str:
    return _printable(re.split(r"[/\\]", name.rstrip("/\\"))[-1])


def _printable(name: str) -> str:
    """Undecodable bytes arrive as lone surrogates, which JSON and SQLite refuse; control codes steer terminals."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", name)
