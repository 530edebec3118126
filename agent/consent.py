"""Asking before a large job at a paid endpoint. Whether the user agreed is read from the recorded turns."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from agent.cost import Cost
from agent.planning import replies, spelling
from agent.planning.plan import Plan
from story.settings import Settings
from story.story import Story
from story.text import counted, listed
from story.turn import Choice, ToolCall, Turn

GO_AHEAD = "Yes, go ahead at that cost"
CONTINUE = re.compile(
    r"\W*(?:please\W+)?(?:continue|go on|carry on|keep going|resume|try again|retry)(?:\W+please)?\W*", re.I
)
_LEAVE_IT = Choice(label="No, leave it", calls=(ToolCall(name="answer", args={"topic": "other"}),))
_ANSWER_WORDS = 12


def question(calls: tuple[ToolCall, ...], cost: Cost, settings: Settings) -> Plan:
    hosts = list(dict.fromkeys(urlsplit(choice.url or "").netloc for choice in settings.paid().values()))
    pictures = f"up to {counted(cost.pictures, 'picture')}" if cost.pictures else "no pictures"
    # Two figures, since a third would promise more than an estimate knows.
    tokens = round(cost.tokens, 2 - len(str(cost.tokens)))
    text = (
        f"This is a large job, and {listed(hosts)} may charge for it. I expect about {counted(cost.calls, 'call')},"
        f" {tokens:,} tokens and {pictures}. I have not started. Shall I go ahead?"
    )
    return Plan(question=text, choices=(Choice(label=GO_AHEAD, calls=calls), _LEAVE_IT))


def waiting(turn: Turn) -> tuple[ToolCall, ...]:
    """The calls that the turn asked about, if it did."""
    return next((choice.calls for choice in turn.choices if choice.label == GO_AHEAD), ())


def answered(turn: Turn, earlier: Sequence[Turn]) -> tuple[ToolCall, ...]:
    """The calls of a typed yes or no. No planner reads it, so that no model can agree for the user."""
    if not earlier or not waiting(earlier[-1]) or turn.photos:
        return ()
    if _says_yes(turn.text):
        return waiting(earlier[-1])
    words = spelling.read(turn.text, Story(), _ANSWER_WORDS)
    return (replies.chosen(words, words, earlier) if words else None) or ()


def carries_on(turn: Turn, before: Turn) -> bool:
    return turn.planned and before.status != "done" and CONTINUE.fullmatch(turn.text) is not None


def tries(turn: Turn, earlier: Sequence[Turn]) -> tuple[list[Turn], bool]:
    """The turn that asked for this one's work, then each "yes" or "continue", and whether its cost was agreed."""
    found, agreed = [turn], False
    for before in reversed(earlier):
        if waiting(before) and turn.calls in ((), waiting(before)) and not turn.photos and _says_yes(turn.text):
            agreed = True
        elif not carries_on(turn, before):
            break
        found.append(turn := before)
    return found[::-1], agreed


def _says_yes(text: str) -> bool:
    words = spelling.read(text, Story(), _ANSWER_WORDS)
    return text.strip().casefold() == GO_AHEAD.casefold() or bool(
        CONTINUE.fullmatch(text) or (words and replies.is_yes(words))
    )
