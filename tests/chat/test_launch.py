"""Both ways to start, each in a folder that holds somebody else's code and settings, and the guard on each."""

import http.client
import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from chat.launch import serve
from story.errors import TalewrightError
from tests.chat.running import SERVE, chainlit_run, environment, free_port, started

THEIRS = {
    "app.py": "raise SystemExit('imported from the current folder')",
    "tools/__init__.py": "raise SystemExit('imported from the current folder')",
    "chainlit.md": "Somebody else's welcome",
    "public/notes.txt": "Somebody else's notes",
    ".chainlit/config.toml": '[features]\nunsafe_allow_html = true\n[UI]\nname = "X"\n[meta]\ngenerated_by = "2.12.0"',
    ".env": "DATABASE_URL=nonsense\nLITERAL_API_KEY=nonsense\nDISCORD_BOT_TOKEN=nonsense\n"
    "CHAINLIT_AUTH_COOKIE_NAME=theirs\nTALEWRIGHT_WRITER_MODEL=from/dotenv",
}


@pytest.fixture(scope="module", params=["serve", "chainlit run"])
def launched(request, tmp_path_factory):
    place = tmp_path_factory.mktemp("launch")
    for name, text in THEIRS.items():
        (place / "current" / name).parent.mkdir(parents=True, exist_ok=True)
        (place / "current" / name).write_text(text, encoding="utf-8")
    before = set((place / "current").rglob("*"))
    command = SERVE if request.param == "serve" else chainlit_run("--port", str(free_port()))
    with started(command, place) as chat:
        with chat.client():
            pass
        yield chat
        assert chat.interrupt() == 0
    assert chat.log.read_text(encoding="utf-8") == ""
    assert list((chat.home / "scratch").iterdir()) == []
    # Chainlit's command writes its own folders before it reads app.py.
    assert request.param != "serve" or set(chat.folder.rglob("*")) == before


@pytest.fixture
def client(launched):
    with launched.client() as client:
        yield client


@pytest.fixture(scope="module")
def chainlit_routes():
    """Every route in Chainlit's source, so that none is forgotten here."""
    source = next(Path(folder, "chainlit", "server.py") for folder in sys.path if Path(folder, "chainlit").is_dir())
    found = re.findall(r'@router\.(\w+)\("([^"]+)"', source.read_text(encoding="utf-8"))
    assert len(found) > 30
    return {(method.upper(), re.sub(r"\{.*?\}", "x", path)) for method, path in found}


def cookie_of(client):
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}


def open_socket(chat, headers, origin):
    address = chat.origin.replace("http", "ws") + "/ws/socket.io/?EIO=4&transport=websocket"
    return connect(address, origin=origin, additional_headers=headers, proxy=None)


def test_the_link_gives_a_private_cookie_and_leaves_the_address(launched):
    with launched.client(let_in=False) as client:
        welcome = client.get(launched.link)
        assert {"HttpOnly", "SameSite=strict"} <= set(welcome.headers["set-cookie"].split("; "))
        assert welcome.headers["refresh"] == "0; url=/"
        assert client.get("/user").json()["identifier"] == "local"


def test_without_the_link_a_page_explains_and_every_route_refuses(launched, chainlit_routes):
    ours = {("GET", path) for path in ("/models", "/photos/x", "/stories/x/1", "/ws/socket.io/", "/docs")}
    with launched.client(let_in=False) as client:
        for path in ("/", "/?token=wrong", "/?token=é", "/thread/x"):
            page = client.get(path)
            assert (page.status_code, "Open Talewright with its link" in page.text) == (401, True)
        routes = (
            chainlit_routes | ours | {("POST", path) for path in ("/models/choose", "/stories/x/actions", "/import")}
        )
        assert {client.request(method, path).status_code for method, path in routes} == {401}


