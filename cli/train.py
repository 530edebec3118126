"""`talewright train`: train one of the optional models, compare it with the default, and use it if it is better.

Each kind is a module of `jobs.training`, with `train(job, data) -> Comparison`, which writes its result to `job.out`.
The data are the books of a shelf, or for the captioner a path.
"""

import argparse
import shlex
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cli import arguments
from cli.conversations import open_store
from cli.output import note, open_output
from cli.progress import watching
from store.home import home_folder
from store.settings import load_settings, overrides, save_settings, saved_settings
from story.errors import NotFoundError
from story.settings import TRAINED_ROLES, ModelChoice

if TYPE_CHECKING:
    from jobs.training.books import Book

_ROLES = {"voice": "own_voice", "continuation": "scorer", "captioner": "captioner"}
_MOST_STEPS = 10**7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", metavar="KIND", title="kinds", required=True)

    def kind(name: str, summary: str, source: str, about: str) -> argparse.ArgumentParser:
        one = kinds.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        one.add_argument("source", type=_given, metavar=source, help=about)
        one.add_argument("--out", type=_given, metavar="DIR", help="a new folder (default: in the data folder)")
        arguments.add_seed(one)
        one.add_argument("--steps", type=_steps, metavar="N", help="how long to train")
        one.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON Lines")
        one.set_defaults(base=None)
        return one

    shelf = "a folder of books or of your own writing, or a shelf of the library"
    kind("voice", "Teach the writer the voice of a shelf, or yours.", "SHELF", shelf)
    scorer = kind("continuation", "Train a scorer of how well one paragraph follows another.", "SHELF", shelf)
    scorer.add_argument("--base", type=_given, metavar="MODEL", help="the hub name or folder of a model to start from")
    kind("captioner", "Teach the vision model to caption with the story in mind.", "DATA", "photos with descriptions")


def _given(given: str) -> str:
    if not given.strip():
        raise argparse.ArgumentTypeError("it is empty")
    return given


def _steps(given: str) -> int:
    if not given.isdecimal() or not 1 <= int(given) <= _MOST_STEPS:
        raise argparse.ArgumentTypeError(f"{given!r} is not a number of steps from 1 to {_MOST_STEPS:,}")
    return int(given)


def run(args: argparse.Namespace) -> int:
    from jobs.training.job import Job
    from jobs.training.results import places

    home, role = home_folder(), _ROLES[args.kind]
    settings = load_settings(home).but(**dict.fromkeys(TRAINED_ROLES))
    out = Path(args.out).expanduser().resolve() if args.out else None
    with open_output(args.json) as output:
        data = _path(args.source) if args.kind == "captioner" else _books(args.source)
        with places(home, args.kind, out) as place, watching() as show:
            job = Job(place.staged, place.work, home, settings, args.seed or 0, args.steps, args.base, show, note)
            comparison = import_module(f"jobs.training.{args.kind}").train(job, data)
            place.publish(comparison)
        better = comparison.winner == "trained"
        if better:
            save_settings(home, saved_settings(home).but(**{role: ModelChoice(model=str(place.final))}))
        lines = [comparison.table, "", *comparison.notes, comparison.verdict, _switch(role, place.final, better)]
        record = {"kind": args.kind, "folder": str(place.final), "switched_on": better}
        output.result(record | comparison.record, "\n".join(lines))
    return 0


def _path(source: str) -> Path:
    if not (path := Path(source).expanduser()).exists():
        raise NotFoundError(f"There is no file or folder {source}.")
    return path


def _books(source: str) -> "list[Book]":
    from jobs.training.books import in_folder, on_shelf

    if (path := Path(source).expanduser()).exists():
        return in_folder(path, note)
    with open_store() as store:
        return on_shelf(store.shelves, source)


def _switch(role: str, folder: Path, on: bool) -> str:
    command = f"talewright models --role {role} --model"
    if not on:
        return f"It is saved, and not switched on. To use it anyway: {command} {shlex.quote(str(folder))}"
    variable = f"TALEWRIGHT_{role.upper()}_MODEL"
    unless = f", once {variable} is unset" if variable in overrides() else ""
    return f"It is saved in {folder} and switched on{unless}. To switch it off: {command} none"
