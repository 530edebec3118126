"""What tests do in the page, and in the store behind its back."""

from datetime import UTC, datetime
from functools import partial

from PIL import Image
from playwright.sync_api import expect

from photos.intake import read_uploads
from story.base import new_id
from story.photo import Upload
from story.story import Passage, Story
from story.turn import Turn


def photo_file(path, colour, hour=None):
    exif = Image.Exif()
    if hour:
        exif.get_ifd(0x8769)[0x9003] = f"2021:05:03 {hour:02}:15:00"
    Image.new("RGB", (320, 240), colour).save(path, exif=exif.tobytes())
    return path


def record(store, conversation, text, story, **fields):
    store.open_conversation(conversation)
    number = store.conversation(conversation).turns + 1
    fields = {"id": new_id(), "parent": number - 1 or None, "status": "done", "version": ""} | fields
    turn = Turn(conversation=conversation, number=number, created=datetime.now(UTC), text=text, **fields)
    return store.save(turn, story)


def illustrated(store, conversation, file, title, text):
    store.open_conversation(conversation)
    photos = read_uploads([Upload(file, file.name)], partial(store.keep_photo, conversation)).photos
    return Story(title=title, photos=photos, passages=(Passage(photos=(photos[0].id,), text=text),))


def enter(page, chat, conversation=None):
    page.goto(chat.link.replace("/?", f"/thread/{conversation}?") if conversation else chat.link)
    expect(page.locator("#upload-button")).to_be_enabled()


def send(page, text, files=()):
    if files:
        page.set_input_files("#upload-button-input", files)
        expect(page.locator("#attachments > *")).to_have_count(len(files))
    page.fill("#chat-input", text)
    page.click("#chat-submit")


def ended(page, status="done", turn=1, timeout=None):
    reply = page.locator(".tw-reply").nth(turn - 1)
    expect(reply).not_to_have_attribute("data-status", "running", timeout=timeout)
    assert reply.get_attribute("data-status") == status, reply.inner_text()
    return reply


def conversation_in(page):
    page.wait_for_url("**/thread/*")
    return page.url.rpartition("/")[2]


def book_in(page):
    """The title, and each photo's name with its passage. Every photo must really show."""
    expect(page.locator(".tw-book")).to_have_count(1)
    spreads = []
    for spread in page.locator(".tw-spread").all():
        photo = spread.locator("img")
        photo.scroll_into_view_if_needed()
        expect(photo).not_to_have_js_property("naturalWidth", 0)
        spreads.append((photo.get_attribute("alt"), spread.locator(".tw-passage").text_content()))
    return page.text_content(".tw-book h2"), spreads


def book_in_store(store, conversation):
    story = store.story(store.turns(conversation)[-1])
    return story.title, [(story.photo(passage.photos[0]).name, passage.text) for passage in story.passages]