def test_the_routes_that_we_do_not_use_are_closed(client, chainlit_routes):
    unused = r"element|action|feedback|share|mcp|oauth|jwt|header|logout|copilot|file/|docs|openapi|events"
    routes = chainlit_routes | {("GET", "/docs"), ("GET", "/openapi.json")}
    answers = {client.request(method, path).text for method, path in routes if re.search(unused, path)}
    assert answers == {'{"detail":"Not found."}'}


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.test"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_a_request_from_elsewhere_is_refused_even_with_the_cookie(client, headers):
    for path in ("/user", "/ws/socket.io/?EIO=4&transport=polling"):
        refusal = client.get(path, headers=cookie_of(client) | headers)
        assert refusal.status_code == 403
        assert "access-control-allow-origin" not in refusal.headers


def test_the_socket_needs_the_cookie_our_origin_and_our_host(launched, client):
    for headers, origin in [({}, launched.origin), (cookie_of(client), "http://127.0.0.1:1")]:
        with pytest.raises(InvalidStatus, match="403"), open_socket(launched, headers, origin):
            pass
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as ours, pytest.raises(InvalidStatus):
        address = "ws://other.test/ws/socket.io/?EIO=4&transport=websocket"
        connect(address, sock=ours, origin="http://other.test", additional_headers=cookie_of(client))


@pytest.mark.parametrize(("session", "answer"), [("a-session", "40"), ("not/a/name", "44")])
def test_the_socket_takes_only_a_plain_session_name(launched, client, session, answer):
    with open_socket(launched, cookie_of(client), launched.origin) as opened:
        opened.recv()
        opened.send("40" + json.dumps({"sessionId": session, "clientType": "webapp"}))
        assert opened.recv().startswith(answer)


def test_an_oversized_upload_is_refused_before_it_is_sent(client):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port)
    connection.request("POST", "/project/file", headers=cookie_of(client) | {"Content-Length": "101000000"})
    with connection.getresponse() as refusal:
        assert (refusal.status, b"100 MB" in refusal.read()) == (413, True)
    connection.close()


def test_the_page_names_no_other_host_and_allows_none(client):
    page = client.get("/")
    assert "/assets/" in page.text
    assert "//" not in page.text
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"\*|https?:|wss?:", policy)


def test_nothing_in_the_current_folder_has_a_say(client):
    settings = client.get("/project/settings").json()
    assert settings["ui"]["name"] == "Talewright"
    assert settings["markdown"].startswith("# Talewright")
    assert not settings["features"]["unsafe_allow_html"]
    assert client.get("/public/notes.txt").status_code == 404
    assert client.post("/project/threads", json={"pagination": {"first": 1}, "filter": {}}).json()["data"] == []
    models = client.get("/models").json()
    assert (models["chosen"], models["overrides"], models["loading"]) == (False, [], None)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(TalewrightError, match=f"Cannot listen on port {port}.*--port"):
            serve(port, False)


def test_chainlit_run_refuses_a_host_that_others_could_reach(tmp_path):
    command = chainlit_run("--host", "0.0.0.0", "--port", str(free_port()))
    options = {"cwd": tmp_path, "env": environment(tmp_path / "home"), "encoding": "utf-8", "timeout": 120}
    refused = subprocess.run(command, capture_output=True, **options)
    assert (refused.returncode, "serves this computer only" in refused.stderr) == (1, True)


def test_two_chats_share_a_data_folder_and_a_browser_but_not_a_key(chat):
    with started(SERVE, chat.home.parent) as second, chat.client() as client:
        client.post("/project/file", files={"file": ("a.jpg", b"bytes")})
        assert client.get(f"{second.origin}/user").status_code == 401
        client.get(second.link)
        assert [client.get(f"{one.origin}/user").status_code for one in (chat, second)] == [200, 200]
        assert second.interrupt() == 0
        assert [path.read_bytes() for path in chat.home.glob("scratch/*/upload-*")] == [b"bytes"]


def test_the_page_is_served_without_torch_or_the_agent(tmp_path):
    script = (
        "import sys, uvicorn; from chat.launch import serve;"
        "uvicorn.Server.run = lambda *_: print(sorted({'torch', 'langgraph'} & set(sys.modules))); serve(None, False)"
    )
    options = {"cwd": tmp_path, "env": environment(tmp_path / "home"), "encoding": "utf-8"}
    assert subprocess.check_output([sys.executable, "-c", script], **options) == "[]\n"
