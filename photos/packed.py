"""Reading the members of a document that is a ZIP, without trusting what it says of itself."""

from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from story.errors import PhotoError
from story.limits import DOCUMENT_TAGS

_ENCRYPTED = 0x1


def unpacked(archive: ZipFile, member: ZipInfo, remedy: str) -> bytes:
    """No more than its declared size: zipfile bounds a single read only for these two methods."""
    if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise PhotoError(f"encrypted or oddly packed; {remedy}")
    with archive.open(member) as file:
        return file.read(member.file_size)


def check_tags(members: Iterable[bytes]) -> None:
    if sum(member.count(b"<") for member in members) > DOCUMENT_TAGS:
        raise PhotoError(f"it has more than the limit of {DOCUMENT_TAGS:,} tags of markup; save it as .txt")
