"""Every route that the running app has, without the token; and what a page of another origin can do in Chromium."""

import json
import re
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.chat.doing import enter, told
from tests.chat.running import started

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")

ATTEMPTS = """async ([origin, conversation, photo]) => {
    const outcome = (thing, success) => new Promise((resolve) => {
        thing[success] = () => resolve(true);
        thing.onerror = () => resolve(false);
    });
    const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
    const read = (path, options) =>
        fetch(origin + path, { credentials: "include", ...options }).then((answer) => answer.ok, () => false);
    const branch = `/stories/${conversation}/1/branch`;
    const socket = "/ws/socket.io/?EIO=4&transport=";
    const json = { "Content-Type": "application/json" };
    const name = JSON.stringify({ threadId: conversation, name: "Renamed" });

    await read(branch, { method: "POST", mode: "no-cors" });
    const posted = outcome(add("iframe", { name: "answer" }), "onload");
    add("form", { method: "post", action: origin + branch, target: "answer" }).submit();
    await posted;
    await outcome(add("iframe", { src: `${origin}/thread/${conversation}` }), "onload");
    return {
        story: await read(`/stories/${conversation}/1`),
        rename: await read("/project/thread", { method: "PUT", headers: json, body: name }),
        socket: await outcome(new WebSocket(origin.replace("http", "ws") + socket + "websocket"), "onopen"),
        image: await outcome(add("img", { src: `${origin}/photos/${photo}` }), "onload"),
        script: await outcome(add("script", { src: `${origin}/public/dom.js` }), "onload"),
    };
}"""


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    command = [sys.executable, "-P", str(Path(__file__).with_name("with_routes.py"))]
    with started(command, tmp_path_factory.mktemp("guard")) as running:
        yield running
        assert running.log.read_text(encoding="utf-8") == ""


@pytest.fixture(scope="module")
def paths(chat):
    """Each also with a slash at its end, which is how a mount is reached."""
    table = [path for _, path in json.loads(chat.home.with_name("routes.json").read_text(encoding="utf-8"))["routes"]]
    assert {"/ws/socket.io", "/project/element", "/docs", "/import", "/photos/{photo_id}"} <= set(table)
    return {re.sub(r"\{.*?\}", "1", path).rstrip("/") + end or "/" for path in table for end in ("", "/")}


@pytest.fixture
def other_port(tmp_path):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.parametrize("cookie", ["", "talewright_{port}=wrong; access_token=wrong"])
def test_every_route_needs_the_token_by_every_method(chat, paths, cookie):
    with chat.client(let_in=False) as client:
        headers = {"Cookie": cookie.format(port=client.base_url.port), "Connection": "close"}
        let_in = [
            (how, path)
            for path in paths
            for how in METHODS
            if client.request(how, path, headers=headers).status_code != 401
        ]
    assert let_in == []


def test_no_route_opens_a_socket_without_the_token(chat, paths):
    for path in paths:
        address = f"{chat.origin.replace('http', 'ws')}{path}?EIO=4&transport=websocket"
        with pytest.raises(InvalidStatus, match="403"), connect(address, origin=chat.origin, proxy=None):
            pass


@pytest.mark.browser
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_page_of_another_origin_can_neither_read_nor_send(chat, saved, browser, other_port, tmp_path, host):
    """The first is of the same site, so the browser sends the cookie. The plain `page` would object to the second."""
    conversation = f"guarded-{other_port}"
    story = told(saved, conversation, tmp_path)
    before = saved.conversations()
    with browser.new_context() as context:
        page = context.new_page()
        enter(page, chat, conversation)
        expect(page.locator(".tw-book")).to_be_visible()
        target = [chat.origin, conversation, story.photos[0].id]

        theirs = context.new_page()
        theirs.goto(f"http://{host}:{other_port}/")
        assert not any(theirs.evaluate(ATTEMPTS, target).values())
        assert [frame.url for frame in theirs.frames if frame.url.startswith(chat.origin)] == []
        with context.expect_page() as opening:
            theirs.evaluate("address => { window.opened = open(address); }", f"{chat.origin}/thread/{conversation}")
        opening.value.wait_for_load_state()
        theirs.wait_for_function("opened.closed")  # Cut off from its opener, which can so post it no message.
        assert saved.conversations() == before

        # The same attempts succeed from our own origin, but for the form and the frame, which our page may not have.
        assert all(page.evaluate(re.sub(r".*(iframe|posted|\"form\").*\n", "", ATTEMPTS), target).values())
        assert len(saved.conversations()) == len(before) + 1
        assert saved.conversation(conversation).title == "Renamed"
