import os
import shutil
import signal
import socket
import sys
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from backends.models import Models
from evals.delays.replies import Replies
from evals.delays.server import MODEL, DelayedEndpoint
from jobs.batch.albums import Album
from jobs.batch.books import Origin, open_books
from jobs.batch.briefs import brief_in
from store.scratch import Scratch
from story.errors import ModelError, TalewrightError

ORIGIN = Origin(wishes="w", stamp="s", photos="p")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "books"


@pytest.fixture
def batch(talewright, albums, out, models, monkeypatch):
    monkeypatch.setattr("cli.batch.Models", lambda settings, home: models)
    return lambda *more: talewright("batch", albums, "--out", out, "--format", "html", "--json", *more)


def statuses(ran):
    return {record["album"]: record["status"] for record in ran.records[:-1]}


def names(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def at_endpoint(monkeypatch, url):
    monkeypatch.setattr("cli.batch.Models", Models)
    for role in ("VISION", "WRITER"):
        monkeypatch.setenv(f"TALEWRIGHT_{role}_URL", url)
        monkeypatch.setenv(f"TALEWRIGHT_{role}_MODEL", MODEL)


def test_each_folder_and_zip_and_the_loose_photos_get_a_pdf(batch, talewright, albums, add, out, home, fake):
    add("Rome 2024/a.jpg", "Rome 2024/day 2/b.jpg", "loose.jpg", ".thumbnails/c.jpg", "packed.jpg")
    (albums / "Rome 2024" / "film.mov").write_bytes(b"\0\0\0\x14ftypqt  ")
    (albums / "notes.pdf").write_bytes(b"%PDF-1.4")
    with ZipFile(albums / "Oslo.ZIP", "w") as archive:
        archive.write(albums / "packed.jpg", "Oslo/packed.jpg")
        archive.writestr("Oslo/Brief.txt", "With my sister Ingrid.")
    (albums / "packed.jpg").unlink()

    ran = talewright("batch", albums, "--out", out, "--dedication", "For Ana")

    assert ran.status == 0
    assert names(out) == ["Oslo.pdf", "Rome 2024.pdf", "albums.pdf"]
    assert f"[2/3] Rome 2024: wrote {out / 'Rome 2024.pdf'} (2 passages" in ran.out
    assert ran.out.endswith("3 albums: 3 written.\n")
    assert "Rome 2024: Left out film.mov: a video" in ran.err
    assert "For Ana" in "".join(page.extract_text() for page in PdfReader(out / "Oslo.pdf").pages)
    assert any("Ingrid" in request.prompt for request in fake.requests)
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_bad_albums_fail_alone_and_are_tried_again_last(batch, albums, add, out, fake):
    add("1 declined/a.jpg", "2 broken/a.jpg", "4 good/a.jpg")
    (albums / "2 broken/a.jpg").write_bytes((albums / "2 broken/a.jpg").read_bytes()[:30])
    (albums / "3 empty").mkdir()
    (albums / "5 cut.zip").write_bytes(b"PK\3\4 and no more")

    def decline(request):
        raise ModelError("The model declined.")

    fake.script["title"].append(decline)
    first = batch()
    assert first.status == 1
    errors = {record["album"]: record["error"] for record in first.records[:-1]}
    assert "declined" in errors["1 declined"]
    assert "No photo could be read. a.jpg" in errors["2 broken"]
    assert "holds no photos" in errors["3 empty"]
    assert "damaged" in errors["5 cut"]
    assert first.records[-1]["summary"].items() >= {"albums": 5, "written": 1, "failed": 4, "left": 0}.items()
    assert names(out) == ["4 good.html"]

    add("2 broken/a.jpg", "6 new/a.jpg")
    written = [album for album, status in statuses(batch()).items() if status == "written"]
    assert written == ["6 new", "1 declined", "2 broken"]


def test_a_second_run_does_only_what_changed(batch, talewright, albums, add, out, fake, tmp_path):
    add(*(f"{name}/a.jpg" for name in ("same", "touched", "photo", "brief", "deleted")))
    batch()
    fake.requests.clear()
    assert set(statuses(batch()).values()) == {"skipped"}
    assert not fake.requests

    os.utime(albums / "touched/a.jpg", (1, 1))
    add("photo/a.jpg")
    (albums / "brief/brief.txt").write_text("With Ana.", encoding="utf-8")
    (out / "deleted.html").unlink()
    assert {album for album, status in statuses(batch()).items() if status == "skipped"} == {"same", "touched"}
    assert len(names(out)) == 5

    moved = shutil.move(albums, tmp_path / "moved")
    again = talewright("batch", moved, "--out", out, "--format", "html", "--json")
    assert set(statuses(again).values()) == {"skipped"}


def test_other_options_make_the_book_again_and_another_format_adds_one(batch, add, out):
    add("trip/a.jpg")
    batch()
    assert statuses(batch("--dedication", "For Ana")) == {"trip": "written"}
    assert statuses(batch("--format", "epub")) == {"trip": "written"}
    assert statuses(batch("--dedication", "For Ana")) == {"trip": "skipped"}
    assert names(out) == ["trip.epub", "trip.html"]


def test_neither_a_strangers_file_nor_an_edited_book_is_overwritten(batch, add, out):
    add("trip/a.jpg")
    out.mkdir()
    (out / "trip.html").write_bytes(b"mine")
    batch()
    (out / "trip-2.html").write_bytes(b"edited")
    [record, _] = batch().records
    assert record["status"] == "skipped"
    assert "has changed since" in record["warnings"][0]

    add("trip/b.jpg")
    assert batch().records[0]["file"] == str(out / "trip-3.html")
    assert [(out / name).read_bytes() for name in ("trip.html", "trip-2.html")] == [b"mine", b"edited"]
    assert statuses(batch()) == {"trip": "skipped"}


def test_a_namesake_in_another_folder_gets_its_own_book(out, tmp_path):
    for family in ("Silva", "Berg"):
        with open_books(out, ".pdf") as books:
            album = Album("Rome", tmp_path / family / "Rome")
            assert not books.finished(album, "w", family, lambda: family)  # noqa: B023
            books.write(album, ORIGIN.but(photos=family), family.encode())
    assert [(out / name).read_bytes() for name in ("Rome.pdf", "Rome-2.pdf")] == [b"Silva", b"Berg"]


def test_a_kill_between_the_record_and_the_book_leaves_the_album_to_do(out, tmp_path):
    album = Album("Rome", tmp_path / "Rome")
    with open_books(out, ".pdf") as books:
        path = books.write(album, ORIGIN.but(wishes="old"), b"old")
        books.write(album, ORIGIN, b"new")
    path.write_bytes(b"old")
    with open_books(out, ".pdf") as books:
        assert not books.finished(album, "w", "s", lambda: "p")
        assert books.write(album, ORIGIN, b"new") == path


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text() | st.sampled_from(["a", "A", "a-2", "..", "CON", "é", "e\u0301", "é" * 255]), max_size=8))
def test_any_names_give_distinct_visible_files(tmp_path_factory, albums_named):
    out = tmp_path_factory.mktemp("books")
    with open_books(out, ".pdf") as books:
        paths = [books.write(Album(name, out / str(n)), ORIGIN, b"") for n, name in enumerate(albums_named)]
    assert len({path.name.casefold() for path in paths}) == len(names(out)) == len(albums_named)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_album_names_stay_text(batch, add, out):
    add("a\x1b[2J\nb/a.jpg", os.fsdecode(b"caf\xe9/a.jpg"), "What? *Now*/a.jpg")
    ran = batch()
    assert ran.status == 0
    assert "\x1b" not in ran.err
    assert len(names(out)) == 3
    assert set(statuses(batch()).values()) == {"skipped"}


