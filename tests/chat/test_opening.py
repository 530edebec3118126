"""A saved conversation opens, however slow the server or the browser is."""

import pytest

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
