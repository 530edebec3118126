"""The book as Markdown, with its pictures in a folder beside it or in a ZIP with it."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from store.atomic import replacing
from tools.exporting.book import Book, Plate
from tools.exporting.flow import Jpeg, on_one_page
from tools.exporting.names import file_name, unused

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_HASH_DIGITS = 8


def as_markdown(book: Book, source: Callable[[Plate], str]) -> str:
    """`source` gives the relative path of a picture."""

    def picture(plate: Plate) -> str:
        return f"![{_escaped(plate.alt)}]({quote(source(plate))})"

    def aside(text: str) -> str:
        return text and f"*{_escaped(text)}*"

    book = on_one_page(book)
    blocks = [f"# {_escaped(book.title)}", aside(book.subtitle), picture(book.cover) if book.cover else ""]
    blocks.append("  \n".join(f"> {aside(line)}" for line in book.dedication.splitlines()))
    for place, section in enumerate(book.sections):
        if section.chapter:
            blocks.append(f"## {_escaped(section.chapter)}")
        elif place and not section.plates and not section.dateline:
            blocks.append("* * *")
        blocks += [aside(section.dateline), *map(picture, section.plates), *map(_escaped, section.paragraphs)]
    if book.credits:
        blocks += ["## Credits", "\n".join(f"- {_escaped(credit)}" for credit in book.credits)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def write_markdown_zip(book: Book, file: BinaryIO, jpeg: Jpeg) -> None:
    numbers = _numbers(book)
    with ZipFile(file, "w") as archive:

        @cache
        def source(plate: Plate) -> str:
            archive.writestr(name := f"pictures/{numbers[plate]}.jpg", jpeg(plate))
            return name

        archive.writestr(file_name(book.title, ".md"), as_markdown(book, source), ZIP_DEFLATED)


def write_markdown(book: Book, path: Path, jpeg: Jpeg) -> None:
    """A picture's name holds its hash, which tells an earlier export's files from anything of the user's."""
    folder, numbers = pictures_folder(path), _numbers(book)
    earlier = _linked(path, folder)
    with ExitStack() as on_failure:
        on_failure.callback(_remove_if_empty, folder)

        @cache
        def source(plate: Plate) -> str:
            data = jpeg(plate)
            folder.mkdir(exist_ok=True)
            target = folder / f"{numbers[plate]}-{sha256(data).hexdigest()[:_HASH_DIGITS]}.jpg"
            if not _is_ours(target):
                on_failure.callback((target := unused(target)).unlink, missing_ok=True)
                with replacing(target) as picture:
                    picture.write(data)
            earlier.discard(target)
            return f"{folder.name}/{target.name}"

        with replacing(path) as file:
            file.write(as_markdown(book, source).encode())
        on_failure.pop_all()
    for stale in earlier:
        stale.unlink()
    _remove_if_empty(folder)


def pictures_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}-pictures")


def _numbers(book: Book) -> dict[Plate, str]:
    plates = [plate for section in book.sections for plate in section.plates]
    return {plate: f"{number:03}" for number, plate in enumerate(dict.fromkeys([*plates, *book.plates]), 1)}


def _linked(path: Path, folder: Path) -> set[Path]:
    """Our pictures in the file that is about to be replaced. Those that have left the story must not linger."""
    text = path.read_bytes() if path.exists() else b""
    return {one for one in folder.glob("*.jpg") if quote(one.name).encode() in text and _is_ours(one)}


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:_HASH_DIGITS] in path.stem.split("-")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
