"""One request as it was read, before its passages are known by number."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import JsonValue

from agent.planning.words import Reference

Scope = Literal["none", "named", "follows", "some", "one"]
"""Which photos the tool gets when the request names none.

none: it takes no photos. named: the whole story. follows: those that the talk is about, or else the whole story.
some, one: those that the talk is about, or else the user is asked; "one" also asks when there are several.
"""


@dataclass(frozen=True)
class Wish:
    tool: str
    """Or one of three that become no call of their own: "protect", "repeat" and "either"."""
    args: dict[str, JsonValue] = field(default_factory=dict)
    scope: Scope = "none"
    where: tuple[Reference, ...] | None = None
    """None stands for those in its clause."""
    beside: tuple[Literal["before", "after", "between", "at", "by"], Reference] | None = None
    """Where a move goes. With "by", the reference holds the number of places."""
    also: tuple["Wish", ...] = ()
    """Further wishes of the same clause."""
    options: tuple[tuple[str, "Wish"], ...] = ()
    """For "either": what the user may have meant, each with its label."""


def revise(scope: Scope = "follows", **args: JsonValue) -> Wish:
    return Wish("revise", args, scope)


def remember(scope: Scope = "named", **args: JsonValue) -> Wish:
    return Wish("remember", args, scope)


def arrange(action: str, **args: JsonValue) -> Wish:
    return Wish("arrange", {"action": action, **args}, "none" if action in {"sort", "reverse"} else "some")


def answer(topic: str, text: str) -> Wish:
    return Wish("answer", {"topic": topic, "text": text}, "named" if topic in {"length", "checks", "story"} else "none")


def either(*options: tuple[str, Wish]) -> Wish:
    return Wish("either", options=options)
