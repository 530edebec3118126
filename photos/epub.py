"""The title, the author and the paragraphs of an EPUB."""

import posixpath
import re
from dataclasses import dataclass
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from photos.packed import check_tags, unpacked
from story.errors import PhotoError
from story.limits import EPUB_BYTES
from story.manuscript import HEADING

_CONTAINER = "META-INF/container.xml"
_TEXTS = {".xml", ".opf", ".xhtml", ".html", ".htm", ""}
_TOO_LARGE = f"it unpacks to more than the limit of {EPUB_BYTES // 10**6} MB"
_ENCRYPTION = "META-INF/encryption.xml"
_XML_BYTES = 5 * 1000 * 1000
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {*"p div li dd dt td th tr blockquote section article header footer pre hr body".split(), *_HEADINGS}
_UNREAD = set("head script style nav aside figcaption sup rt svg math".split())
_APPARATUS = set("toc titlepage copyright-page imprint colophon noteref pagebreak footnote endnotes index".split())
_VOID = set("area base br col embed hr img input link meta source track wbr".split())


@dataclass(frozen=True)
class Epub:
    title: str
    author: str
    paragraphs: list[str]


def read_epub(path: Path) -> Epub:
    try:
        with ZipFile(_zipped(path) if path.is_dir() else path) as archive:
            return _read(archive)
    except (PhotoError, PermissionError):
        raise
    except Exception as error:  # The ZIP and XML readers meet bad data with exceptions of every class.
        raise PhotoError("damaged, or not an EPUB") from error


def is_unzipped_epub(path: Path) -> bool:
    """Apple Books keeps each book as a folder."""
    return path.suffix.lower() == ".epub" and (path / _CONTAINER).is_file()


def _zipped(folder: Path) -> BytesIO:
    files = [one for one in folder.rglob("*") if one.suffix.lower() in _TEXTS and one.is_file()]
    if sum(one.stat().st_size for one in files) > EPUB_BYTES:
        raise PhotoError(_TOO_LARGE)
    with ZipFile(packed := BytesIO(), "w") as archive:
        for one in files:
            archive.writestr(one.relative_to(folder).as_posix(), one.read_bytes())
    return packed


def _read(archive: ZipFile) -> Epub:
    root = _xml(archive, _CONTAINER).findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _xml(archive, root)
    files = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(root), unquote(item.attrib["href"])))
        for item in package.iterfind(".//{*}item")
        if "html" in item.get("media-type", "")
    }
    order = [one.get("idref") for one in package.iterfind(".//{*}itemref")]
    pages = [archive.getinfo(name) for name in dict.fromkeys(files[id_] for id_ in order if id_ in files)]
    if _ENCRYPTION in archive.namelist():
        # Books without DRM list their fonts here too.
        listed = _xml(archive, _ENCRYPTION).iterfind(".//{*}CipherReference")
        if {unquote(one.get("URI", "")) for one in listed} & {page.filename for page in pages}:
            raise PhotoError("locked by DRM; only a book without it can be read")
    if sum(page.file_size for page in pages) > EPUB_BYTES:
        raise PhotoError(_TOO_LARGE)
    contents = [unpacked(archive, page, "export it again") for page in pages]
    check_tags(contents)
    return Epub(
        package.findtext(".//{*}title") or "",
        " and ".join([one.text for one in package.iterfind(".//{*}creator") if one.text][:3]),
        [paragraph for content in contents for paragraph in _paragraphs(content)],
    )


def _xml(archive: ZipFile, name: str) -> Element:
    if (member := archive.getinfo(name)).file_size > _XML_BYTES:
        raise PhotoError(f"its list of contents is larger than the limit of {_XML_BYTES // 10**6} MB")
    root: Element = fromstring(unpacked(archive, member, "export it again"))
    return root


def _paragraphs(data: bytes) -> list[str]:
    declared = re.match(rb"""<\?xml[^>]{0,80}encoding=["']([\w-]+)""", data)
    wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    page = _Page()
    page.feed(data.decode("utf-16" if wide else declared[1].decode() if declared else "utf-8-sig", "replace"))
    # Not closed: that would search to the page's end once more from each tag or comment that is left open.
    return ["".join(pieces) for pieces in page.paragraphs]


class _Page(HTMLParser):
    """Many books are not well-formed XML, so a page is read as HTML."""

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[list[str]] = [[]]
        self._skipping, self._depth = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        kinds = (dict(attrs).get("epub:type") or "").split()
        if self._depth:
            self._depth += tag == self._skipping
        elif tag not in _VOID and (tag in _UNREAD or _APPARATUS.intersection(kinds)):
            self._skipping, self._depth = tag, 1
        elif tag in _BLOCKS:
            self.paragraphs.append([HEADING] if tag in _HEADINGS else [])
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if self._depth:
            self._depth -= tag == self._skipping
        elif tag in _BLOCKS:
            self.paragraphs.append([])

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self.paragraphs[-1].append(data)
