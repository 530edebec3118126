"""Questions, commands, branches, replay and files, in Chromium."""

import pytest
from playwright.sync_api import expect

from agent.planning.commands import COMMANDS
from story.limits import MESSAGE_CHARACTERS
from story.turn import Choice, ToolCall
from tests.chat.doing import (
    book_in,
    book_in_store,
    button,
    conversation_in,
    ended,
    enter,
    photo_file,
    record,
    send,
    steering,
    story_in,
    told,
)

pytestmark = pytest.mark.browser


def edit_message(page, index, text):
    page.get_by_role("button", name="Edit this message").nth(index).press("Enter")
    page.fill("#edit-chat-input", text)
    page.click(".confirm-edit")


def test_a_choice_runs_its_calls_and_is_offered_once(chat, saved, page, tmp_path):
    story = told(saved, "choices", tmp_path)
    calls = {n: (ToolCall(name="arrange", args={"action": "lock", "photos": [n]}),) for n in (1, 3)}
    choices = tuple(Choice(label=f"Passage {number}", calls=calls[number]) for number in calls)
    record(saved, "choices", "Lock it", story, reply="Which one?", choices=choices)
    enter(page, chat, "choices")
    button(page, "Passage 3").click()
    ended(page, turn=3)
    assert [passage.locked for passage in story_in(saved, "choices").passages] == [False, False, True]
    expect(page.locator(".tw-choices")).to_have_count(0)


def test_the_command_menu_is_there_when_new_and_when_resumed(chat, saved, page, tmp_path):
    told(saved, "commands", tmp_path)
    for conversation in (None, "commands"):
        enter(page, chat, conversation)
        page.fill("#chat-input", "/")
        expect(page.locator(".command-item")).to_have_count(len(COMMANDS))
    page.fill("#chat-input", "/tit")
    page.keyboard.press("Enter")
    send(page, "By the Wall")
    ended(page, turn=2)
    expect(page.locator(".tw-book h2")).to_have_text("By the Wall")
    assert saved.turns("commands")[-1].text == "/title By the Wall"


def test_an_edited_message_branches_keeps_its_photos_and_leaves_its_turns_in_the_replay(chat, saved, page, tmp_path):
    enter(page, chat)
    send(page, "Our day", [photo_file(tmp_path / "day.jpg", "orange")])
    ended(page)
    conversation = conversation_in(page)
    send(page, "/title First Try")
    ended(page, turn=2)
    edit_message(page, 1, "/title Second Try")
    expect(page.locator(".tw-book h2")).to_have_text("Second Try")
    page.reload()
    with steering(chat, "hold-download"):
        edit_message(page, 0, "A day with my sister Ana")
        expect(page.locator(".tw-sent img")).to_have_count(1)
        expect(page.locator("#tw-panel .tw-working")).to_contain_text("Downloading")
        page.click("#stop-button")
        ended(page, "stopped")
    button(page, "Continue").click()
    ended(page, turn=2)
    assert [turn.parent for turn in saved.turns(conversation)] == [None, 1, 1, None, 4]
    assert [name for name, _ in book_in(page)[1]] == ["day.jpg"]

    button(page, "Replay").click()
    page.get_by_role("slider").fill("2")
    expect(page.locator(".tw-replay")).to_contain_text("Left behind by an edit")
    expect(page.locator(".tw-replay + .tw-page h2")).to_contain_text("First Try")


def test_an_edit_that_is_refused_puts_the_later_turns_back(chat, saved, page, tmp_path):
    story = told(saved, "refused", tmp_path)
    record(saved, "refused", "Thanks", story)
    enter(page, chat, "refused")
    edit_message(page, 0, "a " * MESSAGE_CHARACTERS)
    expect(ended(page, "failed", turn=3)).to_contain_text("This message was not saved.")
    expect(page.locator("[data-step-type=user_message]").first).to_have_text("Our walk")
    assert book_in(page) == book_in_store(saved, "refused")


