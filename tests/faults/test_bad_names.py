"""Odd file names stay text, all the way to the terminal, the store and the book."""

import os
import re
import unicodedata
from zipfile import ZipFile

import pytest
from defusedxml.ElementTree import fromstring

from cli.main import main
from tests.faults.bad_files import filled, picture
from tests.faults.capped import capped, on_linux, run

pytestmark = on_linux
APART = unicodedata.normalize("NFD", "Zoë café.jpg")
KEPT = [
    "<img src=x onerror=alert(1)>.jpg",
    "![x](y) **bold** `code` #1.jpg",
    "{{ 7 * 7 }} {0} %s $HOME.jpg",
    "'; DROP TABLE turns; --.jpg",
    '"quoted" & <b>.jpg',
    "-rf.jpg",
    " space .jpg",
    APART,
    "x" * 251 + ".jpg",
    "写" * 83 + ".jpg",
    "\u200fשלום 👪.jpg",
]
NAMES = {name: name for name in KEPT} | {
    "two\nlines\r.jpg": "two\ufffdlines\ufffd.jpg",
    "\x1b[2J\x1b]0;title\x07.jpg": "\ufffd[2J\ufffd]0;title\ufffd.jpg",
    os.fsdecode(b"caf\xe9.jpg"): "caf\ufffd.jpg",
    "photo\u202egpj.exe": "photo\ufffdgpj.exe",
    "line\u2028break\uffff.jpg": "line\ufffdbreak\ufffd.jpg",
}
STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e]")


@pytest.fixture
def named(tmp_path):
    good = {f"good/{name}": picture(seed) for seed, name in enumerate(NAMES)}
    return filled(tmp_path / "named", good | {f"empty/{name}": b"" for name in NAMES})


@pytest.mark.parametrize("words", [["photos"], ["library", "add"]], ids=" ".join)
def test_in_a_listing(named, words):
    as_json, as_text = capped(lambda: (run(*words, named, "--json"), run(*words, named)))
    assert sorted(one["file"] for one in as_json.records) == sorted([*NAMES.values()] * 2)
    assert not STEERING.search(as_text.out + as_text.err)
    assert as_text.out.count("the file is empty\n") == len(NAMES)


def test_in_the_reply_the_store_and_each_export(named, tmp_path):
    endings = ["txt", "json", "md", "html", "epub", "docx", "talewright"]

    def tell_and_export():
        [told] = run("tell", named, "--brief", "One passage for every photo", "--json").records
        shown = [run(name, told["conversation"]) for name in ("show", "replay")]
        shown += [run("export", told["conversation"], tmp_path / f"book.{ending}") for ending in endings]
        [copy] = run("import", tmp_path / "book.talewright", "--json").records
        return told, shown, run("show", copy["conversation"], "--json").records[0]

    told, shown, imported = capped(tell_and_export)
    assert sorted(told["attached"]) == sorted(imported["attached"]) == sorted(NAMES.values())
    assert all(f"I left out {name}: the file is empty." in told["reply"].splitlines() for name in NAMES.values())
    assert [(ran.status, STEERING.search(ran.out + ran.err)) for ran in shown] == [(0, None)] * len(shown)
    # Not in the forked child, where Typst would wait for threads that an earlier test started.
    assert main(["export", told["conversation"], str(tmp_path / "book.pdf")]) == 0
    texts = {ending: (tmp_path / f"book.{ending}").read_text(encoding="utf-8") for ending in endings[:4]}
    assert not STEERING.search("".join(texts.values()))
    assert "onerror" in texts["txt"]
    assert "<img src=x" not in texts["html"] + texts["md"]
    for ending in ("epub", "docx"):
        with ZipFile(tmp_path / f"book.{ending}") as book:
            assert all(re.fullmatch(r"[\w./\[\]-]+", name, re.ASCII) for name in book.namelist())
            pages = [fromstring(book.read(name)) for name in book.namelist() if name.endswith(("ml", "opf"))]
        assert not [element for page in pages for element in page.iter() if "onerror" in element.attrib]


async def test_a_name_from_a_mac_is_found_as_it_is_typed(talk, tmp_path):
    await talk.say("", filled(tmp_path / "mac", {"a.jpg": picture(1), APART: picture(2), "zz.jpg": picture(3)}))
    turn = await talk.say("lock Zoë café.jpg")
    assert [(call.name, call.args) for call in turn.calls] == [("arrange", {"action": "lock", "photos": [2]})]
