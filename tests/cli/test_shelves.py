import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cli.library_bench import WithoutWriter
from story.settings import ModelChoice, Settings
from tests.shelved import CASES, TALES, epub_of, from_gutenberg, text_of


@pytest.fixture
def books(tmp_path):
    folder = tmp_path / "books"
    for name, data in {
        "Fairy-Tale/river.txt": text_of(TALES).encode(),
        "mystery/Fog/fog.epub": epub_of([f"<p>{one}</p>" for one in CASES], title="Fog", author="Bo Lind"),
        "mystery/Fog/metadata.opf": b"<package/>",
        "README.md": b"These are the books that we keep in the hall.",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    """Stands in for Project Gutenberg's mirror, in every test here."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            usual = from_gutenberg(f"{TALES[0]}\n\nThe miller counted {self.path.split('/')[3]} sacks.").encode()
            status, body = server.answers.get(len(server.asked), (200, usual))
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers = [], {}
        monkeypatch.setenv("TALEWRIGHT_GUTENBERG_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr("tools.borrowing.starter.PAUSE", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_books_go_on_their_folders_shelves_and_load_no_large_model(library, books, album, models, mirror):
    (album / "a.jpg").rename(books / "mystery/Fog/cover.jpg")
    added = library("add", books, "--json")
    assert [(one["kind"], one["genre"], one["title"], one["author"], one["added"]) for one in added.records] == [
        ("book", "fairy tale", "River Tales", "Ann Moss", True),
        ("book", "mystery", "Fog", "Bo Lind", True),
    ]
    assert (added.status, models.loads, mirror.asked) == (0, 0, [])
    assert "Shelf mystery: 1 book" in library("list").out
    assert [one["title"] for one in library("list", "--genre", "Mystery", "--json").records] == ["Fog"]
    assert library("remove", "river tales").out == "Removed River Tales.\n"
    assert "no shelf 'travel'" in library("remove", "--genre", "travel").cause
    assert library("remove", "--genre", "mystery").out == "Removed Fog.\n"
    assert "empty" in library("list").err


def test_the_same_book_comes_once_and_can_be_relabelled(library, books, tmp_path):
    (tmp_path / "again.md").write_bytes(text_of(TALES).replace("\n", "\r\n").encode("utf-16"))
    library("add", books)
    assert "It had 1 already" in library("add", tmp_path / "again.md").err
    assert "--title is for one book" in library("add", books, "--title", "Mine").cause
    library("add", tmp_path / "again.md", "--genre", "bedtime", "--title", "Mine")
    listed = library("list", "--json").records
    assert [(one["genre"], one["title"]) for one in listed] == [("bedtime", "Mine"), ("mystery", "Fog")]


def test_a_folder_of_both_with_bad_files(library, album, tmp_path):
    assert "are for books" in library("add", album, "--genre", "travel").cause
    (album / "a.txt").write_text("This one was taken from the old bridge.")
    (album / "long.epub").write_bytes(epub_of([f"<p>{one}</p>" for one in TALES * 9]) + b"\0" * 2000)
    (album / "cut.epub").write_bytes(b"PK\x03\x04" + b"\0" * 3000)
    (tmp_path / "list.txt").write_text("eggs\nmilk\n")
    ran = library("add", album, tmp_path / "list.txt", tmp_path / "gone.txt", "--json")
    assert "3 files could not be used" in ran.cause
    assert [one["file"] for one in ran.records if "error" in one] == ["cut.epub", "list.txt", "gone.txt"]
    assert [one["kind"] for one in library("list", "--json").records] == ["picture"] * 3 + ["book"]
    assert len(library("remove", "--all", "--json").records) == 4


def test_an_interrupted_add_carries_on(library, books, models, monkeypatch):
    embed, seen = models.fake_embedder.embed, []

    async def interrupted(texts, keep=False):
        if TALES[5] in texts and not seen.count("stop"):
            seen.append("stop")
            raise KeyboardInterrupt
        seen.extend(texts)
        return await embed(texts)

    monkeypatch.setattr("tools.borrowing.indexing._BATCH", 4)
    monkeypatch.setattr(models.fake_embedder, "embed", interrupted)
    assert "carry on" in library("add", books).err
    assert library("add", books).status == 0
    assert [seen.count(sentence) for sentence in TALES + CASES] == [1] * 14


async def test_the_writer_is_not_loaded_for_pictures(home, fake, monkeypatch):
    opened = []

    async def open_model(choice, _):
        opened.append(choice.model)
        return fake

    monkeypatch.setattr("backends.models.open_model", open_model)
    await WithoutWriter(Settings(profile="small", vision=ModelChoice(model="eyes")), home).load()
    assert opened == ["eyes"]


def test_the_starter_shelves_come_once_with_their_credits(library, mirror, store, models):
    assert "are fairy tale, adventure" in library("starter", "--genre", "horror").cause
    assert "1 book" in library("starter", "--genre", "romance").out
    assert mirror.asked == ["/cache/epub/105/pg105.txt"]
    assert [book.credit for book in store.shelves.books()] == ["Persuasion, by Jane Austen"]
    assert "6 books" in library("starter", "--books").out
    assert "on their shelves" in library("starter", "--books").out
    assert (len(mirror.asked), models.loads) == (7, 0)
    assert not {"gutenberg", "donations"} & store.shelves.counts("").keys()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((429, b""), "answered 429"),
        ((302, b""), "answered 302"),
        ((200, b"<p>Log in to the network.</p>"), "not a book"),
    ],
)
def test_a_failed_download_stops_and_keeps_what_came(library, mirror, store, answer, cause):
    mirror.answers[2] = answer
    assert cause in library("starter", "--books").cause
    assert (len(mirror.asked), len(store.shelves.books())) == (2, 1)
    assert "6 books" in library("starter", "--books").out
