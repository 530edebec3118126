"""Our own parsers, on inputs built from the pieces that each looks for."""

import json
from contextlib import suppress
from datetime import datetime, timedelta
from html import escape

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from PIL.TiffImagePlugin import IFDRational

from backends.base import Reply
from backends.endpoint.answer import Answer
from cli.turns_file import read_turns
from photos.books import read_book
from photos.documents import read_documents
from photos.paragraphs import paragraphs_of
from photos.position import position_of
from photos.tags import camera_of
from photos.taken import time_taken
from photos.towns import town_at
from story.errors import PhotoError, RequestError, TalewrightError
from story.manuscript import chapters_of
from story.photo import Upload
from story.text import is_whole, words
from tests.fake import FakeModel
from tests.shelved import bench_of, epub_of
from tools.fiction.forms import Blank, Form, _Sheet
from tools.fiction.replies import plain
from tools.language.dates import read_date
from tools.language.person import in_person
from tools.language.swapping import swapped
from tools.language.tense import in_tense

FUZZ = settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
ODD = ["İ", "ſ", "ß", "²", "٣", "\u0301", "\xa0", "\u2028", "\x85", "\ufeff", "\x1c", "美", "👩‍👧", "\\1", "(", "["]


def made_of(*pieces, most=14, gap=""):
    return st.lists(st.sampled_from([*pieces, *pieces, *ODD]), max_size=most).map(gap.join)


