"""`talewright export`: the story, or the whole conversation, as a file."""

import argparse
from pathlib import Path

from cli import arguments
from cli.conversations import find, open_store
from cli.output import one_line, open_output
from cli.story_file import check_target, write_story
from store.archive import ENDING, export_conversation
from story.errors import TalewrightError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)
    parser.add_argument(
        "file", type=Path, metavar="FILE", help=f"{ENDING} for the whole conversation; .md, .txt or .json for the story"
    )


def run(args: argparse.Namespace) -> int:
    check_target(args.file, archive=ENDING)
    with open_output(args.json) as output, open_store() as store:
        conversation_id = find(store, args.id).id
        if args.file.suffix.lower() == ENDING:
            export_conversation(store, conversation_id, args.file)
        else:
            turn = store.turns(conversation_id)[-1]
            if not (story := store.story(turn)).passages:
                raise TalewrightError(f"Nothing was written: conversation {conversation_id} has no story yet.")
            write_story(args.file, turn, story)
        output.result({"conversation": conversation_id, "file": str(args.file)}, one_line(f"Wrote {args.file}."))
    return 0
