"""The entry point. Only the chosen command's module is imported, so that the light commands start at once."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from backends.imports import import_for_good
from cli.output import complain
from story.errors import TalewrightError

COMMANDS = {
    "chat": "Open the chat in the browser (the default).",
    "tell": "Turn photos into a story, saved as a conversation.",
    "batch": "Make a book of each album in a folder. Run it again to resume.",
    "say": "Send a message, as in the chat.",
    "photos": "Show how each file is read. Loads no model.",
    "list": "List or search the saved conversations, with their ratings.",
    "show": "Print a conversation's story.",
    "replay": "Step through a conversation's turns, or send them again with other models.",
    "rename": "Give a conversation a name.",
    "branch": "Start a new conversation from a turn of this one.",
    "export": "Write the story as a book or as audio, or the whole conversation as an archive.",
    "import": "Read a .talewright file, as a new conversation.",
    "delete": "Delete a conversation, and the photos that only it uses.",
    "library": "Add, list or remove the pictures and the shelves of books that stories draw on.",
    "models": "Show or choose the models.",
    "train": "Train a voice, a continuation scorer or a captioner, and compare it with the default.",
    "serve": "Serve the chat to several people, who sign in.",
    "accounts": "Add, list or remove the accounts of the server, or set a password.",
    "doctor": "Check the set-up and say how to mend it. Downloads nothing.",
}
"""Each is a module of this package, with `add_arguments(parser)` and `run(args)`."""

INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See `{self.prog} --help`.")
        self.exit(2)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows, or under a legacy locale, would get a code page that cannot hold every name.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # Pydantic would read the metadata of every installed package, in search of plugins that we have no use for.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        status: int = import_for_good(f"cli.{args.command}").run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get("TALEWRIGHT_DEBUG"):
            raise
        complain(_cause(error))
        return 1
    return status


def parse(argv: Sequence[str]) -> argparse.Namespace:
    words = list(argv)
    chosen = next((word for word in words if word != "--json"), "--")
    if chosen.startswith("-") and chosen not in ("-h", "--help", "--version"):
        chosen = "chat"
        words.insert(0, chosen)

    parser = _Parser(prog="talewright", description="Turns your photos into a story, checked against them.")
    json_help = "print JSON Lines; progress goes to standard error"
    parser.add_argument("--json", action="store_true", help=json_help)
    parser.add_argument("--version", action="version", version=_version() if chosen == "--version" else "")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            import_for_good(f"cli.{name}").add_arguments(command)
            # Without a default, or it would overwrite a --json given before the command.
            command.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help=json_help)
    return parser.parse_args(words)


def _version() -> str:
    from importlib.metadata import version

    return f"talewright {version('talewright')}"


def _cause(error: Exception) -> str:
    if isinstance(error, TalewrightError | OSError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}. Set TALEWRIGHT_DEBUG=1 to see where."
