"""`talewright rename`: names a conversation. The story keeps its own title."""

import argparse

from cli import arguments
from cli.conversations import find, open_store
from cli.output import open_output
from story.errors import TalewrightError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)
    parser.add_argument("title", type=arguments.text, metavar="TITLE", help="the name to list it under")


def run(args: argparse.Namespace) -> int:
    if not (title := " ".join(args.title.split())):
        raise TalewrightError("The title is empty.")
    with open_output(args.json) as output, open_store() as store:
        conversation_id = find(store, args.id).id
        store.rename(conversation_id, title)
        output.result({"conversation": conversation_id, "title": title}, f'Renamed {conversation_id} to "{title}".')
    return 0
