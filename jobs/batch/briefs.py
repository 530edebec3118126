"""The brief.txt of an album, as people save it."""

import re
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from photos.documents import decoded
from photos.packed import unpacked
from photos.sources import is_hidden
from story.errors import PhotoError, TalewrightError
from story.limits import MESSAGE_CHARACTERS

_PLAIN = re.compile(r"brief(\.txt|\.md|\.txt\.txt)?", re.I)
"""Windows hides the ending that Notepad adds, so people type it as well."""
_FORMATTED = re.compile(r"brief(\.txt)?\.(rtf|docx?|odt|pages|pdf)", re.I)
_MOST_BYTES = 4 * MESSAGE_CHARACTERS


def brief_in(album: Path) -> str:
    """Of a folder or a ZIP; empty if it has none. One that cannot be read is an error, or the book would ignore it."""
    if album.is_dir():
        files = {path.name: path for path in album.iterdir() if path.is_file()}
        name = _chosen({name: path.stat().st_size for name, path in files.items()})
        return _text(name, files[name].read_bytes()) if name else ""
    with ZipFile(album) as archive:
        # A folder that is zipped whole lies one level down.
        paths = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
        near = [path for path in paths if len(path.parts) <= 2 and not any(map(is_hidden, path.parts))]
        members = {path.name: paths[path] for path in sorted(near, key=lambda path: -len(path.parts))}
        name = _chosen({name: member.file_size for name, member in members.items()})
        return _text(name, unpacked(archive, members[name], "unpack the ZIP first")) if name else ""


def _chosen(sizes: dict[str, int]) -> str | None:
    names = sorted(sizes, key=lambda name: (name.lower() != "brief.txt", name))
    if name := next(filter(_PLAIN.fullmatch, names), None):
        if sizes[name] > _MOST_BYTES:
            raise TalewrightError(f"{name} is longer than the limit of {MESSAGE_CHARACTERS:,} characters.")
    elif formatted := next(filter(_FORMATTED.fullmatch, names), None):
        raise _not_plain(formatted)
    return name


def _text(name: str, data: bytes) -> str:
    if data.startswith(rb"{\rtf"):
        raise _not_plain(name)
    try:
        return "\n".join(decoded(data).splitlines()).strip()
    except PhotoError as error:
        raise TalewrightError(f"{name} is {error}.") from error


def _not_plain(name: str) -> TalewrightError:
    return TalewrightError(f"{name} is not plain text. Save it as plain text, with the name brief.txt.")
