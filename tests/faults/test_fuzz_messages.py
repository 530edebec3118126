"""Requests that the planner knows, with odd numbers and words put in, through the real graph."""

import asyncio
import re
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from agent.planning.commands import COMMANDS
from store.archive_checks import check_story, check_turn
from tests.talk import Talk

AGENT = Path(__file__).parents[1] / "agent"
KNOWN = [
    line.partition(" => ")[0].rpartition(" >> ")[2].replace("\\n", "\n")
    for kind in ("plain", "fiction", "book")
    for line in (AGENT / f"{kind}_requests.txt").read_text(encoding="utf-8").splitlines()
    if " => " in line
]
REQUESTS = (
    st.sampled_from([text for text in KNOWN if re.search(r"\d", text)])
    | st.sampled_from(KNOWN)
    | st.sampled_from([command.example for command in COMMANDS])
)
NUMBERS = st.sampled_from(
    [
        "0",
        "-1",
        "007",
        "2.5",
        "1/0",
        "1e9",
        "3-1",
        "1-99999999999",
        "²",
        "½",
        "٣",
        "２",
        "9" * 20,
        "9" * 400,
        "9" * 5000,
    ]
)
WORDS = st.sampled_from(
    ["", "(", "[a", "*", "\\", "\\1", "{0}", "{{x}}", "%s", '"', "İ", "ſ", "ﬁ", "\0", "\n", "👩‍👧", "."]
)


@st.composite
def messages(draw):
    pieces = re.split(r"(\w+)", draw(REQUESTS))
    numbers = [place for place, piece in enumerate(pieces) if piece.isdigit()]
    if numbers and draw(st.booleans()):
        pieces[draw(st.sampled_from(numbers))] = draw(NUMBERS)
    else:
        pieces[draw(st.integers(0, len(pieces) - 1))] = draw(WORDS | NUMBERS)
    return "".join(pieces)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """A message may ask for the starter library or shelves, or press their button."""

    def unknown(*_, **__):
        raise socket.gaierror("This test is offline")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)


@pytest.fixture(params=["memoir", "fiction"])
async def begun(request, talk, album):
    await talk.say(*(["With my sister Ana", album] if request.param == "memoir" else ["Write a story about Ada"]))
    return talk


def test_any_message_gets_an_answer_and_one_undo_takes_it_back(begun):
    @settings(
        derandomize=True,
        max_examples=25,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(messages())
    def sending(text):
        talk = Talk(begun.store, begun.models)
        talk.id = begun.store.branch(begun.id, 1)
        turn = asyncio.run(talk.say(text))
        assert turn.status == "done" or "This test is offline" in turn.reply
        assert turn.text == text
        assert turn.reply
        assert begun.store.story(turn) == talk.story
        check_turn(turn, 2)  # Or its archive could not be imported.
        check_story(talk.story, begun.store.held_photos(talk.id), 2)
        if talk.story.substance() != begun.story.substance() and "undo" not in {call.name for call in turn.calls}:
            asyncio.run(talk.say("undo"))
            assert talk.story == begun.story

    sending()
