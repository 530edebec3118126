"""From a message to tool calls, by a few plain rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import JsonValue

from agent.planning.plan import Plan
from story.photo import Photo
from story.story import Story
from story.turn import ToolCall, Turn
from tools.bench import Bench

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_QUESTION = re.compile(r"(?:what|who|where|when|which|how|why|is|are|was|were|does|do|did)\b", re.IGNORECASE)
_STORY = re.compile(r"\b(?:story|tell|write|rewrite|retell|make it|again)\b", re.IGNORECASE)


def _calls(turn: "_Sent", story: Story) -> list[ToolCall]:
    text = turn.text.strip()
    which: dict[str, JsonValue] = {"photos": list(numbers)} if (numbers := _numbers(turn, story)) else {}
    if not story.photos:
        return [ToolCall(name="answer")]
    if re.search(r"\b(?:look (?:again|closer)|recaption|another look)\b", text, re.IGNORECASE):
        return [ToolCall(name="recaption", args=which)]
    if re.match(r"(?:please |just )*(?:describe|caption)\b", text, re.IGNORECASE):
        return [ToolCall(name="caption", args=which)]
    if _QUESTION.match(text) and not _STORY.search(text) and (text.endswith("?") or not turn.photos):
        return [ToolCall(name="ask_photo", args={"question": text, **which})]
    if turn.photos or (story.untold() and text):
        return [ToolCall(name="tell_album", args={"wishes": text})]
    if _STORY.search(text):
        return [ToolCall(name="tell_album", args={"wishes": text, "afresh": True})]
    return [ToolCall(name="answer")]


def _numbers(turn: "_Sent", story: Story) -> list[int]:
    text = turn.text.lower()
    found = [int(number) for number in re.findall(r"\b(?:photo|picture|image) #?(\d{1,4})\b", text)]
    places = {name: index + 1 for index, name in enumerate(_ORDINALS)} | {"last": len(story.photos)}
    found += [number for name, number in places.items() if re.search(rf"\b{name} (?:photo|picture|image|one)\b", text)]
    sent = {photo.id for photo in turn.photos}
    return found or [index + 1 for index, photo in enumerate(story.photos) if photo.id in sent]


class _Sent(NamedTuple):
    text: str
    photos: Sequence[Photo]


async def plan(bench: Bench, text: str, sent: Sequence[Photo], earlier: Sequence[Turn]) -> Plan:
    return Plan(tuple(_calls(_Sent(text, sent), bench.story)))
