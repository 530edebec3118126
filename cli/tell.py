"""`talewright tell`: photos in, a story out."""

import argparse
from pathlib import Path

from agent.telling import need_a_photo, telling
from backends.imports import import_for_good
from cli import arguments
from cli.book_options import add_book_options, book_options
from cli.conversations import how_to_continue, open_store
from cli.output import note, open_output
from cli.story_file import FILE_HELP, check_target, write_story
from story.base import new_id
from story.errors import ModelError, TalewrightError
from story.turn import Message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=arguments.upload, metavar="PATH", help="photos, folders or ZIPs")
    parser.add_argument(
        "--brief", type=arguments.text, default="", metavar="TEXT", help="who, what, and how to tell it"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help=f"also write a file: {FILE_HELP}")
    parser.add_argument("--yes", action="store_true", help="go ahead with a large job at a paid endpoint")
    arguments.add_seed(parser)
    add_book_options(parser)


def run(args: argparse.Namespace) -> int:
    options = book_options(args)
    if args.out:
        check_target(args.out, options, args.paths)
    else:
        options.check(None)
    message = telling(args.brief, args.paths, args.seed)
    with open_output(args.json) as output:
        need_a_photo(args.paths)
        import_for_good("agent.runner")
        from agent.consent import GO_AHEAD, waiting
        from cli.turns import converse

        with open_store() as store:
            finished = converse(store, new_id(), [message], output)
            if (calls := waiting(finished.turn)) and args.yes:
                note("Going ahead, as --yes says.")
                agreement = Message(GO_AHEAD, calls=calls, seed=args.seed)
                finished = converse(store, finished.turn.conversation, [agreement], output)
    if waiting(finished.turn):
        raise TalewrightError(
            f"Nothing is written yet. To agree to the cost: talewright say yes --to {finished.turn.conversation}"
            " (or give tell --yes)"
        )
    if not finished.story.passages:
        raise ModelError(f"The model wrote no usable passage. {how_to_continue(finished.turn.conversation)}")
    if args.out:
        with open_output(args.json), open_store() as store:
            write_story(store, finished.turn.conversation, args.out, options)
        note(f"Wrote {args.out}.")
    return 0
