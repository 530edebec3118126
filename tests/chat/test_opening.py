"""A saved conversation opens, however slow the server or the browser is."""

import pytest
from playwright.sync_api import expect

from tests.chat.doing import book_in, book_in_store, ended, enter, send, told

pytestmark = pytest.mark.browser


def test_the_order_of_a_pages_connections_hangs_on_no_answer_from_the_server(chat, saved, page, tmp_path):
    told(saved, "overtaken", tmp_path)
    unanswered = []
    page.route("**/set-session-cookie", lambda route: unanswered.append(route))
    enter(page, chat, "overtaken")
    send(page, "/title Four Walls")
    ended(page, turn=2)
    assert (book_in_store(saved, "overtaken")[0], unanswered) == ("Four Walls", [])


def test_a_slow_browser_gets_its_conversation(chat, saved, page, tmp_path):
    told(saved, "slow", tmp_path)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 3})
    enter(page, chat, "slow")
    assert book_in(page) == book_in_store(saved, "slow")


def test_the_sidebar_of_a_phone_is_opened_while_the_socket_connects(chat, saved, page, tmp_path):
    told(saved, "hasty", tmp_path)
    page.set_viewport_size({"width": 390, "height": 800})
    held, free = [], []

    def slow(socket):
        socket.connect_to_server().on_message(
            lambda frame: socket.send(frame) if free else held.append((socket, frame))
        )

    page.route_web_socket("**/socket.io/**", slow)
    page.goto(chat.link.replace("/?", "/thread/hasty?"))
    while not held:
        page.wait_for_timeout(100)
    page.wait_for_timeout(1000)  # For the second connection.
    page.click("#sidebar-trigger-button")
    expect(page.locator("#thread-history")).to_contain_text("Three Walls")
    free.append(True)
    socket, frame = held[-1]
    socket.send(frame)
    expect(page.locator("#upload-button")).to_be_enabled()
