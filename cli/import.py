"""`talewright import`: a new conversation from a file that `export` wrote."""

import argparse
from pathlib import Path

from cli.conversations import open_store
from cli.output import note, open_output
from photos.intake import read_uploads
from store.archive import ENDING, import_conversation
from story.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=f"a {ENDING} file")


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output, open_store() as store:
        new = store.conversation(import_conversation(store, args.file, read_uploads))
        note(f'Imported "{new.title}", with {counted(new.turns, "turn")}.')
        output.result({"conversation": new.id, "title": new.title, "turns": new.turns}, new.id)
    return 0
