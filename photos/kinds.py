"""What a file is, from its first bytes."""

import re
from pathlib import PurePosixPath
from typing import Literal

from story.errors import PhotoError

HEAD_BYTES = 512

Kind = Literal["JPEG", "PNG", "WebP", "HEIC", "AVIF", "TIFF", "GIF", "BMP", "ZIP"]

RAW_CAUSE = "a camera RAW file; export it as a JPEG first"
_VIDEO_CAUSE = "a video; only still photos are read"

_KINDS: dict[Kind, bytes] = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....){1,6}avi[fs])",
    "HEIC": rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "ZIP": rb"PK(\x03\x04|\x05\x06)",
}
_RAW = rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD-RAW|FOVb|\0MRM|II....HEAPCCDR|....ftypcrx "
_RAW_IN_TIFF = {".3fr", ".arw", ".dcr", ".dng", ".erf", ".iiq", ".kdc", ".mos", ".nef", ".nrw", ".pef", ".sr2", ".srw"}
_OTHERS = {
    rb"ID3|fLaC|RIFF....WAVE|....ftypM4[AB] ": "a sound recording, not a photo",
    rb"....(ftyp|moov|mdat)|RIFF....AVI |\x1aE\xdf\xa3|FLV\x01|0&\xb2u|\0\0\x01[\xba\xb3]": _VIDEO_CAUSE,
    rb"(....)?G.\0.{185,189}G": _VIDEO_CAUSE,  # The transport stream of a camcorder.
    rb"%PDF": "a PDF, not a photo",
    rb"\xff\x0a|\0\0\0\x0cJXL ": "a JPEG XL picture; export it as a JPEG first",
    rb"\x1f\x8b\x08|BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!|.{257}ustar": "packed, but not as a ZIP; unpack it first",
    rb"8BPS": "a Photoshop file; export it as a JPEG first",
}


def recognise(head: bytes, name: str) -> Kind:
    """The kind of a file that starts with `head`, or a PhotoError that says what it is instead."""
    if not head:
        raise PhotoError("the file is empty")
    kind = next((kind for kind, pattern in _KINDS.items() if re.match(pattern, head, re.DOTALL)), None)
    # Several makers' RAW files are valid TIFFs, so their ending counts as evidence too.
    if re.match(_RAW, head, re.DOTALL) or (kind == "TIFF" and PurePosixPath(name).suffix.lower() in _RAW_IN_TIFF):
        raise PhotoError(RAW_CAUSE)
    if kind:
        return kind
    causes = (cause for pattern, cause in _OTHERS.items() if re.match(pattern, head, re.DOTALL))
    raise PhotoError(next(causes, "not a JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF or BMP picture"))
