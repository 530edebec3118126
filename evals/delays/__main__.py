"""The time of a checked story on a mock endpoint, in delays: python -m evals.delays"""

import argparse
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import get_args

from evals.command import positive, report, say
from evals.delays.replies import Drafts, Replies
from evals.delays.server import DelayedEndpoint
from evals.delays.telling import album, tell
from story.settings import MOST_AT_ONCE

_HEAD = ("Photos", "Drafts", "Passages", "Delays", "Calls in sequence", "Calls", "Most at once")


async def _table(args: argparse.Namespace, folder: Path) -> str:
    photos = album(folder, max(args.photos))
    with DelayedEndpoint(Replies("pass"), 0) as server:
        await tell(server.url, photos[:1])  # For the imports and the word tables.
    rows: list[tuple[object, ...]] = [_HEAD, ("---",) * len(_HEAD)]
    for count in args.photos:
        for drafts in args.drafts:
            say(f"Photos: {count}. Drafts: {drafts}.")
            with DelayedEndpoint(Replies(drafts), args.delay / 1000, args.probabilities) as server:
                start = perf_counter()
                passages = len((await tell(server.url, photos[:count], args.at_once)).story.passages)
                delays = f"{(perf_counter() - start) * 1000 / args.delay:.1f}"
            rows.append((count, drafts, passages, delays, server.in_sequence, server.calls, server.most_at_once))
    table = "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
    return f"{table}\n\nDelays are the whole turn's time, with connecting and our own work, over {args.delay} ms."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.delays", description=__doc__)
    parser.add_argument("--photos", type=positive, nargs="+", default=[1, 9, 90], metavar="N", help="album sizes")
    parser.add_argument("--delay", type=positive, default=2000, metavar="MS", help="what each call takes")
    parser.add_argument(
        "--drafts", nargs="+", choices=get_args(Drafts), default=get_args(Drafts), help="how the mock's drafts fare"
    )
    parser.add_argument("--at-once", type=int, choices=range(1, MOST_AT_ONCE + 1), metavar="N", help="the limit")
    parser.add_argument(
        "--probabilities", action=argparse.BooleanOptionalAction, default=True, help="whether the mock gives them"
    )
    args = parser.parse_args()
    with TemporaryDirectory(prefix="talewright-") as folder:
        report(lambda: asyncio.run(_table(args, Path(folder))))


if __name__ == "__main__":
    main()
