"""Argument types that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path

from story.photo import Upload


def upload(given: str) -> Upload:
    if not given:  # An unset shell variable, which Path would take for the whole current folder.
        raise argparse.ArgumentTypeError("the path is empty")
    return Upload(Path(given), Path(given).name or given)


def text(given: str) -> str:
    try:
        given.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("the text is not in this terminal's encoding") from None
    return given


def up_to(highest: int) -> Callable[[str], int]:
    def number(given: str) -> int:
        if not given.isdecimal() or int(given) > highest:
            raise argparse.ArgumentTypeError(f"{given!r} is not a whole number from 0 to {highest}")
        return int(given)

    return number


def turn_number(given: str) -> int:
    if not given.isdecimal() or int(given) < 1:
        raise argparse.ArgumentTypeError(f"{given!r} is not the number of a turn, counted from 1")
    return int(given)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=up_to(2**32 - 1), metavar="N", help="fix the random choices")


def add_conversation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a conversation's id, or the start of it")
