"""`talewright list`: the saved conversations, the latest first."""

import argparse

from cli.conversations import open_store
from cli.output import note, one_line, open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output, open_store() as store:
        conversations = store.conversations()
        width = max((len(conversation.id) for conversation in conversations), default=0)
        for found in conversations:
            record = {"conversation": found.id, **found.model_dump(mode="json", exclude={"id", "owner"})}
            turns = f"{found.turns:3} {'turn ' if found.turns == 1 else 'turns'}"
            title = one_line(found.title) or "(untitled)"
            output.result(record, f"{found.id:{width}}  {found.updated.astimezone():%Y-%m-%d %H:%M}  {turns}  {title}")
    if not conversations:
        note("No conversations yet. Start one with `talewright tell PHOTOS`, or in the chat.")
    return 0
