"""`talewright replay`: the recorded turns, each with what it did to the story."""

import argparse
from contextlib import closing

from cli import arguments
from cli.conversations import find, open_store
from cli.exchange import message_of, outcome_of
from cli.output import Output, open_output
from cli.render import as_record
from store.store import Store
from story.base import new_id
from story.errors import TalewrightError
from story.history import line
from story.story import Story
from story.turn import Turn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_conversation(parser)
    parser.add_argument(
        "--afresh", action="store_true", help="send the messages again with the models now set, as a new conversation"
    )
    arguments.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    if args.seed is not None and not args.afresh:
        raise TalewrightError("--seed goes with --afresh: a plain replay makes no choices.")
    with open_output(args.json) as output, open_store() as store:
        conversation_id = find(store, args.id).id
        if args.afresh:
            from agent.rerun import messages_again
            from cli.turns import converse

            converse(store, new_id(), messages_again(store, conversation_id, args.seed), output)
        else:
            _step_through(store, conversation_id, output)
    return 0


def _step_through(store: Store, conversation_id: str, output: Output) -> None:
    turns = store.turns(conversation_id)
    current = {turn.number for turn in line(turns)}
    before = Story()
    with closing(store.stories(conversation_id)) as stories:
        for turn, story in zip(turns, stories, strict=False):  # Another process may have added a turn meanwhile.
            abandoned = turn.number not in current
            if output.as_json:
                output.result(as_record(turn, story, turns) | {"abandoned": abandoned}, "")
                continue
            if (turn.parent or 0) != turn.number - 1:
                before = store.story(turns[turn.parent - 1]) if turn.parent else Story()
            opening = ("\n" if turn.number > 1 else "") + f"{_heading(turn, abandoned)}\n{message_of(turn)}"
            output.result(
                {}, "\n\n".join(filter(None, [opening, outcome_of(turn, before, story), turn.usage.text])), wrap=True
            )
            before = story


def _heading(turn: Turn, abandoned: bool) -> str:
    parts = [f"Turn {turn.number}", f"{turn.created.astimezone():%Y-%m-%d %H:%M}"]
    if (turn.parent or 0) != turn.number - 1:
        parts.append(f"goes back to after turn {turn.parent}" if turn.parent else "starts over")
    if abandoned:
        parts.append("on an abandoned branch")
    if turn.status != "done":
        parts.append(turn.status)
    return f"--- {', '.join(parts)}"