@pytest.fixture
def saved(tmp_path):
    def save(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


# Photos

MOMENTS = st.datetimes(datetime(1971, 1, 2), datetime(2024, 12, 31)).map(lambda when: when.replace(microsecond=0))
CLOCKS = st.tuples(
    st.sampled_from(["2024:05:04", "0000:00:00", "0001-01-01", "9999-12-31", "2023:02:29", "20240504", "4 May 2024"]),
    st.sampled_from([" 09:30:00", "T24:00:00", " 23:59:60", "T0930", " 00:00:00.5", ""]),
    st.sampled_from(["", "Z", "+14:00", "-99:99", " +2359", "\0x"]),
).map("".join)
NUMBER = st.floats() | st.integers(-99, 2**32) | st.builds(IFDRational, st.integers(0, 200), st.integers(0, 2))
VALUES = (
    CLOCKS
    | CLOCKS.map(str.encode)
    | st.lists(NUMBER, max_size=4).map(tuple)
    | made_of("43", "-", ",", ".5", "N", "W", "V", "9" * 400, " ", most=5)
    | st.none()
)
KEYS = (
    "exif:DateTimeOriginal exif:OffsetTimeOriginal exif:DateTimeDigitized exif:GPSTimeStamp exif:GPSDateStamp exif:Make"
    " exif:Model exif:GPSLatitude exif:GPSLongitude exif:GPSLatitudeRef xmp:DateCreated xmp:CreateDate xmp:GPSTimeStamp"
    " xmp:GPSLatitude xmp:GPSLongitude iptc:DateCreated iptc:TimeCreated png:CreationTime"
).split()


@FUZZ
@given(st.fixed_dictionaries({}, optional=dict.fromkeys(KEYS, VALUES)))
def test_any_tags_give_a_possible_time_place_and_camera_or_none(tags):
    taken, (latitude, longitude) = time_taken(tags, "a.jpg"), position_of(tags) or (0, 0)
    assert taken.when is None or 1826 <= taken.when.year <= datetime.now().year + 1
    assert max(abs(latitude) / 90, abs(longitude) / 180, abs(taken.utc_offset_minutes or 0) / 840) <= 1
    assert (camera_of(tags) or "").isprintable()


@FUZZ
@given(MOMENTS, st.sampled_from(["IMG_%Y%m%d_%H%M%S.jpg", "Shot %Y-%m-%d at %I.%M.%S %p.png", "%Y-%m-%d %H.%M.%S-2"]))
def test_a_time_in_a_name_or_a_tag_is_read_back(when, pattern):
    when += timedelta(
        seconds=(when.month, when.day, when.second) == (1, 1, 0)
    )  # New Year's midnight is an unset clock.
    assert time_taken({}, when.strftime(pattern)).when == when
    assert time_taken({"exif:DateTimeOriginal": f"{when:%Y:%m:%d %H:%M:%S}"}, "IMG_19990101.jpg").when == when


@FUZZ
@given(st.sampled_from([-90, -16.8, -0.2, -0.0, 0.3, 51.5, 90]), st.floats(-180, 180) | st.sampled_from([-78.5, 32.6]))
def test_any_position_has_a_named_town_nearby_or_none(latitude, longitude):
    town = town_at(latitude, longitude)
    assert town is None or (town.name.strip() and 0 <= town.km < 60)
    assert town_at(latitude, 180) == town_at(latitude, -180)


# Books and manuscripts

LINES = made_of(
    *["\n", "\n\n", "\r\n", "    ", "# ", "---\n", "```", "> ", "- ", "*", "<!--", "-->", "&#xD800;", "&#0;", "[a](b)"],
    *["Chapter 1", "Chapter Two", "Prologue", "Contents", "by ", "Ann Moss", "THE RIVER", "It rained.", " and on"],
    *["title: x\n", "*** START OF THE PROJECT GUTENBERG EBOOK\n", "*** END OF THE PROJECT GUTENBERG EBOOK\n"],
    most=25,
)
MARKUP = made_of(
    *"<p> </p> <h1> </h1> <br> <nav> </nav> <script> <![ <![CDATA[ ]]> <!-- <? < &#xD800; &#99999999; &amp".split(),
    *['<p epub:type="toc">', "<a b", "It rained.", "by Ann Moss", "+2AA-", "\\ud800"],
)
PROSE = st.lists(st.text("abcé美", min_size=1, max_size=8).map("{}x".format), min_size=1, max_size=6).map(" ".join)


def check_book(path):
    with suppress(PhotoError):
        book = read_book(path, path.name)
        assert (book.title + book.author).isprintable()
        assert book.paragraphs
        assert all(one.encode() and one == " ".join(one.split()) for one in book.paragraphs)


@FUZZ
@given(LINES, st.sampled_from([".txt", ".md"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_any_text_file_gives_tidy_paragraphs_and_chapters_or_a_cause(saved, text, ending, encoding):
    path = saved(f"book{ending}", text.encode(encoding, "replace"))
    check_book(path)
    found = read_documents([Upload(path, path.name)])
    assert len(found.documents) + len(found.rejected) == 1
    for document in found.documents:
        assert all(chapter and set(chapter.split()) <= set(document.text.split()) for chapter in chapters_of(document))


@FUZZ
@given(st.lists(st.tuples(PROSE, st.sampled_from(["\n", ".\n", ".\n\n", "\r\n", ".\n    ", "\n\t"]))), st.booleans())
def test_no_layout_loses_or_moves_a_word(lines, lists):
    text = "".join(line + end for line, end in lines)
    assert " ".join(paragraphs_of(text, lists=lists)).split() == text.split()


@FUZZ
@given(MARKUP, st.sampled_from(["utf-8", "latin-1", "utf-16", "utf-7", "unicode_escape", "zlib", "none"]))
@example("It +2AA- rained.", "utf-7")
def test_any_page_of_an_epub_gives_tidy_paragraphs_or_a_cause(saved, markup, encoding):
    page = f'<?xml version="1.0" encoding="{encoding}"?><body>{markup}'
    check_book(saved("book.epub", epub_of([""], {"OPS/text/p 0.xhtml": page})))


@settings(FUZZ, max_examples=FUZZ.max_examples // 8)
@given(st.lists(st.tuples(PROSE, st.sampled_from(["", " <b> &amp;", " *so*", ' "hi"'])).map("".join), min_size=1))
def test_epub_and_word_give_back_their_paragraphs(saved, tmp_path, paragraphs):
    from docx import Document

    document = Document()
    for text in paragraphs:
        document.add_paragraph(text[:2]).add_run(text[2:]).bold = True
    document.save(tmp_path / "book.docx")
    epub = saved("book.epub", epub_of([f"<p><i>{text[:1]}</i>{escape(text[1:])}</p>" for text in paragraphs]))
    assert read_book(epub, epub.name).paragraphs == paragraphs
    assert read_book(tmp_path / "book.docx", "book.docx").paragraphs == paragraphs


# The turns file

JSON = st.recursive(
    st.none() | st.floats() | made_of("a", "\0", "\ud800", "x" * 300, "~nobody", most=2), st.lists, max_leaves=3
)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])


@FUZZ
@given(st.lists(st.text().map("{}.".format), min_size=1, max_size=4), ENCODINGS, st.sampled_from(["\n", "\r\n \r\n"]))
def test_a_turns_file_gives_back_its_messages(saved, texts, encoding, gap):
    lines = gap.join(json.dumps({"text": text}, ensure_ascii=False) for text in texts)
    assert [message.text for message in read_turns(saved("turns", lines.encode(encoding)))] == texts


@FUZZ
@given(st.dictionaries(st.sampled_from(["text", "attach", "attach", "other"]), JSON), st.integers(0, 3), ENCODINGS)
@example({"attach": ["x" * 300]}, 0, "utf-8")
def test_a_bad_line_of_a_turns_file_is_named(saved, record, cut, encoding):
    path = saved("turns", f'{{"text": "hello"}}\n{json.dumps(record)[: -cut or None] or "{"}'.encode(encoding))
    try:
        assert len(read_turns(path)) == 2
    except TalewrightError as error:
        assert "line 2: " in str(error)


# What models reply

LABELS = ["Name", "Looks", "Part 1"]
CHAT = made_of(
    *[*LABELS, ": ", ":", "**", "_", "# ", "1. ", "\n", "\n\n", "Sure, here it is:", "Let me know", "‘", "’", '"', "."],
    *["She has a long red tail.", " and then", "Bramble"],
    most=20,
)


@FUZZ
@given(CHAT)
def test_tidying_a_reply_makes_up_no_letter(reply):
    letters = iter(reply)
    assert all(letter in letters for letter in plain(reply) if letter.isalnum())


@FUZZ
@given(CHAT, st.booleans(), st.booleans())
def test_a_form_takes_only_whole_lines_from_any_reply(store, models, reply, small, cut_short):
    form = Form("recap", [Blank(label, lead="She" * (label == "Looks")) for label in LABELS], {"excerpt": "It rained."})
    sheet = _Sheet(bench_of(store, models), FakeModel(priming=small, strong=not small), form)
    if small:
        cue = sheet.request.watch(reply)
        assert cue is None or 0 <= cue.position <= len(reply)
    sheet.take_down(Reply(reply, cut_short=cut_short))
    assert all(is_whole(answer) and "\n" not in answer for answer in form.answers.values())


TOKEN = st.fixed_dictionaries({"token": st.sampled_from(["Yes", "Ġno", " ", None]), "logprob": st.floats(max_value=0)})


@FUZZ
@given(
    made_of("<think>", "</think>", "[THINK]", "<thi", "Yes", "no", " ", "We", "\n"),
    st.sampled_from(["", "We"]),
    st.lists(st.builds(lambda one, top: one | {"top_logprobs": top}, TOKEN, st.lists(TOKEN, max_size=3)), max_size=2),
)
def test_any_answer_of_an_endpoint_has_no_reasoning_tag_and_a_probability(raw, primer, tokens):
    answer = Answer(primer=primer, raw=raw, finish="stop", tokens=tokens)
    assert not any(tag in answer.text for tag in ("<think>", "</think>", "[THINK]"))
    assert 0 <= answer.yes <= 1


# Language


@FUZZ
@given(made_of(*"1958 0000 2024 31 30 02 13 / - . 's s 50 th".split(), " ", " ", " May ", " feb ", "about ", most=7))
def test_any_words_give_a_date_or_none_or_a_question(text):
    with suppress(RequestError):
        when, said = read_date(text) or (None, "")
        assert not said or str(when.year)[:3] in said


SAID = made_of(
    *"I we my me you was am 'm n't had been went see to and , . ? \" not dog a Ana Ana's who did".split(), gap=" "
)


@FUZZ
@given(SAID, st.sampled_from(["goat", "owl", "\\1", "İ", "("]))
def test_the_grammar_changes_no_quotation_and_no_name(text, new):
    text = f'Bramble said, "I was here." {text}'
    changed = [in_tense(text, "past"), in_tense(text, "present"), in_person(text, "second"), swapped(text, "dog", new)]
    for after in [*changed, in_person(text, "third", "Zoë")]:
        assert '"I was here."' in after
        assert after.count("Ana") == text.count("Ana")
    assert "dog" not in words(changed[-1])
