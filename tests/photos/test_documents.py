import textwrap
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest

from photos.documents import read_documents
from story.limits import DOCX_BYTES, MANUSCRIPT_CHARACTERS
from story.photo import Upload

FIRST = [
    "Zoë left the café before the rain began, and walked down to the harbour with her collar turned up against the wind"
    " that came off the water.",
    "“You’re late,” said the ferryman.",
    "She paid him £2 and said nothing at all — there was nothing to be said, and the tide would not wait for either of"
    " them tonight.",
]
SECOND = ["The island was smaller than she remembered, and somebody had painted the door of the lighthouse green."]
PARAGRAPHS = ["Chapter 1", *FIRST, "Chapter 2", *SECOND]
EXPECTED = "\n\n".join(["# Chapter 1", *FIRST, "# Chapter 2", *SECOND])
SPACED = "\n\n".join(PARAGRAPHS)


def word_file(paragraphs=PARAGRAPHS):
    document, file = docx.Document(), BytesIO()
    for text in paragraphs:
        document.add_paragraph(text, "Heading 1" if len(text) < 12 else None)
    document.save(file)
    return file.getvalue()


def zipped(name, content):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def sort(write):
    return lambda files: read_documents([Upload(write(name, content), name) for name, content in files.items()])


LAYOUTS = {
    "plain.txt": SPACED.encode(),
    "bom.TXT": SPACED.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf16.txt": SPACED.encode("utf-16"),
    "utf16be.txt": f"\ufeff{SPACED}".encode("utf-16-be"),
    "windows.txt": SPACED.encode("cp1252"),
    "mac.txt": SPACED.replace("\n", "\r").encode(),
    "wrapped.txt": "\n\n".join(textwrap.fill(one, 60) for one in PARAGRAPHS).encode(),
    "solid.txt": "\n".join(textwrap.fill(one, 60) for one in PARAGRAPHS).encode(),
    "indented.txt": "\n".join(textwrap.fill(one, 60, initial_indent="    ") for one in PARAGRAPHS).encode(),
    "margin.txt": textwrap.indent("\n\n".join(textwrap.fill(one, 60) for one in PARAGRAPHS), "    ").encode(),
    "lines.txt": "\n".join(PARAGRAPHS).encode(),
    "marks.md": (
        "---\ntitle: Ferry\n---\n"
        + SPACED.replace("Chapter 1", "## Chapter 1\n\n<!-- check\n\nthis -->![map](map.png)")
        .replace("Chapter 2", "* * *\n\nChapter 2\n=====")
        .replace("café", "**café**")
        .replace("harbour", "[harbour](http://localhost/)")
        .replace("“You’re late,”", "> _“You’re late,”_")
    ).encode(),
    "word.docx": word_file(),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_paragraphs(sort, name):
    assert [(one.name, one.text) for one in sort({name: LAYOUTS[name]}).documents] == [(name, EXPECTED)]


@pytest.mark.parametrize("text", ["Ça va? £2", "é", "李明 went home.", "Старый мост"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_short_text_is_not_taken_for_another_encoding(sort, text, encoding):
    assert sort({"a.txt": text.encode(encoding)}).documents[0].text == text


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_and_encoding_change_nothing(sort, seed):
    random = Random(seed)
    words = " ".join(FIRST).replace(".", "").split()
    paragraphs = [f"She {' '.join(random.choices(words, k=random.randint(20, 90)))} then." for _ in range(6)]
    width, encoding = random.randint(40, 100), random.choice(["utf-8", "utf-16", "cp1252"])
    data = "\r\n\r\n".join(textwrap.fill(one, width) for one in paragraphs).encode(encoding)
    assert sort({"a.txt": data}).documents[0].text.split("\n\n") == paragraphs


def test_a_word_heading_is_known_by_its_style(sort):
    assert sort({"a.docx": word_file(["The Ferry", *SECOND])}).documents[0].text == f"# The Ferry\n\n{SECOND[0]}"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", lambda: b"", "empty"),
        ("a.md", lambda: b" \r\n\r\n***\n", "no text"),
        ("a.docx", lambda: word_file([]), "no text"),
        ("a.txt", lambda: Random(1).randbytes(4000), "not text"),
        ("a.txt", word_file, "not text"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "old Word file"),
        ("a.pdf", lambda: b"%PDF-1.7", "a PDF"),
        ("a.docx", lambda: word_file()[:900], "damaged"),
        ("a.docx", lambda: zipped("a.txt", "words"), "not a Word file"),
        ("a.docx", lambda: zipped("word/document.xml", bytes(DOCX_BYTES + 1)), "50 MB"),
        ("a.txt", lambda: b"word " * MANUSCRIPT_CHARACTERS, "1,000,000 characters"),
        ("a.docx", lambda: word_file(["word " * 1000] * 201), "1,000,000 characters"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_the_rest_go_on(sort, name, content, cause):
    found = sort({name: content(), "good.txt": b"It rained."})
    assert [(one.name, cause in one.cause) for one in found.rejected] == [(name, True)], found.rejected
    assert [one.text for one in found.documents] == ["It rained."]


def test_a_second_copy_is_left_out(sort):
    found = sort({"a.docx": word_file(), "a.txt": SPACED.encode()})
    assert [one.cause for one in found.rejected] == ["the same text as a.docx"]


def test_photos_and_archives_are_passed_on(sort, picture):
    files = {"a.jpg": picture(), "misnamed.txt": picture(1), "album.zip": zipped("notes.txt", "It rained.")}
    found = sort(files)
    assert ([one.name for one in found.others], found.documents, found.rejected) == (list(files), (), ())
