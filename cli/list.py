"""`talewright list`: the saved conversations, the latest first."""

import argparse

from cli import arguments
from cli.conversations import open_store
from cli.output import note, one_line, open_output

_KEYS = {"title", "created", "updated", "turns"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--search", type=arguments.text, default="", metavar="TEXT", help="words from the title, a message or the story"
    )


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output, open_store() as store:
        conversations = store.conversations(args.search)
        width = max((len(conversation.id) for conversation in conversations), default=0)
        for found in conversations:
            record = {"conversation": found.id, **found.model_dump(mode="json", include=_KEYS)}
            turns = f"{found.turns:3} {'turn ' if found.turns == 1 else 'turns'}"
            title = one_line(found.title) or "(untitled)"
            output.result(record, f"{found.id:{width}}  {found.updated.astimezone():%Y-%m-%d %H:%M}  {turns}  {title}")
    if not conversations and args.search.strip():
        note(f"No conversation has {args.search!r}.")
    elif not conversations:
        note("No conversations yet. Start one with `talewright tell PHOTOS`, or in the chat.")
    return 0
