import io
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest
from PIL import Image

from tests.pictured import picture_file
from tests.store.making import photo_folders
from tools.pictures.starter import CREDIT

LIGHT = """
import sys
from contextlib import suppress
from cli.main import main

for words in ["--help"], ["add", "--help"], ["list"], ["remove", "--all"]:
    with suppress(SystemExit):
        assert main(["library", *words]) == 0
print(sorted({"torch", "chromadb", "numpy", "langchain_core"} & set(sys.modules)))
"""


def zipped(members):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


BOOK = {
    **{f"book/19994-h/images/{n}.jpg": picture_file(n) for n in ("i001", "i001_th", "i002_th", "frontis", "title_th")},
    "../../i003_th.jpg": picture_file("astray"),
    "book/19994-h/images/i004_th.jpg": picture_file("cut")[:200],
    "book/cover.png": picture_file("cover", "PNG"),
    "book/README.rst": "A book",
}


@pytest.fixture(autouse=True)
def source(monkeypatch):
    """Stands in for the starter library's host, in every test here."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked += 1
            with suppress(ConnectionError):
                self.send_response(server.status)
                self.send_header("Content-Length", str(len(server.body) + server.missing))
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                time.sleep(server.delay)
                self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(asked=0, status=200, body=zipped(BOOK), missing=0, delay=0)
        monkeypatch.setenv("TALEWRIGHT_STARTER_URL", f"http://127.0.0.1:{server.server_port}/book.zip")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_pictures_are_added_once_listed_and_removed(library, album, models, store, source):
    added = library("add", album, album / "a.jpg", "--credit", "Ann", "--json")
    assert [(one["file"], one["added"], one["credit"]) for one in added.records] == [
        (f"{name}.jpg", True, "Ann") for name in "abc"
    ]
    assert (added.status, "Describing the pictures" in added.err) == (0, True)
    loads = models.loads
    assert [one["added"] for one in library("--json", "add", album).records] == [False] * 3
    assert models.loads == loads
    assert added.records[1]["caption"] in library("list").out
    removed = library("remove", "a.jpg", added.records[1]["id"][:6], "--json")
    assert [one["file"] for one in removed.records] == ["a.jpg", "b.jpg"]
    assert photo_folders(store) == {one["id"] for one in library("list", "--json").records} == {added.records[2]["id"]}
    assert library("remove", "--all").out == "Removed c.jpg.\n"
    assert "empty" in library("list").err
    assert (len(list(album.iterdir())), source.asked) == (3, 0)


def test_bad_files_are_named_while_the_rest_go_in(library, album, fake, tmp_path):
    (album / "cut.jpg").write_bytes((album / "a.jpg").read_bytes()[:200])
    (album / "more.zip").write_bytes(zipped({"../d.jpg": picture_file("d")}))
    Image.new("RGB", (50, 50), "white").save(album / "white.png")
    fake.script["subject"] = [" fox \x1b[2J."]
    ran = library("add", album, tmp_path / "gone", "--json")
    assert "2 files could not be used" in ran.cause
    assert {one["file"] for one in ran.records if "error" in one} == {"cut.jpg", "gone"}
    listed = library("list").out
    assert (listed.count("\n"), "white.png  (nothing to see)" in listed, "\x1b" in listed) == (5, True, False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "ACTION"),
        (["remove"], "--all"),
        (["remove", "b.jpg", "--all"], "--all"),
        (["remove", "b.jpg", "z.jpg"], "no 'z.jpg'"),
        (["remove", ""], "no ''"),
        (["remove", "a.jpg"], "could be 2 pictures"),
    ],
)
def test_an_unclear_removal_removes_nothing(library, album, tmp_path, words, cause):
    (tmp_path / "a.jpg").write_bytes(picture_file("other"))
    library("add", album, tmp_path / "a.jpg")
    assert cause in library(*words).cause
    assert len(library("list", "--json").records) == 4


def test_help_list_and_remove_import_nothing_heavy():
    done = subprocess.run([sys.executable, "-c", LIGHT], capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines()[-1] == "[]", done.stderr


def test_the_starter_brings_each_illustration_once_with_its_credit(library):
    ran = library("starter", "--json")
    assert ran.records[0]["reply"] == f"I added 4 pictures to the library: {CREDIT}. 1 picture could not be read."
    assert "Downloading" in ran.err
    assert "are in the library" in library("starter").out
    assert [(one["file"], one["credit"]) for one in library("list", "--json").records] == [
        (f"{name}.jpg", CREDIT) for name in ("frontis", "i001", "i002_th", "i003_th")
    ]


@pytest.mark.parametrize(
    ("answer", "limits", "cause"),
    [
        ({"status": 404}, {}, "answered 404"),
        ({"status": 302}, {}, "answered 302"),
        ({"missing": 10}, {}, "connection to 127.0.0.1 failed"),
        ({"body": b"<html>"}, {}, "not the book"),
        ({"body": zipped(BOOK)[:-50]}, {}, "damaged"),
        ({"body": zipped({"i001.jpg": picture_file("cut")[:200]})}, {}, "no picture that can be read"),
        ({}, {"MOST_BYTES": 1000}, "larger than the limit"),
        ({}, {"MOST_PICTURES": 2}, "not the book"),
        ({"delay": 1}, {"MOST_SECONDS": 0.5}, "took too long"),
    ],
)
def test_a_failed_download_names_its_cause_and_adds_nothing(library, store, source, monkeypatch, answer, limits, cause):
    vars(source).update(answer)
    for name, value in limits.items():
        monkeypatch.setattr(f"tools.pictures.starter.{name}", value)
    assert cause in library("starter").cause
    assert (photo_folders(store), source.asked) == (set(), 1)
