"""`talewright branch`: a new conversation that goes on from an earlier turn."""

import argparse

from cli import arguments
from cli.conversations import find, open_store
from cli.output import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)
    parser.add_argument("turn", type=arguments.turn_number, metavar="TURN", help="the last turn to take along")


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output, open_store() as store:
        source = find(store, args.id).id
        branch = store.branch(source, args.turn)
        output.result({"conversation": branch, "from": source, "turns": args.turn}, branch)
    return 0
