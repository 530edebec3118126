"""The turns file, the settings and a shelf's text, as people save them."""

import json

from tests.faults.capped import capped, on_linux, run
from tests.shelved import TALES, text_of

pytestmark = on_linux
ENCODINGS = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 from PowerShell": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "UTF-16 big endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
LAYOUTS = {
    "LF": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\r\n" + text.replace("\n", "\r\n \r\n"),
    "no last newline": lambda text: text.rstrip(),
}


def as_saved(path, text, *words):
    """What a command does with each form of the file."""

    def with_file(content):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return run(*words, "--json")

    return capped(
        lambda: {(e, name): with_file(ENCODINGS[e](LAYOUTS[name](text))) for e in ENCODINGS for name in LAYOUTS}
    )


def test_the_turns_file(tmp_path):
    texts = ["hello", "/title Zoë’s café"]
    lines = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    path = tmp_path / "turns.jsonl"
    for (encoding, layout), ran in as_saved(path, lines, "say", "--dry-run", "--turns", path).items():
        if encoding == "Windows-1252":
            assert f"line {4 if layout == 'blank lines' else 2}: not UTF-8" in ran.cause
        else:
            assert [one["text"] for one in ran.records] == texts, (encoding, layout)


def test_the_settings(home):
    text = json.dumps({"writer": {"model": "café", "url": "http://127.0.0.1:9/v1"}}, ensure_ascii=False, indent=2)
    forms = as_saved(home / "settings.json", text + "\n", "models")
    assert "caf\\u00e9" in forms["UTF-8", "LF"].out
    for (encoding, layout), ran in forms.items():
        if encoding == "Windows-1252":
            assert "not UTF-8" in ran.cause
        else:
            assert ran == forms["UTF-8", "LF"], (encoding, layout)


def test_a_book(tmp_path):
    """A book's id is made from its words."""
    text = text_of([*TALES, "Zoë’s café sold crêpes to everyone who came by."], title="Café Tales")
    path = tmp_path / "book.txt"
    first, *others = (ran.records for ran in as_saved(path, text, "library", "add", path).values())
    assert (first[0]["title"], first[0]["added"]) == ("Café Tales", True)
    assert others == [[first[0] | {"added": False}]] * 24
