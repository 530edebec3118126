"""`talewright export`: the story as a book, or the whole conversation, in a file."""

import argparse
from pathlib import Path

from cli import arguments
from cli.book_options import add_book_options, book_options
from cli.conversations import find, open_store
from cli.output import one_line, open_output
from cli.story_file import FILE_HELP, check_target, write_story


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help=FILE_HELP)
    add_book_options(parser)


def run(args: argparse.Namespace) -> int:
    options = book_options(args)
    check_target(args.file, options)
    with open_output(args.json) as output, open_store() as store:
        conversation_id = find(store, args.id).id
        warnings = write_story(store, conversation_id, args.file, options)
        record = {"conversation": conversation_id, "file": str(args.file), "warnings": warnings}
        output.result(record, one_line(f"Wrote {args.file}."))
    return 0
