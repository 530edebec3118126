"""Whatever cuts into a turn, what the page showed as saved is there, the store opens, and the turn can go on."""

import subprocess
import sys
from contextlib import closing, suppress

import pytest
from playwright.sync_api import TimeoutError as PageTimeoutError
from playwright.sync_api import expect

from store.store import Store
from tests.chat.doing import book_in, book_in_store, button, conversation_in, ended, enter, photo_file, send, steering
from tests.chat.running import WITH_FAKE, environment, started
from tests.traces import holding, open_to_others

pytestmark = pytest.mark.browser

MESSAGES = ["A day with my sister Ana", "Add this photo"]


@pytest.fixture
def photos(tmp_path):
    return [photo_file(tmp_path / "morning.jpg", "gold", 9), photo_file(tmp_path / "evening.jpg", "navy", 18)]


def tell_first(page, chat, photos):
    enter(page, chat)
    send(page, MESSAGES[0], photos[:1])
    ended(page)
    return conversation_in(page), book_in(page)[1][0]


def begin_second(page, photos):
    send(page, MESSAGES[1], photos[1:])
    expect(page.locator(".tw-draft").first).to_be_visible()


def assert_whole(page, chat, conversation, first, photos, statuses):
    with closing(Store(chat.home)) as store:
        store.verify()
        turns = store.turns(conversation)
        assert [turn.status for turn in turns] == statuses
        assert [turn.text for turn in turns[:2]] == MESSAGES
        kept = [store.files.original(photo.id).read_bytes() for turn in turns for photo in turn.photos]
        assert kept == [path.read_bytes() for path in photos]
        title, spreads = book_in(page)
        assert (title, spreads) == book_in_store(store, conversation)
    assert [name for name, _ in spreads] == [path.name for path in photos]
    assert spreads[0] == first


def command(chat, *words):
    script = "from cli.main import main; raise SystemExit(main())"
    options = {"env": environment(chat.home), "capture_output": True, "encoding": "utf-8"}
    return subprocess.run([sys.executable, "-c", script, *words], **options)


def test_a_turn_goes_on_when_its_only_tab_is_closed(chat, page, photos):
    later = page.context.new_page()
    conversation, first = tell_first(page, chat, photos)
    with steering(chat, "hold-drafts"):
        begin_second(page, photos)
        page.close()
        assert "Another turn is running" in command(chat, "delete", conversation, "--yes").stderr
    enter(later, chat, conversation)
    ended(later, turn=2)
    assert_whole(later, chat, conversation, first, photos, ["done", "done"])


def test_two_tabs_and_the_command_line_take_turns_and_either_tab_can_stop(chat, saved, page, photos):
    conversation, first = tell_first(page, chat, photos)
    other = page.context.new_page()
    enter(other, chat, conversation)
    with steering(chat, "hold-drafts"):
        begin_second(page, photos)
        refused = command(chat, "say", "/title Too Early", "--to", conversation)
        assert (refused.returncode, "Another turn is running" in refused.stderr) == (1, True)
        other.click("#stop-button")
        for tab in (page, other):
            ended(tab, "stopped", turn=2)
    button(other, "Continue").click()
    ended(page, turn=3)

    with saved.turn_lock(conversation):
        send(page, "/title Too Late")
        expect(ended(page, "failed", turn=4)).to_contain_text("This message was not saved.")
    assert command(chat, "say", "/title From the Terminal", "--to", conversation).returncode == 0
    send(other, "/lock 1")
    for tab in (page, other):
        expect(tab.locator("[data-step-type=user_message]").nth(-2)).to_have_text("/title From the Terminal")
        expect(tab.locator(".tw-reply").last).to_have_attribute("data-status", "done")
        expect(tab.locator(".tw-book h2")).to_have_text("From the Terminal")
        assert_whole(tab, chat, conversation, first, photos, ["done", "stopped", "done", "done", "done"])


def test_a_chat_that_is_killed_in_a_turn_carries_on_at_its_next_start(page, photos, tmp_path):
    with started(WITH_FAKE, tmp_path) as killed:
        conversation, first = tell_first(page, killed, photos)
        with steering(killed, "hold-drafts"):
            begin_second(page, photos)
            killed.process.kill()
            killed.process.wait()
    with started(WITH_FAKE, tmp_path) as chat:
        enter(page, chat, conversation)
        ended(page, "stopped", turn=2)
        button(page, "Continue").click()
        ended(page, turn=3)
        assert_whole(page, chat, conversation, first, photos, ["done", "stopped", "done"])
    assert chat.log.read_text(encoding="utf-8") == ""


def test_a_conversation_that_is_deleted_in_a_turn_is_in_no_file(chat, page, tmp_path):
    photos = [photo_file(tmp_path / f"zenobia-{colour}.jpg", colour) for colour in ("orchid", "khaki", "peru")]
    enter(page, chat)
    with page.expect_response("**/project/file?*"):
        page.set_input_files("#upload-button-input", photos[2])
    page.locator("#attachments button").last.click()
    expect(page.locator("#attachments > *")).to_have_count(0)
    assert holding(chat.home, photos[2].read_bytes())
    send(page, "A day with my sister Zenobia", photos[:1])
    ended(page)
    send(page, "/export pdf")
    ended(page, turn=2)
    conversation = conversation_in(page)
    with chat.client() as client:
        assert client.get(f"/stories/{conversation}/file").status_code == 200
    traces = [b"Zenobia", b"zenobia", b"%PDF", *(path.read_bytes() for path in photos)]
    with steering(chat, "hold-drafts"):
        begin_second(page, photos[:2])
        assert all(holding(chat.home, trace) for trace in traces[:-1])
        assert sys.platform == "win32" or open_to_others(chat.home) == []
        page.click(f"#thread-{conversation} #thread-options")
        page.click("#delete-thread")
        # The page may be sent to a new one. Playwright can hang if it is closed on the way.
        with suppress(PageTimeoutError), page.expect_event("load", timeout=10_000):
            page.get_by_role("alertdialog").get_by_role("button", name="Confirm").click()
        expect(page.locator("#welcome-screen")).to_be_visible()
    assert [holding(chat.home, trace) for trace in traces] == [[]] * len(traces)
