"""Files that cannot be used, each with the words that must name its cause."""

import gzip
import struct
import zlib
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from PIL import Image

from photos.decode import prepare_decoders
from story.limits import BOOK_BYTES, DOCUMENT_TAGS, DOCX_BYTES, EPUB_BYTES
from tests.shelved import epub_of

FORMATS = {"jpg": "JPEG", "png": "PNG", "heic": "HEIF", "webp": "WEBP", "tif": "TIFF", "gif": "GIF", "avif": "AVIF"}


def picture(seed=0, format="JPEG", **options):
    prepare_decoders()
    file = BytesIO()
    Image.frombytes("RGB", (64, 48), Random(seed).randbytes(64 * 48 * 3)).save(file, format, **options)
    return file.getvalue()


def filled(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(members):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _zeros(megabytes):
    """A zlib stream with no end, made without packing each megabyte."""
    packer = zlib.compressobj()
    first, other = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + other * (megabytes - 1)


def png_with(kind, megabytes, times=1):
    plain = picture(megabytes, "PNG")
    return plain[:33] + _chunk(kind, b"note\0\0" + _zeros(megabytes)) * times + plain[33:]


def black_png(width, height):
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    rows = _zeros((3 * width + 1) * height // 10**6 + 1)
    return b"\x89PNG\r\n\x1a\n" + header + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")


def endless_gif(frames):
    plain = picture(9, "GIF")
    return plain[:-1] + b",\0\0\0\0\1\0\1\0\0\2\2D\1\0" * frames + b";"


def _claiming(content, at, size):
    return content[:at] + size + content[at + len(size) :]


def bad_pictures():
    whole = {ending: picture(1, format) for ending, format in FORMATS.items()}
    jpeg, video, raw, pixels = whole["jpg"], "a video", "RAW", "250 megapixels"
    return {
        **{f"empty.{ending}": (b"", "empty") for ending in whole},
        **{f"half.{ending}": (data[: len(data) // 2], "cut short") for ending, data in whole.items()},
        **{f"stub.{ending}": (data[:40], "cut short") for ending, data in whole.items()},
        "bomb.png": (black_png(20_000, 20_000), pixels),
        "bomb.jpg": (_claiming(jpeg, jpeg.index(b"\xff\xc0") + 5, b"\xff\x00" * 2), pixels),
        "bomb.gif": (_claiming(whole["gif"], 6, b"\xff" * 4), pixels),
        "bomb.bmp": (_claiming(picture(1, "BMP"), 18, struct.pack("<II", 10**6, 10**6)), pixels),
        "heavy.png": (black_png(15_000, 15_000), "memory"),
        "text.png": (png_with(b"zTXt", 1000), "unpacks to more"),
        "texts.png": (png_with(b"zTXt", 7, times=200), "unpacks to more"),
        "profile.png": (png_with(b"iCCP", 1000), "unpacks to more"),
        "bomb.zip": (zipped({f"{n}.jpg": jpeg + bytes(60 * 10**6) for n in range(2)}), "20 times"),
        "cut.zip": (zipped({"a.jpg": jpeg})[:-30], "damaged"),
        "photos.tar.gz": (gzip.compress(jpeg), "unpack it first"),
        "live.mov": (b"\0\0\0\x14ftypqt  " + bytes(99), video),
        "clip.mp4": (b"\0\0\0\x18ftypmp42" + bytes(99), video),
        "clip.avi": (b"RIFF\0\0\0\0AVI " + bytes(99), video),
        "clip.jpg": (b"\x1aE\xdf\xa3" + bytes(99), video),
        "a.dng": (dng := picture(2, "TIFF", tiffinfo={50706: b"\1\4\0\0"}), raw),
        "dng.tif": (dng, raw),
        "a.nef": (picture(3, "TIFF"), raw),
        "a.arw": (picture(4, "TIFF"), raw),
        "a.cr2": (b"II*\0\x10\0\0\0CR\2\0" + bytes(99), raw),
        "a.cr3": (b"\0\0\0\x18ftypcrx " + bytes(99), raw),
        "a.raf": (b"FUJIFILMCCD-RAW " + jpeg, raw),
        "page.jpg": (b"<!DOCTYPE html><title>404</title>", "not a JPEG"),
    }


def word_with(body):
    docx.Document().save(file := BytesIO())
    with ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["word/document.xml"] = members["word/document.xml"].replace(b"<w:body>", b"<w:body>" + body)
    return zipped(members)


def bad_books():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    laughs = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>'
    return {
        **{f"empty.{ending}": (b"", "empty") for ending in ("txt", "md", "epub", "docx")},
        "cut.epub": (epub_of(["<p>It rained.</p>"])[:300], "damaged"),
        "cut.docx": (word_with(b"")[:3000], "damaged"),
        "long.txt": (b"a" * (BOOK_BYTES + 1), "limit"),
        "noise.txt": (Random(1).randbytes(5000), "not text"),
        "packed.txt": (gzip.compress(bytes(10**7)), "not text"),
        "book.txt.gz": (gzip.compress(bytes(10**7)), "unpack it first"),
        "bomb.epub": (epub_of([" " * EPUB_BYTES]), "50 MB"),
        "bomb.docx": (word_with(b" " * DOCX_BYTES), "50 MB"),
        "tags.epub": (epub_of(["<p>" * 15 * DOCUMENT_TAGS]), "tags"),
        "tags.docx": (word_with(b"<w:p/>" * 8 * DOCUMENT_TAGS), "tags"),
        "unclosed.epub": (epub_of([""], {"OPS/text/p 0.xhtml": "<a " * 200_000}), "no text"),
        "comments.epub": (epub_of(["<!--<p>" * 200_000]), "no text"),
        "laughs.epub": (epub_of(["<p>It rained.</p>"], {"OPS/book.opf": laughs}), "damaged"),
    }
