"""The features on the command line. Each command is a process, timed from its start to its end."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from time import perf_counter

from evals.command import TALEWRIGHT
from evals.features import requests
from evals.features.setup import Setup, row
from evals.features.staging import CONVERSATIONS, LONG, SHORT, TURNS
from story.edition import ENDINGS
from story.errors import TalewrightError

_WHERE = "command line"
_RUNS = 5


def light(setup: Setup) -> None:
    commands: dict[str, list[str | Path]] = {
        "`--help`": ["--help"],
        f"`list`, {CONVERSATIONS:,} conversations": ["list"],
        "`list --search`": ["list", "--search", "stone tower"],
        "`show`": ["show", SHORT],
        f"`show`, {TURNS} turns": ["show", LONG],
        "`replay`": ["replay", SHORT],
        f"`replay`, {TURNS} turns": ["replay", LONG],
        "`photos`": ["photos", *setup.photos],
    }
    whole: list[Sequence[str | Path]] = [
        [sys.executable, "-c", "import sqlalchemy, PIL.Image"],
        *([*TALEWRIGHT, *one] for one in commands.values()),
    ]
    # In rounds, so that a busy moment does not fall on one command.
    rounds = [[_timed(command, setup.with_history) for command in whole] for _ in range(_RUNS)]
    floor, *times = map(median, zip(*rounds, strict=True))
    row("Importing SQLAlchemy and Pillow", "Python", floor, f"median of {_RUNS}, as are the next {len(times)}")
    for name, seconds in zip(commands, times, strict=True):
        row(name, _WHERE, seconds, f"{seconds / floor:.2f} of that import")


def upload(setup: Setup) -> None:
    row("A turn that does nothing", _WHERE, _timed([*TALEWRIGHT, "say", requests.ONLY_TAKE_IN], setup.empty()))
    for name, files in setup.uploads.items():
        attached = [f"--attach={file}" for file in files]
        row(name, _WHERE, _timed([*TALEWRIGHT, "say", requests.ONLY_TAKE_IN, *attached], setup.empty()))


def rules(setup: Setup) -> None:
    for name, text in requests.WITHOUT_A_MODEL.items():
        row(f"{name}, with no model", _WHERE, _timed([*TALEWRIGHT, "say", text, "--to", SHORT], setup.with_history))


def export(setup: Setup) -> None:
    for ending in (*(ending for format, ending in ENDINGS.items() if format != "audio"), ".talewright"):
        _export(setup, ending, setup.with_history)


def audio(setup: Setup) -> None:
    _export(setup, ENDINGS["audio"], setup.with_models() | {"TALEWRIGHT_HOME": setup.with_history["TALEWRIGHT_HOME"]})


def _export(setup: Setup, ending: str, environment: Mapping[str, str]) -> None:
    row(f"Export {ending}", _WHERE, _timed([*TALEWRIGHT, "export", SHORT, setup.folder / f"book{ending}"], environment))


def story(setup: Setup) -> None:
    told = {"Tell": {"text": requests.BRIEF, "attach": [str(photo) for photo in setup.photos]}}
    _converse(setup, told | {name: {"text": text} for name, text in requests.OF_THE_ALBUM.items()})


def fiction(setup: Setup) -> None:
    _converse(setup, {name: {"text": text} for name, text in requests.FICTION.items()})


def _converse(setup: Setup, messages: Mapping[str, object]) -> None:
    """In one process, so that the models load once. A turn lasts from the line before to its own."""
    turns = setup.folder / "turns.jsonl"
    turns.write_text("".join(f"{json.dumps(message)}\n" for message in messages.values()), encoding="utf-8")
    command, environment = [*TALEWRIGHT, "say", "--json", "--turns", str(turns)], setup.with_models()
    last = perf_counter()
    with TemporaryFile() as errors:
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors) as process:
            for name, line in zip(messages, process.stdout or (), strict=False):
                seconds, last, record = perf_counter() - last, perf_counter(), json.loads(line)
                if record["turn"] == 1:
                    row("Start, and load the models", _WHERE, seconds - record["usage"]["seconds"], "once a command")
                    seconds = record["usage"]["seconds"]
                row(name, _WHERE, seconds, record["reply"][: requests.REPLY_SHOWN])
        errors.seek(0)
        _need_success(process.returncode, errors.read())


def _timed(command: Sequence[str | Path], environment: Mapping[str, str]) -> float:
    start = perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True)
    _need_success(done.returncode, done.stderr)
    return perf_counter() - start


def _need_success(status: int, errors: bytes) -> None:
    if status:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise TalewrightError(f"A command ended with status {status}. {cause}")
