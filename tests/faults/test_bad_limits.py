"""Each limit of the design, just under and just over, and messages of awkward shape."""

import asyncio
import json
import os
from contextlib import closing
from unittest.mock import patch

import pytest
from PIL import Image

from store.store import Store
from tests.fake import FakeModel, FakeModels
from tests.faults.bad_files import filled, picture
from tests.faults.capped import allow, capped, command, on_linux, run
from tests.talk import Talk

pytestmark = on_linux
UNITS = [
    *("a", "A", "1", " ", "\n", ".", ",", '"', "“", "'a ", "(", "-", "_a", "e\u0301", "👪", "\0", "a-", "1,", "a: "),
    *("a ", "A ", "make it shorter and ", "not ", "with my sister Ana, ", "1. a\n", "Go. ", "5 stars ", "once upon "),
]


def undecoded(*words):
    with patch("photos.intake.decode", lambda *_, **__: pytest.fail("A photo was decoded.")):
        return run(*words)


def test_100_megabytes(tmp_path):
    for seed, (name, size) in enumerate({"under.jpg": 100_000_000, "over.jpg": 100_000_001}.items()):
        os.truncate(filled(tmp_path, {name: picture(seed)}) / name, size)
    [told] = command("tell", tmp_path, "--json", megabytes=300).records
    assert told["attached"] == ["under.jpg"]
    assert told["rejected"] == [{"file": "over.jpg", "error": "larger than the limit of 100 MB a photo"}]


def test_250_megapixels(tmp_path):
    capped(lambda: Image.new("L", (20_000, 12_500), 128).save(tmp_path / "under.jpg"))
    under = (tmp_path / "under.jpg").read_bytes()
    filled(tmp_path, {"over.jpg": under.replace((12_500).to_bytes(2), (12_501).to_bytes(2), 1)})
    [told] = command("tell", tmp_path, "--json", megabytes=300).records
    assert told["attached"] == ["under.jpg"]
    assert told["rejected"] == [{"file": "over.jpg", "error": "larger than the limit of 250 megapixels a photo"}]


@pytest.mark.long
def test_200_photos_a_message_and_1000_a_conversation(tmp_path):
    filled(tmp_path, {f"{seed // 200}/{seed}.jpg": picture(seed) for seed in range(1001)})
    send = ["say", "/help", "--json", "--attach"]

    def fill():
        assert "limit of 200 photos a message" in undecoded("tell", tmp_path / "0", tmp_path / "5").cause
        assert "limit of 200 photos a message" in undecoded(*send, tmp_path / "0", "--attach", tmp_path / "5").cause
        assert run("list", "--json").records == []
        to = ["--to", run(*send, tmp_path / "0").records[0]["conversation"]]
        assert [len(run(*send, tmp_path / n, *to).records[0]["attached"]) for n in "1234"] == [200] * 4
        for dry in ([], ["--dry-run"]):
            assert "1,001 photos, and a conversation holds 1,000" in undecoded(*send, tmp_path / "5", *to, *dry).cause
        return run(*send, tmp_path / "0" / "0.jpg", *to).records

    [again] = capped(fill, seconds=60)
    assert (again["turn"], again["status"]) == (6, "done")


@pytest.mark.parametrize("way", ["say", "tell", "turns"])
def test_50000_characters(tmp_path, way):
    filled(tmp_path, {"a.jpg": picture()})

    def send(count):
        text = ("We saw 👪 there. " * 4000)[:count]
        (tmp_path / "turns.jsonl").write_text(json.dumps({"text": text}), encoding="utf-8")
        words = {"say": [text], "tell": [tmp_path, "--brief", text], "turns": ["--turns", tmp_path / "turns.jsonl"]}
        return run("tell" if way == "tell" else "say", *words[way], "--json")

    over, listed, under = capped(lambda: (send(50_001), run("list", "--json"), send(50_000)))
    assert "50,000" in over.cause
    assert listed.records == []
    assert (under.status, len(under.records[0]["text"])) == (0, 50_000)


def turns_after(home, texts, opening, *paths):
    """Each text as the next message after the opening, on a branch of its own."""

    async def converse():
        with closing(Store(home)) as store:
            talk = Talk(store, FakeModels(FakeModel()))
            await talk.say(opening, *paths)
            for text in texts:
                allow(8)
                await talk.say(text, after=1)
            return [(turn.status, turn.text) for turn in store.turns(talk.id)[1:]]

    return asyncio.run(converse())


@pytest.mark.parametrize(
    ("state", "units"),
    [
        ("memoir", [" ", "-", "a"]),
        *(pytest.param(one, UNITS, marks=pytest.mark.long) for one in ("empty", "memoir", "fiction")),
    ],
)
def test_the_longest_message_in_awkward_shapes(home, album, state, units):
    """One pattern that is quadratic in any of these would pass the cap for a message."""
    texts = [f"x{(unit * 50_000)[:49_998]}x" for unit in units]
    opening = {"empty": ["hello"], "memoir": ["Our day", album], "fiction": ["Write a short story about a fox"]}[state]
    assert capped(lambda: turns_after(home, texts, *opening)) == [("done", text) for text in texts]


def test_a_nul_and_half_a_character(home, album):
    texts = ["\0", "call it A\0B", "remember that \0 is here", "\ud83d", "call it A\udc80B", "/title \ud83d\0"]
    kept = [("done", text.encode(errors="replace").decode()) for text in texts]
    assert capped(lambda: turns_after(home, texts, "Our \0 day \ud83d", album)) == kept
    assert "terminal's encoding" in command("say", os.fsdecode(b"caf\xe9")).cause
