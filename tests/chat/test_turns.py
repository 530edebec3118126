"""Conversations in Chromium, on the real graph."""

from contextlib import closing
from zipfile import ZipFile

import pytest
from pillow_heif import register_heif_opener
from playwright.sync_api import expect

from store.store import Store
from story.limits import MESSAGE_CHARACTERS
from tests.chat.doing import (
    book_in,
    book_in_store,
    conversation_in,
    ended,
    enter,
    illustrated,
    photo_file,
    record,
    send,
    steering,
    story_in,
)
from tests.chat.running import ROOT, SERVE, WITH_FAKE, started
from tests.mock_endpoint import MockEndpoint

pytestmark = pytest.mark.browser


@pytest.fixture
def photos(tmp_path):
    return [photo_file(tmp_path / "evening.jpg", "navy", 18), photo_file(tmp_path / "morning.jpg", "gold", 9)]


def test_uploads_become_a_story_that_streams_in_place(chat, saved, page, photos, tmp_path):
    register_heif_opener()
    with ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.write(photo_file(tmp_path / "noon.jpg", "green", 12), "noon.jpg")
    (tmp_path / "empty.unknown").touch()
    files = [*photos, photo_file(tmp_path / "tea.heic", "brown", 16), tmp_path / "more.zip", tmp_path / "empty.unknown"]
    enter(page, chat)
    with steering(chat, "hold-drafts"):
        with steering(chat, "hold-download"):
            send(page, "A day with my sister Ana", files)
            expect(page.locator(".tw-reply .tw-working")).to_contain_text("250 MB of 1.02 GB")
            expect(page.locator(".tw-spread")).to_have_count(4)
            assert list(chat.home.glob("scratch/*/upload-*")) == []
            first_photo = page.locator(".tw-spread img").first.element_handle()
        expect(page.locator(".tw-spread").first.locator(".tw-draft")).to_be_visible()
        expect(page.locator(".tw-spread").first).to_contain_text("3 May 2021 · 09:15Draft")
    expect(ended(page)).to_contain_text("empty.unknown")
    assert first_photo.evaluate("photo => photo.isConnected")
    expect(page.locator(".tw-draft")).to_have_count(0)

    title, spreads = book_in(page)
    assert (title, spreads) == book_in_store(saved, conversation_in(page))
    assert [name for name, _ in spreads] == ["morning.jpg", "noon.jpg", "tea.heic", "evening.jpg"]
    expect(page.locator(f"#thread-{conversation_in(page)}")).to_contain_text(title)


def test_a_reopened_tab_follows_the_turn_stops_it_and_continues(chat, saved, page, photos, tmp_path):
    enter(page, chat)
    send(page, "", photos)
    ended(page)
    _, finished = book_in(page)
    conversation = conversation_in(page)
    with steering(chat, "hold-drafts"):
        send(page, "", [photo_file(tmp_path / "night.jpg", "slateblue", 23)])
        expect(page.locator(".tw-draft").first).to_be_visible()
        page.reload()
        expect(page.locator(".tw-draft").first).to_be_visible()
        page.click("#stop-button")
        ended(page, "stopped", turn=2)
    expect(page.locator(".tw-untold")).to_have_count(1)
    assert page.locator(".tw-passage").all_text_contents() == [text for _, text in finished]

    page.get_by_role("button", name="Continue").click()
    ended(page, turn=3)
    assert [name for name, _ in book_in(page)[1]] == ["morning.jpg", "evening.jpg", "night.jpg"]
    assert [turn.status for turn in saved.turns(conversation)] == ["done", "stopped", "done"]
    expect(page.locator("[data-step-type=assistant_message]")).to_have_count(3)
    page.get_by_text("The story at this point").first.click()
    expect(page.locator(".tw-replay + .tw-page .tw-passage")).to_have_text([text for _, text in finished])


def test_the_sample_starter_tells_the_bundled_album(chat, page):
    sample = sorted((ROOT / "chat" / "sample").glob("*.jpg"))
    enter(page, chat)
    page.get_by_role("button", name="Tell the sample album").click()
    ended(page)
    assert [name for name, _ in book_in(page)[1]] == [path.name for path in sample]
    assert all(path.exists() for path in sample)


def test_the_interview_starter_asks_about_the_first_photo(chat, saved, page):
    enter(page, chat)
    page.get_by_role("button", name="Interview me").click()
    ended(page)
    story = story_in(saved, conversation_in(page))
    assert story.interviewing == story.photos[0].id


def test_a_refusal_and_a_failure_each_name_their_cause(chat, page, photos):
    enter(page, chat)
    send(page, "a " * MESSAGE_CHARACTERS, photos)
    expect(ended(page, "failed")).to_contain_text("This message was not saved.")
    assert list(chat.home.glob("scratch/*/upload-*")) == []
    with steering(chat, "fail"):
        send(page, "Our day", [photo_file(photos[0].with_name("new.jpg"), "pink")])
        expect(ended(page, "failed", turn=2).get_by_role("alert")).to_contain_text("The model is unwell.")


