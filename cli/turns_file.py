"""The file that `say --turns` reads: JSON Lines, checked whole before the first turn runs."""

import json
import os
import re
from pathlib import Path

from pydantic import ValidationError

from cli.arguments import upload
from story.base import Frozen
from story.errors import TalewrightError
from story.limits import MESSAGE_CHARACTERS
from story.turn import Message

_FAULTS_NAMED = 10


class _Line(Frozen):
    text: str = ""
    attach: tuple[str, ...] = ()


def read_turns(path: Path, seed: int | None = None) -> list[Message]:
    messages, faults = [], []
    # Not splitlines, which also breaks at characters that a JSON string may hold.
    for number, line in enumerate(re.split(r"\r\n?|\n", _text(path)), 1):
        if line.strip():
            try:
                messages.append(_message(line, seed))
            except ValueError as fault:
                faults.append(f"line {number}: {fault}")
    if faults:
        more = f"; and {len(faults) - _FAULTS_NAMED} more" if len(faults) > _FAULTS_NAMED else ""
        raise TalewrightError(f"Nothing was sent. {path}, {'; '.join(faults[:_FAULTS_NAMED])}{more}.")
    if not messages:
        raise TalewrightError(f"{path} holds no turns.")
    return messages


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))  # Windows PowerShell writes UTF-16.
    except OSError as error:
        raise TalewrightError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise TalewrightError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from error


def _message(line: str, seed: int | None) -> Message:
    try:
        turn = _Line.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            raise ValueError(f"not valid JSON ({fault['ctx']['error'].replace('line 1 ', '')})") from error
        where = f' (see "{fault["loc"][0]}")' if fault["loc"] else ""
        raise ValueError(f'expected {{"text": "...", "attach": ["..."]}}{where}') from error
    if not turn.text.strip() and not turn.attach:
        raise ValueError("neither text nor attachments")
    if len(turn.text) > MESSAGE_CHARACTERS:
        raise ValueError(f"longer than the limit of {MESSAGE_CHARACTERS:,} characters a message")
    # Path.exists raises for a name that is too long.
    if missing := [given for given in turn.attach if not os.path.exists(given)]:  # noqa: PTH110
        raise ValueError(f"no such file or folder: {', '.join(map(repr, missing))}")
    return Message(turn.text, tuple(map(upload, turn.attach)), seed=seed)
