"""Times each feature on the command line and in the chat, in temporary data folders, and prints a row for each.

The groups light, upload, rules and export load no model. story, fiction and audio use the models that are set. In the
chat, story includes the other two.
"""

import argparse
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from evals.command import say
from evals.features.setup import HEADING, Setup
from story.errors import TalewrightError

GROUPS = ("light", "upload", "rules", "export", "story", "fiction", "audio")
_PLACES = {"cli": "evals.features.terminal", "chat": "evals.features.browser"}
"""Each has its groups as functions. Only the second needs Playwright."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("album", type=Path, metavar="ALBUM", help="a folder of photos; nine make the usual table")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--where", nargs="+", choices=_PLACES, default=list(_PLACES))
    args = parser.parse_args()
    if (library := find_spec("sqlalchemy")) and not Path(library.cached or "").is_file():
        say("The libraries have no bytecode, so every process compiles them anew, and starts several times slower.")
    with TemporaryDirectory() as folder:
        setup = Setup(args.album.absolute(), Path(folder))
        if len(setup.photos) < 3:
            parser.error(f"{args.album} is not a folder of three photos or more")
        print(HEADING, flush=True)
        places = [import_module(_PLACES[place]) for place in args.where]
        measures = [getattr(place, group, None) for group in GROUPS if group in args.only for place in places]
        failures = sum(not _succeeds(measure, setup) for measure in measures if measure)
    sys.exit(bool(failures))


def _succeeds(measure: Callable[[Setup], None], setup: Setup) -> bool:
    try:
        measure(setup)
    except TalewrightError as error:
        say(str(error))
        return False
    return True


if __name__ == "__main__":
    main()