@pytest.mark.parametrize("inside", ["books", "."])
def test_books_among_the_albums_are_not_taken_for_albums(batch, albums, add, inside):
    add("trip/a.jpg")
    for status in ("written", "skipped"):
        assert statuses(batch("--out", albums / inside, "--format", "markdown")) == {"trip": status}
    assert "trip.md" not in names(albums / inside)
    assert "pictures/001.jpg" in ZipFile(albums / inside / "trip.zip").namelist()


def test_refusals_come_before_any_work(batch, talewright, albums, add, out, fake):
    assert "holds no album" in batch().cause
    add("trip/a.jpg")
    assert "inside the album" in batch("--out", albums / "trip" / "books").cause
    assert "inside the album" in batch("--out", albums / "trip").cause
    assert "is not a folder" in talewright("batch", albums / "nowhere", "--out", out).cause
    assert "Cannot write to" in batch("--out", __file__).cause
    assert "--paper goes only" in batch("--paper", "a4").cause
    assert "only with --ray" in batch("--workers", "2").cause
    assert "HOST:PORT" in batch("--ray", "ray://head").cause
    with open_books(out, ".pdf"):
        assert "Another batch" in batch().cause
    assert names(albums / "trip") == ["a.jpg"]
    assert not fake.requests


def test_without_ray_it_says_how_to_install_it(batch, monkeypatch):
    monkeypatch.setattr("cli.batch.find_spec", lambda name: None)
    assert "talewright[ray]" in batch("--ray", "auto").cause


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("brief.txt", "utf-8-sig"), ("Brief.TXT", "utf-16"), ("brief.txt.txt", "cp1252"), ("brief.md", "utf-8")],
)
def test_a_brief_is_read_as_it_was_saved(albums, name, encoding):
    (albums / name).write_bytes("A day with Zoë.\r\nKeep it short.\r\n".encode(encoding))
    assert brief_in(albums) == "A day with Zoë.\nKeep it short."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("brief.rtf", b"{\\rtf1 Ana}", "not plain text"),
        ("brief.txt", b"{\\rtf1 Ana}", "not plain text"),
        ("brief.txt", b"\0\1\2\3", "not text"),
        ("brief.txt", b"a" * 200_001, "limit"),
    ],
    ids=range(4),
)
def test_a_brief_that_cannot_be_read_is_not_ignored(albums, name, data, cause):
    (albums / name).write_bytes(data)
    with pytest.raises(TalewrightError, match=cause):
        brief_in(albums)


