"""The arguments that shape one exported book."""

import argparse

from cli import arguments
from story.edition import PAPERS
from story.limits import PHOTOS_A_CONVERSATION
from tools.exporting.options import BookOptions


def add_book_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the book", "For this file alone. Without them, the story's own choices hold.")
    group.add_argument("--paper", type=str.lower, choices=PAPERS, help="for a PDF or a DOCX (at first, a4)")
    group.add_argument("--print", action="store_true", help="a PDF for a print shop: full resolution, and bleed")
    group.add_argument(
        "--cover", type=arguments.up_to(PHOTOS_A_CONVERSATION), metavar="N", help="use the picture of passage N"
    )
    group.add_argument("--dedication", type=arguments.text, metavar="TEXT", help='as in "For Ana"; "" for none')


def book_options(args: argparse.Namespace) -> BookOptions:
    return BookOptions(args.paper, "print" if args.print else "email", args.cover, args.dedication)
