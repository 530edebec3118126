"""A key goes to its own endpoint alone, and is written nowhere but in the settings."""

import asyncio
import io
import logging
import zipfile
from contextlib import ExitStack, closing
from urllib.parse import quote

import pytest

from backends.choose import try_painter
from backends.endpoint.server import Server
from cli.main import main
from store.settings import load_settings, save_settings
from store.store import Store
from story.errors import StoreError
from story.settings import ModelChoice, Settings, clean_key
from tests.fake import FakeEmbedder
from tests.faults.served import Served
from tests.mock_endpoint import Failure, MockEndpoint, Stream

KEYS = {"vision": "sk-QzWxEcRv/TbYnUm+1", "writer": "sk-LpKoJiHu/GyFtDr+2", "painter": "sk-MaNsBdVf/CgXhZj+3"}


def opened(data):
    """The bytes, and those of each member if they are a ZIP."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


async def _embedder(*_):
    return FakeEmbedder()


@pytest.fixture
def servers(home):
    with ExitStack() as stack:
        servers = {role: stack.enter_context(MockEndpoint(key=key)) for role, key in KEYS.items()}
        choices = {role: ModelChoice(model=one.model, url=one.url, key=one.key) for role, one in servers.items()}
        save_settings(home, Settings(**choices))
        yield servers


def test_three_keys_through_a_conversation_whose_servers_repeat_them(
    servers, home, album, tmp_path, monkeypatch, caplog, capfd
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr("backends.models.Models.embedder", _embedder)
    served = {role: Served(servers[role]) for role in ("vision", "writer")}
    with MockEndpoint() as stray:
        for name, value in {"API_KEY": "sk-stray", "ORG_ID": "org-stray", "BASE_URL": stray.url}.items():
            monkeypatch.setenv(f"OPENAI_{name}", value)
        assert main(["tell", str(album / "a.jpg")]) == 0
        asyncio.run(try_painter(load_settings(home).painter))
        with closing(Store(home)) as store:
            [conversation] = [one.id for one in store.conversations()]
        key = KEYS["writer"]
        for echo in (
            Failure(400, f"Bad header: Bearer {key}"),
            Failure(403, f"The key {key[:12]}*** has no credit"),
            Failure(500, f"See ?key={quote(key, safe='')}"),
            Failure(307, key, {"Location": f"{stray.url}/chat/completions"}),
            Stream(error=f"Upstream refused {key}"),
            Stream(deltas=[{"refusal": f"Not with {key}"}]),
        ):
            served["writer"].fault = lambda *_, echo=echo: echo
            assert main(["say", "Make it funnier", "--to", conversation]) != 0
        servers["writer"].pages["/v1/models"] = Failure(403, f"No list for {key}")
        for words in (["doctor"], ["models", "--json"], ["models", "--list", "--url", servers["writer"].address]):
            main(words)
        assert main(["replay", conversation]) == 0
        books = [tmp_path / f"book.{suffix}" for suffix in ("talewright", "json", "html", "epub")]
        assert [main(["export", conversation, str(book)]) for book in books] == [0] * len(books)
        assert stray.seen == []
    for role, server in servers.items():
        assert {seen.headers["authorization"] for seen in server.seen} == {f"Bearer {KEYS[role]}"}
        assert "stray" not in repr(server.seen)
    files = [*books, *(path for path in home.rglob("*") if path.is_file() and path.name != "settings.json")]
    printed = "".join(capfd.readouterr())
    written = b"".join([printed.encode(), caplog.text.encode(), *(opened(path.read_bytes()) for path in files)])
    assert printed.count("[key]") >= 6
    assert "DEBUG" in caplog.text
    assert [key for key in KEYS.values() if key[3:11].encode() in written] == []


@pytest.mark.parametrize("role", KEYS)
def test_a_new_address_for_a_role_gets_no_old_key(servers, home, role):
    with MockEndpoint() as other:
        assert main(["models", "--role", role, "--url", other.address, "--model", other.model]) == 0
    assert other.seen
    assert not any("authorization" in seen.headers for seen in other.seen)
    assert getattr(load_settings(home), role).key is None


@pytest.mark.parametrize("role", KEYS)
def test_a_key_in_the_environment_needs_its_address_there(servers, home, monkeypatch, role):
    """Or it would follow the saved address wherever that is changed to."""
    monkeypatch.setenv(f"TALEWRIGHT_{role.upper()}_KEY", "sk-new")
    with pytest.raises(StoreError, match=f"TALEWRIGHT_{role.upper()}_URL"):
        load_settings(home)
    monkeypatch.setenv(f"TALEWRIGHT_{role.upper()}_URL", servers[role].address)
    assert getattr(load_settings(home), role) == ModelChoice(model="mock-model", url=servers[role].url, key="sk-new")


@pytest.mark.parametrize("form", ["http://me:{}@{}", "{1}/v1?key={0}", "{1}#{0}"])
def test_a_key_in_an_address_is_refused_unsent_and_unrepeated(capfd, form):
    with MockEndpoint() as server:
        assert main(["models", "--list", "--url", form.format("sk-secret", server.address)]) == 1
    assert server.seen == []
    assert "sk-secret" not in "".join(capfd.readouterr())


def test_a_short_key_is_hidden_and_other_words_stay():
    assert Server("http://localhost/v1", clean_key("abc1")).quote("Bad key 'abc1' given") == "Bad key [key] given"
