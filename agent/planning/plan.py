"""What a planner decides."""

from dataclasses import dataclass

from story.turn import Choice, ToolCall


@dataclass(frozen=True)
class Plan:
    """Calls to make, or else a question, with buttons where its answers are known."""

    calls: tuple[ToolCall, ...] = ()
    question: str = ""
    choices: tuple[Choice, ...] = ()
