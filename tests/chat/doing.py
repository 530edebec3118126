"""What tests do in the page, and in the store behind its back."""

from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from PIL import Image
from playwright.sync_api import expect

from photos.intake import read_uploads
from story.base import new_id
from story.photo import Upload
from story.story import Caption, Passage, Story
from story.turn import Turn

PASSAGES = {
    "red": "We set out early. The lane was quiet and the air was cool. Nobody else seemed to be about at that hour.",
    "green": "We rested by the wall. It was warm to lean on, and we stayed a long while. Then we ate and walked on.",
    "blue": "We came home at last. Our feet were tired and we said very little. It had been a good day for walking.",
}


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


def told(store, conversation, folder, **passage):
    """A conversation of one turn, with three photos and their passages. `passage` has fields for the second."""
    store.open_conversation(conversation)
    files = [photo_file(folder / f"{colour}.jpg", colour) for colour in PASSAGES]
    photos = read_uploads([Upload(file, file.name) for file in files], partial(store.keep_photo, conversation)).photos
    passages = [Passage(photos=(photo.id,), text=text) for photo, text in zip(photos, PASSAGES.values(), strict=True)]
    passages[1] = passages[1].but(**passage)
    captions = {photo.id: Caption(text=f"A {colour} wall.") for photo, colour in zip(photos, PASSAGES, strict=True)}
    story = Story(title="Three Walls", photos=photos, passages=tuple(passages), captions=captions)
    record(store, conversation, "Our walk", story, photos=photos, reply="Here it is.")
    return story


def story_in(store, conversation):
    return store.story(store.turns(conversation)[-1])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@contextmanager
def steering(chat, name):
    (flag := chat.home.parent / name).touch()
    try:
        yield
    finally:
        flag.unlink()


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
    story = story_in(store, conversation)
    return story.title, [(story.photo(passage.photos[0]).name, passage.text) for passage in story.passages]
