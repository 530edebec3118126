"""What each person says, and what a sound model makes of it."""

from dataclasses import dataclass

from evals.delays.telling import BRIEF
from story.turn import ToolCall


@dataclass(frozen=True)
class Line:
    kind: str
    text: str
    reply: str
    """A pattern. A turn whose reply does not match has failed, whatever its status."""
    call: ToolCall | None = None
    """What the writer plans, if it is asked to."""


_QUESTION = "What is beside the path in the third photo?"

SCRIPT = (
    Line("Tell", BRIEF, r"\d+ passages"),
    Line(
        "Revise one passage",
        "Make the second passage shorter.",
        r"^I shortened passage 2",
        ToolCall(name="revise", args={"photos": [2], "length": "shorter"}),
    ),
    Line(
        "Revise all",
        "Make the whole story funnier.",
        r"^I rewrote (?!.*\bstays?\b)",
        ToolCall(name="revise", args={"tone": "funnier"}),
    ),
    Line("Ask", _QUESTION, r"stone path", ToolCall(name="ask_photo", args={"question": _QUESTION, "photos": [3]})),
    Line("Undo", "Undo", r"^Undone"),
)
"""The first line comes with the photos."""
