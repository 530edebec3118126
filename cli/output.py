"""Writing to the terminal. Names and model text pass through here, so that they stay text."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from story.errors import TalewrightError

# Control codes, the marks that reverse the direction of a line, and the undecodable bytes of a file name.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST = 100


def plain(text: str) -> str:
    """With nothing left that steers a terminal but line feeds and tabs."""
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def note(text: str) -> None:
    """One line that is no part of the result."""
    print(one_line(text), file=sys.stderr, flush=True)


def complain(cause: str) -> None:
    note(f"talewright: {cause}")


def confirm(question: str) -> None:
    """Before something is deleted."""
    if not sys.stdin.isatty():
        raise TalewrightError("Nothing was deleted: there is no terminal to ask on. Add --yes to delete.")
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise TalewrightError("Nothing was deleted.")


@dataclass(frozen=True)
class Output:
    """Where a command's results go."""

    stream: TextIO
    as_json: bool

    def result(self, record: Mapping[str, object], text: str, *, wrap: bool = False) -> None:
        """One result, in the form that was asked for. `wrap` fits prose to a terminal."""
        if self.as_json:
            print(json.dumps(record), file=self.stream, flush=True)
        elif text:
            lines = plain(text).split("\n")
            if wrap and self.stream.isatty():
                width = min(shutil.get_terminal_size().columns, _WIDEST)
                lines = [textwrap.fill(line, width) for line in lines]
            print(*lines, sep="\n", file=self.stream, flush=True)


@contextmanager
def open_output(as_json: bool) -> Iterator[Output]:
    """For JSON, whatever else is written to standard output meanwhile, by C code too, goes to standard error."""
    if not as_json:
        yield Output(sys.stdout, as_json)
        return
    stdout = sys.stdout
    stdout.flush()
    with os.fdopen(os.dup(stdout.fileno()), "w", encoding="utf-8", newline="\n") as private:
        os.dup2(sys.stderr.fileno(), stdout.fileno())
        try:
            yield Output(private, as_json)
        finally:
            stdout.flush()
            os.dup2(private.fileno(), stdout.fileno())
