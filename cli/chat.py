"""`talewright chat`: serves the chat on this computer."""

import argparse

from cli import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=arguments.up_to(65535), metavar="N", help="the port to listen on")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    from chat.launch import serve  # Late, so that --help does not wait for Chainlit.

    serve(args.port, not args.no_browser)
    return 0
