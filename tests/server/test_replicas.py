"""Two replicas behind deploy/nginx.conf, on one PostgreSQL and one bucket."""

import signal
import socket
import ssl
import subprocess
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from store.site import Site
from tests import services
from tests.chat.conftest import browser  # noqa: F401
from tests.chat.doing import book_in, book_in_store, button, conversation_in, ended, photo_file, send
from tests.chat.running import ROOT
from tests.server.serving import PASSWORD, add_accounts, serving
from tests.server.teller import Teller

pytestmark = pytest.mark.browser

AROUND = """daemon off; master_process off; pid nginx.pid; events {}
http {
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
    include talewright.conf;
}"""


@contextmanager
def nginx(folder, port, replicas):
    program, openssl = services.program("nginx", "/usr/sbin"), services.program("openssl")
    making = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=test -addext"
    subprocess.run(
        [openssl, *making.split(), "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True
    )
    text = (ROOT / "deploy" / "nginx.conf").read_text("utf-8").replace("listen 443", f"listen 127.0.0.1:{port}")
    for ours, given in ((":8001", f":{replicas[0]}"), (":8002", f":{replicas[1]}"), ("/etc/talewright", str(folder))):
        text = text.replace(ours, given)
    (folder / "talewright.conf").write_text(text, "utf-8")
    (folder / "nginx.conf").write_text(AROUND, "utf-8")
    command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    service = services.Service(
        command, folder, lambda: socket.create_connection(("127.0.0.1", port)).close(), signal.SIGKILL
    )
    try:
        service.start()
        yield ssl.create_default_context(cafile=folder / "fullchain.pem")
    finally:
        service.stop()


@pytest.fixture(scope="module")
def pair(tmp_path_factory, postgres, s3):
    place, (port, *ports) = tmp_path_factory.mktemp("pair"), services.free_ports(3)
    origin = f"https://127.0.0.1:{port}"
    with ExitStack() as stack:
        trust = stack.enter_context(nginx(place, port, ports))
        teller = stack.enter_context(Teller())
        env = s3.variables() | teller.env | {"TALEWRIGHT_DATABASE_URL": stack.enter_context(postgres.database())}
        add_accounts(place, "ana", env=env)

        def start(name):
            options = ["--port", str(ports["ab".index(name)]), "--address", origin, "--proxy", "127.0.0.1"]
            return stack.enter_context(serving(place / name, *options, env=env))

        replicas = {name: start(name) for name in "ab"}
        yield SimpleNamespace(origin=origin, trust=trust, teller=teller, env=env, replicas=replicas, start=start)


@pytest.fixture
def stored(pair, home, monkeypatch):
    for name, value in pair.env.items():
        monkeypatch.setenv(name, value)
    with closing(Site.from_environment(home)) as site:
        yield site.store("ana")


@pytest.fixture
def sign_in(browser, pair):  # noqa: F811
    def signed_in(path="/", replica=None):
        context = stack.enter_context(browser.new_context(ignore_https_errors=True))
        context.set_default_timeout(60_000)
        if replica:
            context.add_cookies([{"name": "talewright_replica", "value": replica, "url": pair.origin}])
        page = context.new_page()
        page.goto(pair.origin + path)
        page.fill("[name=name]", "ana")
        page.fill("[name=password]", PASSWORD)
        button(page, "Sign in").click()
        expect(page.locator("#upload-button")).to_be_enabled()
        return page

    with ExitStack() as stack:
        yield signed_in


def replica_of(page):
    return next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "talewright_replica")


def test_a_classroom_behind_one_address_is_spread_and_each_browser_stays(pair):
    chosen = Counter()
    for _ in range(6):
        with httpx.Client(base_url=pair.origin, verify=pair.trust, trust_env=False) as client:
            chosen[client.get("/login").cookies["talewright_replica"]] += 1
            assert ["set-cookie" in client.get("/healthz").headers for _ in range(3)] == [False] * 3
    assert chosen == {"a": 3, "b": 3}


def test_a_large_photo_gets_through(pair):
    with httpx.Client(base_url=pair.origin, verify=pair.trust, trust_env=False, timeout=60) as client:
        assert "Secure" in client.post("/login", data={"name": "ana", "password": PASSWORD}).headers["set-cookie"]
        assert client.post("/project/file", files={"file": ("large.jpg", bytes(20 * 10**6))}).status_code == 200


def test_a_conversation_that_is_open_at_both_runs_one_turn_at_a_time(pair, sign_in, stored, tmp_path):
    here = sign_in(replica="a")
    with pair.teller.held():
        send(here, "Our day", [photo_file(tmp_path / "noon.jpg", "teal", 12)])
        assert pair.teller.holding.wait(60)
        conversation = conversation_in(here)
        there = sign_in(f"/thread/{conversation}", replica="b")
        expect(there.locator(".tw-reply")).to_have_attribute("data-status", "running")
        send(there, "/title Too Early")
        expect(ended(there, "failed", turn=2)).to_contain_text("Another turn is running")
    ended(here)
    ended(there)
    send(there, "/title In Time")
    expect(there.locator(".tw-book h2")).to_have_text("In Time")
    assert (replica_of(here), replica_of(there)) == ("a", "b")
    assert [turn.text for turn in stored.turns(conversation)] == ["Our day", "/title In Time"]


def test_when_a_replica_is_killed_in_a_turn_its_user_carries_on_at_the_other(pair, sign_in, stored, tmp_path):
    colours = {"morning": "gold", "evening": "navy", "night": "black"}
    photos = [photo_file(tmp_path / f"{name}.jpg", colours[name], 8 + 6 * at) for at, name in enumerate(colours)]
    messages = ["A day with my sister Ana", "/export html", "Add this photo"]
    page = sign_in()
    send(page, messages[0], photos[:1])
    ended(page)
    first, conversation, doomed = book_in(page)[1][0], conversation_in(page), replica_of(page)
    send(page, messages[1])
    ended(page, turn=2)
    book = downloaded(page)
    with pair.teller.held():
        send(page, messages[2], photos[1:2])
        assert pair.teller.holding.wait(60)
        expect(page.locator(".tw-draft").first).to_be_visible()
        pair.replicas[doomed].process.kill()

    ended(page, "stopped", turn=3)
    assert replica_of(page) != doomed
    expect(page.locator("[data-step-type=user_message]")).to_contain_text(messages)
    assert downloaded(page) == book
    send(page, "continue")
    ended(page, turn=4)
    title, spreads = book_in(page)
    assert (title, spreads) == book_in_store(stored, conversation)
    assert ([name for name, _ in spreads], spreads[0]) == (["morning.jpg", "evening.jpg"], first)

    # The socket stays where it is, so an upload must not go back to the replica that has returned.
    pair.replicas[doomed] = pair.start(doomed)
    send(page, "And this one", photos[2:])
    ended(page, turn=5)
    turns = stored.turns(conversation)
    assert [turn.status for turn in turns] == ["done", "done", "stopped", "done", "done"]
    kept = [stored.files.original(photo.id).read_bytes() for turn in turns for photo in turn.photos]
    assert kept == [path.read_bytes() for path in photos]


def downloaded(page):
    with page.expect_download() as download:
        page.locator(".tw-file a[download]").click()
    content = download.value.path().read_bytes()
    assert b"We walked up to the old" in content
    return content