def test_a_paid_endpoint_gets_nothing_without_yes(batch, add, monkeypatch):
    add("trip/a.jpg")
    with DelayedEndpoint(Replies("pass"), 0) as server:
        at_endpoint(monkeypatch, server.url)
        monkeypatch.setenv("TALEWRIGHT_WRITER_PAID", "true")
        monkeypatch.setenv("TALEWRIGHT_TOKEN_CEILING", "1000")  # So that the turn itself asks too.
        assert "may charge for the 1 album" in batch().cause
        assert server.calls == 0
        assert statuses(batch("--yes")) == {"trip": "written"}
        assert batch().status == 0


def test_an_endpoint_that_dies_ends_the_run_and_fails_no_album(batch, add, out, monkeypatch):
    class Dying(DelayedEndpoint):
        def finish_request(self, request, client_address):
            if not (out / "a.html").exists():
                super().finish_request(request, client_address)

    add("a/a.jpg", "b/a.jpg", "c/a.jpg", "d/a.jpg")
    with Dying(Replies("pass"), 0) as server:
        at_endpoint(monkeypatch, server.url)
        ran = batch()
    assert server.url in ran.cause
    assert ran.records[-1]["summary"].items() >= {"written": 1, "failed": 0, "left": 3}.items()
    assert "c: telling" not in ran.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_stopped_run_keeps_its_books_and_leaves_no_photo(batch, add, out, fake, home):
    def stop(request):
        if (out / "a.html").exists():
            fake.script["title"].clear()
            signal.raise_signal(signal.SIGTERM)
        return 'A Walk"'

    add("a/a.jpg", "b/a.jpg")
    fake.script["title"] += [stop] * 100
    ran = batch()
    assert ran.status == 130
    assert ran.records[-1]["summary"].items() >= {"written": 1, "left": 1}.items()
    assert not list(home.glob("scratch/*"))
    assert statuses(batch()) == {"a": "skipped", "b": "written"}


def test_the_photos_of_a_killed_run_go_at_the_next(batch, home):
    with Scratch(home) as scratch:
        pass
    scratch.folder.mkdir()
    (scratch.folder / "photo-0").write_bytes(b"photo")
    batch()
    assert not scratch.folder.exists()


def test_an_address_where_no_cluster_listens_is_named(batch, add, monkeypatch):
    pytest.importorskip("ray", reason="needs the extra `ray`")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    add("trip/a.jpg")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "Cannot join the Ray cluster" in batch("--ray", f"127.0.0.1:{closed.getsockname()[1]}").cause
