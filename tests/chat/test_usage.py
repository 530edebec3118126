"""A turn's tokens, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.chat.doing import conversation_in, ended, enter, photo_file, send

pytestmark = pytest.mark.browser


def test_a_reply_shows_its_tokens_also_after_reopening(chat, saved, page, tmp_path):
    enter(page, chat)
    send(page, "A day out", [photo_file(tmp_path / "morning.jpg", "gold", 9)])
    ended(page, turn=1)
    (turn,) = saved.turns(conversation := conversation_in(page))
    assert turn.usage.tokens_out
    expect(page.locator(".tw-usage")).to_have_text(turn.usage.text)
    enter(page, chat, conversation)
    expect(page.locator(".tw-usage")).to_have_text(turn.usage.text)
