import textwrap
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import pytest
from docx import Document
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from photos.book_folders import sort_out
from photos.books import read_book
from photos.title_page import title_and_author
from story.errors import PhotoError
from story.photo import Upload
from tests.shelved import TALES, epub_of, from_gutenberg, text_of

PROSE = [" ".join(TALES[:4]), "The café by the mill sold crêpes, and Zoë said “they are very good” to everyone."]
RUSSIAN = (
    "Старый мост стоял над рекой, и мельник каждую весну стирал там свои мешки. Потом он шёл домой через луг. " * 5
)
LOCK = '<encryption xmlns:e="http://www.w3.org/2001/04/xmlenc#"><e:CipherReference URI="{}"/></encryption>'


@pytest.fixture
def read(tmp_path):
    def reading(name, data):
        (tmp_path / name).write_bytes(data)
        return read_book(tmp_path / name, name)

    return reading


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_as_people_save_it(read, encoding, newline):
    text = text_of([textwrap.fill(one, 50) for one in PROSE]).replace("\n", newline)
    book = read("a.txt", text.encode(encoding))
    assert (book.title, book.author, book.paragraphs[-2:]) == ("River Tales", "Ann Moss", PROSE)


def test_another_script_needs_unicode(read):
    assert read("a.txt", RUSSIAN.encode()).paragraphs == [RUSSIAN.strip()]
    with pytest.raises(PhotoError, match="save it as UTF-8"):
        read("a.txt", RUSSIAN.encode("cp1251"))


def test_a_text_of_nothing_but_marks_is_refused(read):
    with pytest.raises(PhotoError, match="limit of 250,000 of Markdown's marks"):
        read("a.md", b"![" * 250_001)


def test_gutenbergs_header_and_licence_go(read):
    book = read("pg1.txt", from_gutenberg("\n\n".join(TALES)).encode())
    assert (book.title, book.author, book.paragraphs) == ("River Tales", "Ann Moss", TALES)
    page = "".join(f"<p>{line}</p>" for line in from_gutenberg(TALES[0]).splitlines())
    assert read("pg1.epub", epub_of([page])).paragraphs == TALES[:1]


def test_markdown_and_word(read, tmp_path):
    book = read("a.md", b'---\ntitle: "My Year"\nauthor: Bo\n---\n\nIt was a *very* [cold](http://x) day.\n')
    assert (book.title, book.author, book.paragraphs) == ("My Year", "Bo", ["It was a very cold day."])
    document = Document()
    document.add_heading("The Mill", 0)
    document.add_paragraph(TALES[0])
    document.save(tmp_path / "a.docx")
    assert read_book(tmp_path / "a.docx", "a.docx").title == "The Mill"
    assert read("my_first-year.txt", TALES[0].encode()).title == "my first year"


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["Produced by Al Fry", "THE LAY OF THE LAND", "BY", "ANN MOSS"], ("The Lay of the Land", "Ann Moss")),
        (["Mill Songs", "And Other Tales", "by Ann Moss"], ("Mill Songs And Other Tales", "Ann Moss")),
        (["Mill Songs by Ann Moss"], ("Mill Songs", "Ann Moss")),
        (["It was painted by Ann Moss."], ("", "")),
        (["By Monday it was all over."], ("", "")),
        (["# Chapter 1", TALES[0]], ("", "")),
    ],
)
def test_a_title_page(lines, found):
    assert title_and_author(lines) == found


def test_an_epub_is_read_in_order_without_its_apparatus(read):
    first = '<nav><p>Contents</p></nav><h1>One</h1><p>It <i>was</i>&nbsp;late<a epub:type="noteref">1</a>,<br>and wet.'
    fonts = {"META-INF/encryption.xml": LOCK.format("OPS/font.otf")}
    book = read("a.epub", epub_of([first, "<script>x</script><div>Then &lt;b&gt;\nit ended.</div>"], fonts))
    assert (book.title, book.author) == ("River Tales", "Ann Moss")
    assert book.paragraphs == ["# One", "It was late, and wet.", "Then <b> it ended."]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.epub", lambda: epub_of(["x"], {"META-INF/encryption.xml": LOCK.format("OPS/text/p%200.xhtml")}), "DRM"),
        ("a.epub", lambda: epub_of(["x"])[:-40], "damaged"),
        ("a.epub", lambda: epub_of(["x"], {"OPS/book.opf": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "damaged"),
        ("a.epub", lambda: epub_of([" " * 51_000_000]), "unpacks to more than"),
        ("a.epub", lambda: epub_of(["<img src='a.png'>"]), "no text"),
        ("a.txt", lambda: b"a" * 10_000_001, "10 MB"),
        ("a.txt", lambda: b"", "empty"),
        ("a.txt", lambda: bytes(range(256)) * 9, "not text"),
        ("a.txt", lambda: b"%PDF-1.7", "save it as"),
        ("a.mobi", lambda: b"BOOKMOBI", "save it as"),
    ],
)
def test_what_cannot_be_read_says_why(read, name, data, cause):
    with pytest.raises(PhotoError, match=cause):
        read(name, data())


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_a_damaged_epub_is_read_or_refused(tmp_path_factory, data):
    damaged = bytearray(epub_of([f"<p>{TALES[0]}</p>"]))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] ^= data.draw(st.integers(1, 255))
    path = tmp_path_factory.getbasetemp() / "damaged.epub"
    path.write_bytes(damaged)
    with suppress(PhotoError):
        assert read_book(path, path.name).paragraphs == TALES[:1]


@pytest.mark.parametrize("given", ["Books", "Books/River Tales.epub"])
def test_an_epub_that_is_a_folder_is_one_book_and_no_pictures(tmp_path, given):
    folder = tmp_path / "Books" / "River Tales.epub"
    with ZipFile(BytesIO(epub_of([f"<p>{TALES[0]}</p>"]))) as archive:
        archive.extractall(folder)
    Image.new("RGB", (64, 64)).save(folder / "OPS" / "ornament.png")
    found = sort_out([Upload(tmp_path / given, given)])
    assert (found.others, found.rejected) == ([], [])
    [book] = found.books
    assert read_book(book.path, book.name).paragraphs == TALES[:1]
