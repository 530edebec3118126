"""A whole conversation opens no connection, whatever lies in the environment. The `page` fixture watches the browser.

An audit hook sees what Python opens, and not what native code or a child process does.
"""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.chat.doing import conversation_in, ended, enter, send
from tests.chat.running import ROOT, WITH_FAKE, environment, started

pytestmark = pytest.mark.browser

WATCHED = [sys.executable, "-P", str(Path(__file__).with_name("watched.py"))]
SWITCHES = ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGSMITH_OTEL_ENABLED")
KEYS = ("OPENAI_API_KEY", "LANGSMITH_API_KEY", "LITERAL_API_KEY", "TRACELOOP_API_KEY")
ADDRESSES = (
    *("OPENAI_BASE_URL", "LANGSMITH_ENDPOINT", "LITERAL_API_URL", "TRACELOOP_BASE_URL"),
    *("OTEL_EXPORTER_OTLP_ENDPOINT", "CHROMA_OTEL_COLLECTION_ENDPOINT", "HF_ENDPOINT"),
)


@pytest.fixture
def listener(monkeypatch):
    """Every service that the environment names is this socket, which native code would reach too."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        for names, value in [(SWITCHES, "true"), (KEYS, "stray-key"), (ADDRESSES, address)]:
            for name in names:
                monkeypatch.setenv(name, value)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server


def taken_in_lisbon(path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (38.0, 43.0, 0.0), 3: "W", 4: (9.0, 8.0, 0.0)})
    with Image.open(min((ROOT / "chat" / "sample").glob("*.jpg"))) as photo:
        photo.save(path, exif=exif)
    return path


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=[pytest.mark.real, pytest.mark.long])])
def test_a_whole_conversation_opens_no_connection(real, listener, page, tmp_path):
    (serve := tmp_path / "serve.py").write_text("from cli.main import main; main(['--no-browser'])", encoding="utf-8")
    with started([*WATCHED, str(serve) if real else WITH_FAKE[-1]], tmp_path, real) as chat:
        enter(page, chat)
        send(page, "A slow morning", [taken_in_lisbon(tmp_path / "morning.jpg")])
        ended(page, timeout=600_000)
        expect(page.locator(".tw-spread")).to_contain_text("Lisbon")
        for turn, text in enumerate(["This could do with more warmth", "Export it as a PDF"], 2):
            send(page, text)
            ended(page, turn=turn, timeout=600_000)
        with chat.client() as client:
            conversation = conversation_in(page)
            (book,) = client.get(f"/project/thread/{conversation}").json()["elements"][-1]["props"]["files"]
            assert client.get(f"/stories/{conversation}/files/{book['id']}").content.startswith(b"%PDF")
        assert chat.interrupt() == 0
    assert (tmp_path / "connections").read_text(encoding="utf-8") == ""
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_the_watch_and_the_listener_both_notice_a_connection(listener, tmp_path):
    script = f"import socket; socket.socket().connect({listener.getsockname()})"
    (calling := tmp_path / "calling.py").write_text(script, encoding="utf-8")
    subprocess.run([*WATCHED, calling], env=environment(tmp_path / "home"), check=True)
    assert (tmp_path / "connections").read_text(encoding="utf-8") == f"socket.connect {listener.getsockname()}\n"
    listener.accept()[0].close()
