"""The paragraphs of a Word file."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from photos.packed import check_tags, unpacked
from story.errors import PhotoError
from story.limits import DOCX_BYTES
from story.manuscript import HEADING

_PARAGRAPHS = "./w:p[.//w:t] | ./w:sdt/w:sdtContent/w:p[.//w:t]"
_RUNS = "./w:r | ./*[not(self::w:moveFrom or self::w:del)]/w:r"
"""A paragraph's own `text` leaves out the words of a tracked insertion."""


def word_paragraphs(path: Path) -> Iterator[str]:
    """Of its body. Tables, notes and comments are left out."""
    from docx import Document  # Imported late: most messages have no use for it.

    try:
        document = Document(_bounded(path))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        found = [
            (
                styles.get(one.style, ""),
                "".join(run.text for run in one.xpath(_RUNS)),
            )
            for one in document.element.body.xpath(_PARAGRAPHS)
        ]
    except PhotoError:
        raise
    except Exception as error:  # The ZIP and XML readers meet bad data with exceptions of every class.
        raise PhotoError("damaged, or not a Word file") from error
    for style, text in found:
        if style.startswith(("heading", "title")):
            yield HEADING + text
        elif not style.startswith("toc"):
            yield from text.split("\n")


def _bounded(path: Path) -> BytesIO:
    """A copy with no member past its declared size. python-docx would inflate each whole before looking."""
    copy = BytesIO()
    with ZipFile(path) as packed, ZipFile(copy, "w") as stored:
        members = {member.filename: member for member in packed.infolist()}
        if sum(member.file_size for member in members.values()) > DOCX_BYTES:
            raise PhotoError(f"it unpacks to more than the limit of {DOCX_BYTES // 10**6} MB; save it as .txt")
        contents = {name: unpacked(packed, member, "save it again from Word") for name, member in members.items()}
        check_tags(contents.values())
        for name, content in contents.items():
            stored.writestr(name, content)
    return copy
