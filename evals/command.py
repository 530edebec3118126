"""What the evals' command lines share."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from pydantic import SecretStr

from story.errors import TalewrightError
from story.settings import ModelChoice

TALEWRIGHT = (sys.executable, "-P", "-c", "import sys; from cli.main import main; sys.exit(main())")


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def add_systems(parser: argparse.ArgumentParser, known: Sequence[str]) -> None:
    listed = ", ".join(known)

    def systems(text: str) -> list[str]:
        names = {name.strip() for name in text.split(",")}
        if unknown := names - set(known):
            raise argparse.ArgumentTypeError(f"there is no system {min(unknown)!a}; choose from {listed}")
        return [system for system in known if system in names]

    parser.add_argument("--systems", type=systems, default=known, metavar="A,B", help=f"of {listed} (default: all)")


def choice(text: str, role: str) -> ModelChoice:
    model, _, url = text.partition("@")
    key = SecretStr(os.environ.get(f"TALEWRIGHT_EVAL_{role}_KEY", "")) if url else None
    return ModelChoice(model=model, url=url or None, key=key)


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def need_another(judge: ModelChoice | None, authors: Sequence[str]) -> None:
    if judge and judge.model in authors:
        raise TalewrightError(f"{judge.model} cannot judge its own stories. Give another --judge, or --judge none.")


def report(measure: Callable[[], str]) -> None:
    """Prints the table that it gives, or ends with the cause."""
    try:
        markdown = measure()
    except (TalewrightError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")
    print(markdown.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
