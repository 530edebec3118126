"""The story panel in Chromium, on the real graph."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from story.story import Check
from tests.chat.doing import (
    PASSAGES,
    book_in,
    book_in_store,
    button,
    ended,
    enter,
    record,
    send,
    steering,
    story_in,
    told,
)

pytestmark = pytest.mark.browser


def texts(page):
    return page.locator(".tw-present .tw-passage")


def test_editing_by_keyboard_shows_the_difference_and_can_be_undone(chat, saved, page, tmp_path):
    told(saved, "edit", tmp_path)
    enter(page, chat, "edit")
    button(page, "Edit the title").focus()
    for name in ("Edit caption 1: A red wall.", "Edit passage 1"):
        page.keyboard.press("Tab")
        expect(button(page, name)).to_be_focused()
    expect(page.locator(".tw-tools").first).to_have_css("opacity", "1")
    page.keyboard.press("Enter")
    page.keyboard.type(" Ana sang.")
    page.keyboard.press("Control+Enter")
    expect(ended(page, turn=2).locator("ins")).to_have_text("Ana sang.")
    expect(button(page, "Edit passage 1")).to_be_focused()
    expect(page.locator("[data-step-type=user_message]").last).to_have_text("Edit passage 1")
    expect(page.locator(".tw-own")).to_contain_text("Ana sang.")
    expect(page.locator("#root .tw-passage")).to_have_count(0)
    button(page, "Show changes").click()
    expect(page.locator("#tw-panel ins")).to_have_text("Ana sang.")
    button(page, "Show changes").click()

    expect(button(page, "Redo")).to_be_disabled()
    button(page, "Undo").click()
    expect(texts(page)).to_have_text(list(PASSAGES.values()))
    button(page, "Redo").click()
    expect(texts(page).first).to_have_text(f"{PASSAGES['red']} Ana sang.")

    for turn, (name, text) in enumerate([("Edit the title", "Our Walls"), ("Edit caption 2: A green wall.", "Ivy")], 5):
        ended(page, turn=turn - 1)
        button(page, name).click()
        page.locator(".tw-editor textarea").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".tw-editor")).to_have_count(0)
    story = story_in(saved, "edit")
    assert (story.title, story.captions[story.photos[1].id].text) == ("Our Walls", "Ivy")
    assert not any(turn.planned for turn in saved.turns("edit")[1:])

    button(page, "Edit the title").click()
    page.locator(".tw-editor textarea").fill("Too long " * 100)
    page.keyboard.press("Enter")
    expect(page.locator(".tw-editor").get_by_role("alert")).to_contain_text("A title has at most")
    expect(page.locator(".tw-editor textarea")).to_have_value("Too long " * 100)


def test_typed_text_and_focus_outlast_a_running_turn_that_refuses_them(chat, saved, page, tmp_path):
    told(saved, "typing", tmp_path)
    enter(page, chat, "typing")
    with steering(chat, "hold-drafts"):
        button(page, "Retry passage 1").click()
        expect(page.locator("#tw-panel .tw-draft")).to_be_visible()
        button(page, "Edit passage 3").click()
        field = page.get_by_label("Text of passage 3")
        field.fill("Half a")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".tw-editor").get_by_role("alert")).to_contain_text("Another turn is running")
    ended(page, turn=2)
    page.keyboard.type(" thought")

    other_tab = page.context.new_page()
    enter(other_tab, chat, "typing")
    button(other_tab, "More for passage 3").click()
    button(other_tab, "Move up photo 3").click()
    ended(page, turn=3)
    page.bring_to_front()
    expect(page.get_by_label("Text of passage 2")).to_be_focused()
    page.keyboard.type(", finished.")
    page.keyboard.press("Control+Enter")
    ended(page, turn=4)
    _, spreads = book_in(page)
    assert spreads[0][1] != PASSAGES["red"]
    assert spreads[1:] == [("blue.jpg", "Half a thought, finished."), ("green.jpg", PASSAGES["green"])]


def test_a_passage_is_resized_replaced_by_an_alternative_and_locked(chat, saved, page, tmp_path):
    told(saved, "revise", tmp_path)
    enter(page, chat, "revise")
    button(page, "Make passage 1 shorter").click()
    ended(page, turn=2)
    button(page, "Make passage 3 longer").click()
    ended(page, turn=3)
    first, second, third = (passage.text for passage in story_in(saved, "revise").passages)
    assert (len(first) < len(PASSAGES["red"]), second, len(third) > len(PASSAGES["blue"])) == (
        True,
        PASSAGES["green"],
        True,
    )

    button(page, "More for passage 2").click()
    button(page, "Alternatives for passage 2").click()
    offered = page.locator(".tw-alternatives p").first.text_content()
    ended(page, turn=4)
    button(page.locator("#tw-panel"), "Use version 1").click()
    expect(texts(page)).to_have_text([first, offered, third])
    button(page, "Lock passage 2").click()
    expect(ended(page, turn=6)).to_contain_text("Locked passage 2")
    expect(button(page, "Unlock passage 2")).to_be_focused()
    expect(button(page, "Retry passage 2")).to_be_disabled()


def test_photos_are_rotated_moved_and_removed(chat, saved, page, tmp_path):
    story = told(saved, "arrange", tmp_path)
    with Image.open(saved.files.preview(story.photos[0].id)) as preview:
        preview.paste("white", (0, 0, 100, 100))
        preview.save(saved.files.preview(story.photos[0].id))
    enter(page, chat, "arrange")
    button(page, "More for passage 1").click()
    expect(button(page, "Move up photo 1")).to_be_disabled()
    button(page, "Rotate photo 1").click()
    for place in (".tw-spread", ".tw-sent"):
        expect(page.locator(f"{place} img").first).to_have_js_property("naturalWidth", 240)
    shown = page.request.get(chat.origin + page.locator(".tw-spread img").first.get_attribute("src"))
    assert min(Image.open(BytesIO(shown.body())).getpixel((230, 10))) > 240

    button(page, "Move down photo 1").click()
    expect(ended(page, turn=3)).to_contain_text("changed places")
    expect(button(page, "Move down photo 2")).to_be_focused()
    button(page, "Remove photo 2").click()
    expect(ended(page, turn=4)).to_contain_text("Removed red.jpg")
    expect(page.locator("#tw-panel :focus")).to_have_count(1)
    assert book_in(page) == book_in_store(saved, "arrange")
    assert [photo.name for photo in story_in(saved, "arrange").photos] == ["green.jpg", "blue.jpg"]


def test_checks_show_on_request_and_settings_are_one_turn(chat, saved, page, tmp_path):
    checks = (Check(claim="wall", passed=True, confidence=0.9), Check(claim="dog", passed=False, sentence="A dog ran."))
    told(saved, "settings", tmp_path, checks=checks)
    enter(page, chat, "settings")
    button(page, "More for passage 2").click()
    expect(page.get_by_text("A dog ran.")).to_have_count(0)
    button(page, "Checks of passage 2").click()
    expect(page.locator(".tw-checks li")).to_have_text(["wall 90%", "A dog ran.dog: not found in the photo"])

    button(page, "Settings").click()
    page.get_by_label("Mode").select_option("fiction")
    for label, value in {"Tone": "warm", "Audience": "grandma", "Words a passage": "30"}.items():
        page.get_by_label(label).fill(value)
    page.keyboard.press("Enter")
    ended(page, turn=2)
    expect(button(page, "Settings")).to_be_focused()
    brief = story_in(saved, "settings").brief
    assert (brief.mode, brief.tone, brief.audience, brief.words) == ("fiction", "warm", "grandma", 30)
    button(page, "Settings").click()
    expect(page.get_by_label("Audience")).to_have_value("grandma")


def test_on_a_phone_it_is_a_sheet_that_stops_a_turn_closes_and_reopens(chat, saved, page, tmp_path):
    told(saved, "phone", tmp_path)
    page.set_viewport_size({"width": 390, "height": 844})
    enter(page, chat, "phone")
    panel = page.locator("#tw-panel")
    expect(panel).to_be_focused()
    assert panel.bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 844}
    assert page.locator(".tw-page").evaluate("page => page.scrollWidth") == 390
    with steering(chat, "hold-drafts"):
        button(page, "Retry passage 1").click()
        expect(page.locator(".tw-draft")).to_be_visible()
        button(panel, "Stop").click()
        ended(page, "stopped", turn=2)
    expect(texts(page)).to_have_text(list(PASSAGES.values()))

    button(page, "Edit passage 2").click()
    page.get_by_label("Text of passage 2").fill("Not sent yet")
    button(page, "Close the story").click()
    expect(page.locator("#tw-open")).to_be_focused()
    assert page.locator("#tw-description").inner_text() == "Your photos and words stay on this computer."
    send(page, "/lock 1")
    ended(page, turn=3)
    expect(panel).to_be_hidden()
    page.click("#tw-open")
    expect(page.get_by_label("Text of passage 2")).to_have_value("Not sent yet")
    expect(panel).to_be_focused()
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()


def test_it_follows_the_conversation_that_is_on_the_page(chat, saved, page, tmp_path):
    story = told(saved, "one", tmp_path)
    record(saved, "one", "Retitle", story.but(title="The First"))
    told(saved, "another", tmp_path)
    enter(page, chat, "another")
    page.click("#thread-one")
    expect(page.locator(".tw-book h2")).to_have_text("The First")
    page.click("#new-chat-button")
    expect(page.locator("#welcome-screen")).to_be_visible()
    expect(page.locator("#tw-panel, #tw-open, .tw-beside")).to_have_count(0)
