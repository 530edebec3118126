"""Only a plain answer to an offer starts a download. Nothing is run here: the messages are only planned."""

import pytest

from agent.dry_run import dry_run
from story.turn import Choice, Message, ToolCall

DOWNLOAD = Choice(label="Download the starter library", calls=(ToolCall(name="imagine", args={"starter": True}),))
OFFER = "I can download some pictures."


@pytest.mark.parametrize(
    ("reply", "answer", "downloads"),
    [
        (OFFER, "Yes please", True),
        (OFFER, "go on", False),
        (OFFER, "right", False),
        ("I wrote 3 scenes.", "yes", False),
        ("I wrote 3 scenes.", "ok", False),
        ("I wrote 3 scenes.", "Download the starter library", True),
    ],
)
async def test_a_typed_answer(talk, reply, answer, downloads):
    turn = await talk.say("Write a 200-word story about a badger called Ada")
    talk.store.save(turn.but(reply=reply, choices=(DOWNLOAD,)), talk.story)
    planned, _ = await dry_run(talk.store, talk.models, talk.id, Message(answer), lambda _: None)
    assert (planned.calls == DOWNLOAD.calls) == downloads
