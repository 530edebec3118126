"""`talewright delete`: removes a conversation for good."""

import argparse

from cli import arguments
from cli.conversations import find, open_store
from cli.output import confirm, one_line, open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)
    parser.add_argument("--yes", action="store_true", help="do not ask")


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output, open_store() as store:
        conversation = find(store, args.id)
        name = one_line(f'{conversation.id} "{conversation.title}"' if conversation.title else conversation.id)
        if not args.yes:
            confirm(f"Delete {name} and Talewright's copies of its photos, for good?")
        store.delete(conversation.id)
        output.result({"conversation": conversation.id, "deleted": True}, f"Deleted {name}.")
    return 0
