"""A batch with one Ray worker and with two, on a mock endpoint of fixed delay: python -m evals.batch"""

import argparse
import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from evals.command import TALEWRIGHT, positive, report, say
from evals.delays.replies import Replies
from evals.delays.server import MODEL, DelayedEndpoint
from evals.delays.telling import album
from evals.ray_nodes import MEMBER, two_nodes
from story.errors import TalewrightError


def environment(home: Path, url: str) -> dict[str, str]:
    """For a batch at the mock endpoint, whatever models the user has chosen."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("TALEWRIGHT_", "RAY_"))}
    choice = {"URL": url, "MODEL": MODEL}
    roles = {f"TALEWRIGHT_{role}_{part}": value for role in ("VISION", "WRITER") for part, value in choice.items()}
    return inherited | MEMBER | roles | {"TALEWRIGHT_HOME": str(home)}


def _timed(folder: Path, address: str, url: str, workers: int) -> tuple[float, float]:
    """Seconds for the whole command, and from the start of the first album to the last book."""
    say(f"Workers: {workers}.")
    command = [*TALEWRIGHT, "batch", str(folder / "albums"), "--out", str(folder / f"books-{workers}"), "--json"]
    command += ["--seed", "1", "--ray", address, "--workers", str(workers)]
    began = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment(folder / "home", url)) as batch:
        records = [(perf_counter(), json.loads(line)) for line in batch.stdout or ()]
    whole = perf_counter() - began
    if batch.returncode:
        raise TalewrightError("The batch failed.")
    books = [(ended - record["seconds"], ended) for ended, record in records if "album" in record]
    return whole, books[-1][1] - min(books)[0]


def _table(args: argparse.Namespace, folder: Path) -> str:
    for number in range(1, args.albums + 1):
        (photos := folder / "albums" / f"Album {number}").mkdir(parents=True)
        album(photos, args.photos)
    say("Starting two Ray nodes.")
    with two_nodes(folder) as address, DelayedEndpoint(Replies("pass"), args.delay / 1000) as server:
        one, two = (_timed(folder, address, server.url, workers) for workers in (1, 2))
    return "\n".join(
        [
            "| Workers | Whole command | Once the workers are up |",
            "| --- | --- | --- |",
            f"| 1 | {one[0]:.1f} s | {one[1]:.1f} s |",
            f"| 2 | {two[0]:.1f} s | {two[1]:.1f} s |",
            f"| Times as fast | {one[0] / two[0]:.2f} | {one[1] / two[1]:.2f} |",
            f"\n{args.albums} albums of {args.photos} photos, as PDFs, with {args.delay} ms for each call.",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.batch", description=__doc__)
    parser.add_argument("--albums", type=positive, default=10, metavar="N", help="how many")
    parser.add_argument("--photos", type=positive, default=3, metavar="N", help="in each album")
    parser.add_argument("--delay", type=positive, default=1000, metavar="MS", help="what each call takes")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="talewright-") as folder:
        report(lambda: _table(args, Path(folder)))


if __name__ == "__main__":
    main()
