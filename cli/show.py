"""`talewright show`: a conversation's latest turn and its story."""

import argparse

from cli import arguments
from cli.conversations import find, how_to_continue, open_store
from cli.output import note, open_output
from cli.render import as_record, as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output, open_store() as store:
        turn = store.turns(find(store, args.id).id)[-1]
        story = store.story(turn)
        output.result(as_record(turn, story), as_text(story) or "No story yet.", wrap=True)
    if turn.status == "running":
        note("The last turn is still running.")
    elif turn.status != "done":
        what = "was stopped." if turn.status == "stopped" else f"failed: {turn.reply}"
        note(f"The last turn {what} {how_to_continue(turn.conversation)}")
    return 0
