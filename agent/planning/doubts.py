"""Asking instead of guessing. Each button holds the calls of the whole message, as read with that answer."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from agent.planning.plan import Plan
from story.turn import Choice, ToolCall

_MOST_CHOICES = 12
_Meant = TypeVar("_Meant")


class _Open(Exception):
    def __init__(self, question: str, labels: Sequence[str]) -> None:
        self.question, self.labels = question, labels


class Doubts:
    def __init__(self, answers: Sequence[int]) -> None:
        self._answers = list(answers)

    def settle(self, question: str, options: Sequence[tuple[str, _Meant]]) -> _Meant:
        """The option that this reading of the message takes. With none decided yet, the reading ends here."""
        if not self._answers:
            raise _Open(question, [label for label, _ in options])
        return options[self._answers.pop(0)][1]


async def explore(reading: Callable[[Doubts], Awaitable[list[ToolCall]]]) -> Plan:
    """Runs the reading once for each way of settling its doubts."""
    question = ""
    choices: list[Choice] = []
    waiting: list[tuple[tuple[int, ...], str]] = [((), "")]
    while waiting and len(choices) < _MOST_CHOICES:
        answers, label = waiting.pop(0)
        try:
            calls = tuple(await reading(Doubts(answers)))
        except _Open as doubt:
            question = question or doubt.question
            waiting[:0] = [
                ((*answers, at), f"{label}; {new}".removeprefix("; ")) for at, new in enumerate(doubt.labels)
            ]
            continue
        if not answers:
            return Plan(calls)
        choices.append(Choice(label=label, calls=calls))
    return Plan(question=question, choices=tuple(choices))