def test_text_stays_text_in_a_conversation_from_the_command_line(chat, saved, page, tmp_path):
    markup = "![x](http://other.test/x.png) [link](http://other.test) <img src=//other.test/y> **bold**"
    story = illustrated(saved, "markup", photo_file(tmp_path / "[a](b).jpg", "teal"), markup, markup)
    record(saved, "markup", markup, story, reply=markup, photos=story.photos)
    enter(page, chat, "markup")
    assert book_in(page) == (markup, [("[a](b).jpg", markup)])
    expect(page.locator(".tw-remark")).to_have_text(markup)
    expect(page.locator("#tw-panel :is(a, strong, img:not([src^='/photos/']))")).to_have_count(0)
    expect(page.locator("[data-step-type=user_message]")).to_have_text(markup)
    expect(page.locator(".message-content :is(a, strong, img:not([src^='/photos/']))")).to_have_count(0)


def test_the_sidebar_renames_and_deletes(chat, saved, page, tmp_path):
    story = illustrated(saved, "sidebar", photo_file(tmp_path / "a.jpg", "purple"), "Old name", "Words.")
    record(saved, "sidebar", "Hello", story)
    enter(page, chat, "sidebar")
    entry = page.locator("#thread-sidebar")
    entry.locator("#thread-options").click()
    page.click("#rename-thread")
    page.fill("#name", "New name")
    page.get_by_role("button", name="Confirm").click()
    expect(entry).to_contain_text("New name")
    assert saved.conversation("sidebar").title == "New name"

    other_tab = page.context.new_page()
    enter(other_tab, chat, "sidebar")
    expect(other_tab.locator(".tw-book")).to_be_visible()
    entry.locator("#thread-options").click()
    page.click("#delete-thread")
    page.get_by_role("alertdialog").get_by_role("button", name="Confirm").click()
    for tab in (other_tab, page):
        expect(tab.locator("#welcome-screen")).to_be_visible()
    expect(entry).to_have_count(0)
    assert saved.conversations("New name") == []
    assert not saved.files.folder(story.photos[0].id).exists()


def test_a_passage_is_beside_its_photo_or_on_a_phone_under_it(chat, saved, page, tmp_path):
    story = illustrated(saved, "layout", photo_file(tmp_path / "a.jpg", "olive"), "Title", "Unbroken" * 30)
    record(saved, "layout", "Hello", story)
    page.set_viewport_size({"width": 1400, "height": 900})
    enter(page, chat, "layout")
    parts = page.locator(".tw-spread img"), page.locator(".tw-passage")
    photo, words = (part.bounding_box() for part in parts)
    assert words["x"] > photo["x"] + photo["width"]
    page.set_viewport_size({"width": 390, "height": 844})
    photo, words = (part.bounding_box() for part in parts)
    assert words["y"] > photo["y"] + photo["height"]
    assert max(box["x"] + box["width"] for box in (photo, words)) <= 390


def test_a_page_on_another_port_gets_nothing_from_a_browser_that_was_let_in(chat, saved, page, tmp_path):
    story = illustrated(saved, "private", photo_file(tmp_path / "a.jpg", "maroon"), "Title", "Words.")
    enter(page, chat)
    attempts = """async ([origin, photo]) => {
        const outcome = (thing, success) => new Promise((resolve) => {
            thing[success] = () => resolve(true);
            thing.onerror = () => resolve(false);
        });
        return Promise.all([
            outcome(Object.assign(new Image(), { src: `${origin}/photos/${photo}` }), "onload"),
            outcome(new WebSocket(`${origin.replace("http", "ws")}/ws/socket.io/?EIO=4&transport=websocket`), "onopen"),
            fetch(`${origin}/user`, { credentials: "include" }).then((answer) => answer.ok, () => false),
        ]);
    }"""
    assert page.evaluate(attempts, [chat.origin, story.photos[0].id]) == [True, True, True]
    with MockEndpoint() as other:
        page.goto(f"{other.url}/models")
        assert page.evaluate(attempts, [chat.origin, story.photos[0].id]) == [False, False, False]


def test_ctrl_c_in_a_turn_ends_cleanly_and_a_restart_carries_on(page, photos, tmp_path):
    with started(WITH_FAKE, tmp_path) as first, steering(first, "hold-drafts"):
        enter(page, first)
        send(page, "Our day", photos)
        expect(page.locator(".tw-draft").first).to_be_visible()
        conversation = conversation_in(page)
        assert first.interrupt() == 0
    with started(WITH_FAKE, tmp_path) as second:
        enter(page, second, conversation)
        ended(page, "stopped")
        assert [photo.get_attribute("alt") for photo in page.locator(".tw-sent img").all()] == [p.name for p in photos]
        send(page, "continue")
        ended(page, turn=2)
        assert [name for name, _ in book_in(page)[1]] == ["morning.jpg", "evening.jpg"]
    assert second.log.read_text(encoding="utf-8") == ""


@pytest.mark.real
def test_the_real_model_tells_a_story_that_survives_a_restart(page, tmp_path):
    sample = sorted((ROOT / "chat" / "sample").glob("*.jpg"))[:2]
    with started(SERVE, tmp_path, real=True) as first:
        enter(page, first)
        send(page, "A slow morning at home", sample)
        ended(page, timeout=900_000)
        title, spreads = book_in(page)
        conversation = conversation_in(page)
        assert first.interrupt() == 0
    assert [name for name, _ in spreads] == [path.name for path in sample]
    assert all(len(text.split()) > 10 for _, text in spreads)
    with started(SERVE, tmp_path) as second, closing(Store(second.home)) as store:
        enter(page, second)
        page.click(f"#thread-{conversation}")
        assert book_in(page) == (title, spreads) == book_in_store(store, conversation)
