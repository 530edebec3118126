"""The manuscripts among a message's files."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from photos.kinds import HEAD_BYTES, recognise
from photos.sources import cause_of, name_of
from story.errors import PhotoError
from story.limits import MANUSCRIPT_CHARACTERS
from story.manuscript import HEADING, is_chapter_line
from story.photo import Document, Rejected, Upload

_READ = {".txt", ".md", ".markdown", ".docx"}
_SAVE_AS = "for a manuscript, save it as .docx, .md or .txt"
_UNREAD = {
    ".pdf": f"a PDF, not a photo; {_SAVE_AS}",
    ".doc": "an old Word file; save it as .docx",
    **dict.fromkeys([".odt", ".rtf", ".pages", ".epub"], f"a document, not a photo; {_SAVE_AS}"),
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How an old Word file starts, and a new one that has a password."""
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""Given all that there are, a few accents in English text are read as Central European letters, and a short text
as Chinese in UTF-16. So UTF-16 needs its byte order mark, which every editor writes."""
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ud800-\udfff\ufeff]")
_TOO_LONG = f"past the limit of {MANUSCRIPT_CHARACTERS:,} characters of manuscript a message"


@dataclass(frozen=True)
class Sorted:
    documents: tuple[Document, ...]
    rejected: tuple[Rejected, ...]
    others: tuple[Upload, ...]
    """What may be or hold photos."""


def read_documents(uploads: Sequence[Upload]) -> Sorted:
    """Only a file that is itself attached counts: text beside photos, in a folder or ZIP, is no manuscript."""
    documents: list[Document] = []
    rejected, others = [], []
    for upload in uploads:
        name = name_of(upload)
        ending = PurePosixPath(name).suffix.lower()
        try:
            if ending not in {*_READ, *_UNREAD} or not upload.path.is_file() or _is_picture(upload.path):
                others.append(upload)
                continue
            text = "\n\n".join(tidied(_paragraphs(upload.path, ending)))
            if same := next((one for one in documents if one.text == text), None):
                raise PhotoError(f"the same text as {same.name}")
            if len(text) + sum(len(one.text) for one in documents) > MANUSCRIPT_CHARACTERS:
                raise PhotoError(_TOO_LONG)
            documents.append(Document(name=name, text=text))
        except (PhotoError, OSError) as error:
            rejected.append(Rejected(name=name, cause=cause_of(error)))
    return Sorted(tuple(documents), tuple(rejected), tuple(others))


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        if not (head := file.read(HEAD_BYTES)):
            raise PhotoError("the file is empty")
    return head


def _is_picture(path: Path) -> bool:
    with suppress(PhotoError):
        return recognise(head_of(path), "") != "ZIP"
    return False


def _paragraphs(path: Path, ending: str) -> Iterable[str]:
    # Imported late: most messages have no use for them.
    from photos.paragraphs import paragraphs_of
    from photos.word import word_paragraphs

    head = head_of(path)
    if cause := _UNREAD.get(".pdf" if head.startswith(b"%PDF") else ending):
        raise PhotoError(cause)
    if head.startswith(_COMPOUND_FILE):
        raise PhotoError("encrypted, or an old Word file; save it as .docx, without a password")
    if ending == ".docx":
        return word_paragraphs(path)
    if path.stat().st_size > 4 * MANUSCRIPT_CHARACTERS:
        raise PhotoError(_TOO_LONG)
    return paragraphs_of(decoded(path.read_bytes()), lists=ending != ".txt")


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes  # Imported late: most messages have no use for it.

    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None or _BINARY.search(str(match)):
        raise PhotoError("not text that can be read; save it as UTF-8")
    return str(match).removeprefix("\ufeff")


def tidied(paragraphs: Iterable[str]) -> list[str]:
    """A paragraph with no word, such as a row of stars, is dropped."""
    tidy = [" ".join(_INVISIBLE.sub("", one).split()) for one in paragraphs]
    kept = [HEADING + one if is_chapter_line(one) else one for one in tidy if re.search(r"[^\W_]", one)]
    if not kept:
        raise PhotoError("it holds no text")
    return kept