def test_replay_steps_without_a_model_and_branches(chat, saved, page, tmp_path):
    story = told(saved, "replay", tmp_path)
    record(saved, "replay", "Drop the last", story.but(photos=story.photos[:2], passages=story.passages[:2]))
    record(saved, "replay", "Only the first", story.but(photos=story.photos[:1], passages=story.passages[:1]))
    enter(page, chat, "replay")
    spreads = page.locator(".tw-replay + .tw-page .tw-spread")
    with steering(chat, "fail"):
        button(page, "The story at this point").first.click()
        expect(spreads).to_have_count(3)
        page.keyboard.press("ArrowRight")
        expect(spreads).to_have_count(2)
        expect(page.locator(".tw-said")).to_contain_text("Turn 2 of 3Drop the lastChange: Removed blue.jpg")
        button(page, "Branch from here").click()
        expect(page).not_to_have_url(f"{chat.origin}/thread/replay")
    expect(page.locator(".tw-reply")).to_have_count(2)
    assert [name for name, _ in book_in(page)[1]] == ["red.jpg", "green.jpg"]
    assert [len(saved.turns(one)) for one in ("replay", conversation_in(page))] == [3, 2]


def test_search_finds_the_words_of_a_story_and_of_a_message(chat, saved, page, tmp_path):
    story = told(saved, "search", tmp_path, text="We saw a zeppelin.")
    record(saved, "search", "Mention the marmalade", story.but(title="Sought"))
    enter(page, chat)
    page.click("#search-chats-button")
    for words, found in [("zeppelin", ["Sought"]), ("nowhere to be found", []), ("marmalade", ["Sought"])]:
        page.get_by_role("combobox").fill(words)
        page.wait_for_event("response", lambda response: response.url.endswith("/project/threads"))
        expect(page.get_by_role("option")).to_have_text(found)
    page.get_by_role("option").click()
    expect(page.locator(".tw-book h2")).to_have_text("Sought")


def test_a_download_imports_as_a_new_conversation_and_another_file_is_named(chat, saved, page, tmp_path):
    told(saved, "carried", tmp_path)
    enter(page, chat, "carried")
    button(page, "Download the conversation").click()
    expect(page.get_by_role("dialog")).to_contain_text("original photos, with their GPS positions and other metadata")
    with page.expect_download() as download:
        button(page, "Download").click()
    assert download.value.suggested_filename == "Three Walls.talewright"
    download.value.save_as(tmp_path / "walls.talewright")

    page.set_input_files("#tw-import input", tmp_path / "red.jpg")
    expect(page.locator("#tw-import")).to_contain_text("Cannot import red.jpg")
    page.set_input_files("#tw-import input", tmp_path / "walls.talewright")
    expect(page).not_to_have_url(f"{chat.origin}/thread/carried")
    assert book_in(page) == book_in_store(saved, "carried") == book_in_store(saved, conversation_in(page))
    assert list(chat.home.glob("scratch/*/*load-*")) == []


def test_a_page_that_connects_twice_still_gets_its_conversation(chat, saved, page, tmp_path):
    told(saved, "twice", tmp_path)
    enter(page, chat)
    heard = page.evaluate(
        """async () => {
            const join = (last) => new Promise((done) => {
                const socket = new WebSocket(`ws://${location.host}/ws/socket.io/?EIO=4&transport=websocket`);
                const auth = { sessionId: "slow-page", clientType: "webapp", threadId: "twice" };
                const events = [];
                socket.onmessage = ({ data }) => {
                    if (data.startsWith("0")) socket.send("40" + JSON.stringify(auth));
                    if (data.startsWith("40")) last ? socket.send('42["connection_successful"]') : done();
                    if (data.startsWith("42")) events.push(JSON.parse(data.slice(2))[0]);
                    if (events.includes("set_commands")) done(events);
                };
            });
            await join(false);
            return join(true);
        }"""
    )
    assert "resume_thread" in heard


def test_the_middle_of_a_long_conversation_is_folded_until_it_is_asked_for(chat, saved, page, tmp_path):
    story = told(saved, "lengthy", tmp_path)
    for number in range(2, 62):
        record(saved, "lengthy", f"Message {number}", story, reply=f"Reply {number}.")
    enter(page, chat, "lengthy")
    remarks = page.locator(".tw-reply .tw-remark")
    expect(remarks).to_have_text(["Here it is.", *(f"Reply {number}." for number in range(32, 62))])
    send(page, "/title Four Walls")
    ended(page, turn=32)
    expect(page.locator(".tw-book h2")).to_have_text("Four Walls")
    button(page, "Show the 30 turns in between").click()
    expect(remarks).to_have_count(62)
    expect(remarks.nth(1)).to_have_text("Reply 2.")
    expect(page.locator(".tw-between")).to_have_count(0)
    assert book_in(page) == book_in_store(saved, "lengthy")
