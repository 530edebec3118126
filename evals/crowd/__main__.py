"""Many people at a shared server at once, against one alone, on a mock endpoint: python -m evals.crowd

It runs on PostgreSQL if TALEWRIGHT_DATABASE_URL is set, where it adds accounts and removes them again.
"""

import argparse
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from evals.command import positive, report
from evals.crowd.measure import Load, measure
from evals.crowd.rig import rigged
from evals.crowd.tables import tables


def _run(args: argparse.Namespace) -> str:
    pause, spread = (0, 0) if args.all_at_once else (args.pause, args.spread)
    load = Load(args.people, args.photos, args.megapixels, pause, spread)
    with (
        TemporaryDirectory(prefix="talewright-") as folder,
        rigged(Path(folder), args.replicas, args.delay / 1000, args.at_once) as rig,
    ):
        found = asyncio.run(measure(rig, load, Path(folder)))
    return (
        f"{tables(found, args.replicas)}\n\n"
        f"Replicas: {args.replicas}, on {'PostgreSQL' if rig.on_postgres else 'SQLite'}, each with at most "
        f"{args.at_once} calls at once, of {args.delay} ms. People begin over {spread} s, each with {args.photos} "
        f"photos of {args.megapixels} megapixels, and pause for about {pause} s."
    )


def _seconds(text: str) -> int:
    return 0 if text == "0" else positive(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.crowd", description=__doc__)
    for name, kind, default, unit, meaning in (
        ("--people", positive, 50, "N", "people in conversation"),
        ("--replicas", positive, 2, "N", "server processes"),
        ("--delay", positive, 1000, "MS", "what each model call takes"),
        ("--pause", _seconds, 5, "S", "the mean time between a reply and the next message"),
        ("--spread", _seconds, 10, "S", "the time over which people begin"),
        ("--megapixels", positive, 3, "N", "of each photo"),
        ("--at-once", positive, 1000, "N", "each replica's limit on calls at once"),
    ):
        parser.add_argument(name, type=kind, default=default, metavar=unit, help=f"{meaning} (default: {default})")
    parser.add_argument("--photos", type=int, choices=range(3, 10), default=5, metavar="N", help="3 to 9 (default: 5)")
    parser.add_argument("--all-at-once", action="store_true", help="the harshest case: no spread and no pauses")
    args = parser.parse_args()
    report(lambda: _run(args))


if __name__ == "__main__":
    main()
