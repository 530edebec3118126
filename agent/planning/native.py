"""The planner for a writer that can call tools itself."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, Field, JsonValue

from agent.planning import chapters
from agent.planning.focus import in_focus, photos_of
from agent.planning.plan import Plan
from backends.base import Model, Request
from prompts.render import render
from story.errors import ModelError
from story.story import Story
from story.turn import Choice, ToolCall, Turn
from tools.asking import clipped
from tools.bench import Bench
from tools.registry import TOOLS

_ATTEMPTS = 2
_MOST_CALLS = 12
_REPLY_TOKENS = 500
_NAMES_BESIDE = 6
_MOST_SHELVES = 20
_PLANNED_CHARACTERS = 160
_ASK = "ask_user"
_NOT_PLANNED = {"suggest": ("text", "at"), "illustrate": ("send",), "draft": ("finish",)}
"""Arguments that only the panel, a button or "continue" gives."""
_SIZES = ((1200, 4), (400, 3), (160, 2), (60, 1))
"""Characters of each passage, and earlier turns: the first pair that fits the context is sent."""


class _Call(BaseModel):
    name: str
    arguments: dict[str, Any]


class _Option(BaseModel):
    label: str = Field(min_length=1, max_length=120)
    calls: list[_Call] = Field(min_length=1, max_length=_MOST_CALLS)


class _Question(BaseModel):
    """Ask the user what they mean, when there are several readings. Each choice holds the calls for one of them."""

    question: str = Field(min_length=1, max_length=400)
    choices: list[_Option] = Field(min_length=1, max_length=12)


async def understand(bench: Bench, text: str, earlier: Sequence[Turn]) -> Plan | None:
    """None leaves the message to the embedded planner."""
    try:
        model = await bench.tool_caller()
        problem = ""
        for _ in range(_ATTEMPTS):
            if not model or not (request := _request(model, bench, text, earlier, problem)):
                break
            [reply] = await bench.write(model, [request])
            if not reply.calls:
                break
            try:
                return _plan(reply.calls, bench.story)
            except (ValueError, RecursionError) as error:
                problem = clipped(" ".join(str(error).split()), 300)
    except ModelError:
        # Many requests need no writer, and a tool that does will report the cause.
        return None
    return None


def _request(model: Model, bench: Bench, text: str, earlier: Sequence[Turn], problem: str) -> Request | None:
    story = bench.story
    how = Request(max_tokens=_REPLY_TOKENS, tools=_schemas())
    for characters, turns in _SIZES:
        state = {
            "title": story.title,
            "brief": story.brief.model_dump(exclude_defaults=True, exclude={"about"}),
            "photos": [_photo(story, number, characters) for number in range(1, len(story.photos) + 1)],
            **({"photos_left_out": len(left)} if (left := story.left_out()) else {}),
            **({"fiction": _fiction(story, characters)} if story.fiction.begun else {}),
            **_book(bench, characters),
            "earlier_turns": [
                _turn(turn, characters) for turn in [turn for turn in earlier if not _rates(turn)][-turns:]
            ],
        }
        # With no "<" in it, nothing in the data can close the tag around it.
        data = json.dumps(state, ensure_ascii=False).replace("<", "\\u003c")
        prompt = render("plan", data=data, focus=in_focus(bench, earlier), message=text, problem=problem)
        request = replace(how, prompt=prompt.user, system=prompt.system)
        if model.room(request) >= 0:
            return request
    return None


def _photo(story: Story, number: int, characters: int) -> dict[str, JsonValue]:
    photo = story.photos[number - 1]
    caption, passage = story.captions.get(photo.id), story.passage_of(photo.id)
    known: dict[str, JsonValue] = {"number": number, "file": photo.name}
    known["chapter"] = next((place for place, run in enumerate(chapters.runs(story), 1) if number in run), None)
    known["beside"] = [other.name for other in story.shown_with(photo.id)[1:_NAMES_BESIDE]]
    known["illustrated"] = photo.is_page and photo.id in story.illustrations
    if caption:
        known["shows"] = clipped(caption.text, characters)
    if passage:
        known["passage"] = clipped(passage.text, characters)
        known |= {"locked": passage.locked, "alternatives": len(passage.alternatives)}
    return {name: value for name, value in known.items() if value}


def _fiction(story: Story, characters: int) -> dict[str, JsonValue]:
    fiction, most, numbers = story.fiction, min(characters, _PLANNED_CHARACTERS), count(1)
    known: dict[str, JsonValue] = {
        "cast": [", ".join(filter(None, [one.name, one.kind, one.pronoun])) for one in fiction.cast],
        "setting": clipped(fiction.setting.text, most) if fiction.setting else "",
        "climax": clipped(fiction.climax.text, most) if fiction.climax else "",
        "plot": clipped(fiction.plot.summary, 2 * most),
        "open_questions": [clipped(question.text, 2 * most) for question in fiction.plot.waiting()],
        "outline": [
            {
                "part": place,
                "chapter": part.chapter,
                "text": clipped(part.text, most),
                "scenes": {str(next(numbers)): clipped(scene.text, most) for scene in part.scenes},
            }
            for place, part in enumerate(fiction.outline, 1)
        ],
    }
    return {name: value for name, value in known.items() if value}


def _book(bench: Bench, characters: int) -> dict[str, JsonValue]:
    story = bench.story
    known: dict[str, JsonValue] = {
        "suggestions_on_offer": [clipped(text, characters) for text in story.offer.texts] if story.offer else [],
        "shelves": [clipped(genre, _PLANNED_CHARACTERS) for genre in bench.store.shelves.genres()[:_MOST_SHELVES]],
        "look": story.look if story.look != "original" else "",
    }
    return {name: value for name, value in known.items() if value}


def _rates(turn: Turn) -> bool:
    """Ratings stay on this computer."""
    calls = (*turn.calls, *(call for choice in turn.choices for call in choice.calls))
    return any(call.name == "rate" for call in calls)


def _turn(turn: Turn, characters: int) -> dict[str, JsonValue]:
    calls = json.dumps([call.model_dump() for call in turn.calls], ensure_ascii=False)
    return {
        "user": clipped(turn.text, 2 * characters),
        "calls": clipped(calls, 3 * characters),
        "reply": clipped(turn.reply, 2 * characters),
    }


@cache
def _schemas() -> tuple[dict[str, Any], ...]:
    asking = convert_to_openai_tool(_Question)
    asking["function"]["name"] = _ASK
    return (*(_compact(convert_to_openai_tool(tool)) for tool in TOOLS.values()), asking)


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    """So that a small context holds all the tools. An argument that may be left out need not also say "or null"."""
    function = schema["function"]
    arguments = function["parameters"]["properties"]
    for name in _NOT_PLANNED.get(function["name"], ()):
        del arguments[name]
    for argument in arguments.values():
        kinds = [kind for kind in argument.get("anyOf", ()) if kind.get("type") != "null"]
        if len(kinds) == 1:
            del argument["anyOf"]
            argument.update(kinds[0])
        if not argument.get("default"):
            argument.pop("default", None)
    return schema


def _plan(made: Sequence[tuple[str, str]], story: Story) -> Plan:
    """Raises `ValueError`, in words for the model, unless every call is sound."""
    if len(made) > _MOST_CALLS:
        raise ValueError(f"Make at most {_MOST_CALLS} calls.")
    calls = [_Call(name=name, arguments=json.loads(arguments.strip() or "{}")) for name, arguments in made]
    for call in calls:
        if call.name == _ASK:
            asked = _Question.model_validate(call.arguments)
            choices = [
                Choice(label=_line(option.label), calls=tuple(_checked(call, story) for call in option.calls))
                for option in asked.choices
            ]
            return Plan(question=_line(asked.question), choices=tuple(choices))
    return Plan(tuple(_checked(call, story) for call in calls))


def _checked(call: _Call, story: Story) -> ToolCall:
    if call.name not in TOOLS:
        raise ValueError(f"There is no tool {call.name!r}.")
    schema = TOOLS[call.name].tool_call_schema
    assert isinstance(schema, type)
    assert issubclass(schema, BaseModel)
    if unknown := call.arguments.keys() - schema.model_fields.keys():
        raise ValueError(f"{call.name} has no argument {min(unknown)!r}.")
    given = {name: value for name, value in call.arguments.items() if value is not None}
    args = schema.model_validate(given).model_dump(mode="json", exclude_unset=True)
    checked = ToolCall(name=call.name, args=args)
    if any(not 1 <= number <= len(story.photos) for number in photos_of(checked)):
        raise ValueError(f"Photos are numbered from 1 to {len(story.photos)}.")
    return checked


def _line(text: str) -> str:
    return re.sub(r"\s+", " ", "".join(letter if letter.isprintable() else " " for letter in text)).strip()
