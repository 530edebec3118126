"""Times Talewright and its alternatives in turn, with the models loaded and nothing known of the photos.

Talewright's writer has read its worked examples, as it does when the chat starts.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from backends.profiles import SMALL_VISION
from evals.command import positive, say
from evals.quality.telling import commit
from evals.speed import albums, table
from evals.speed.machine import hardware, peak_bytes
from evals.speed.records import Job, Result
from evals.speed.rows import EVERY_PHOTO, PEERS, ROWS, run_apart
from evals.speed.table import Case
from story.errors import TalewrightError
from story.limits import PHOTOS_TOLD_SINGLY
from story.settings import base_url

_ROWS = f"""rows:
  peer          VIVID's steps in sequence on the llama-server at --peer
  concurrent    the same, with its calls for each photo sent together
  transformers  the same steps on stock transformers, at one tile a photo
  same-weights  Talewright with --model for vision and writing
  default       Talewright's small profile, which groups more than {PHOTOS_TOLD_SINGLY} photos into fewer passages
  every-photo   the default with a passage for every photo; only for such larger albums

An album of N photos is a folder with just N, or else the start of the first folder with more, or else of them all.
A folder named {albums.USUAL} counts as the first.
Peak memory is measured on Linux. It includes loading, and the peer's is since its server started."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m evals.speed", None, __doc__, _ROWS, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="of JPEG, PNG or WebP photos, or of such folders")
    add("--peer", metavar="URL", help="a llama-server with the weights of --model; without it, no peer runs")
    add("--peer-pid", type=positive, metavar="PID", help="that server's process, for its memory")
    add("--rows", nargs="+", choices=ROWS, metavar="ROW", help="(default: all)")
    add("--photos", nargs="+", type=positive, default=(1, 9, 90), metavar="N", help="(default: 1 9 90)")
    add("--sizes", nargs="+", choices=albums.SIZES, default=albums.SIZES, help="(default: both)")
    add("--brief", default="A day out with my friend Noor", metavar="TEXT", help="(default: %(default)s)")
    add("--seed", type=positive, default=1, metavar="N")
    add("--model", default=SMALL_VISION, help="the weights that the rows share (default: %(default)s)")
    add("--full-replies", action="store_true", help="VIVID's replies run to their limits, and cannot end sooner")
    add("--out", type=Path, metavar="DIR", help="for each story, and results.jsonl")
    return parser


def _rows(args: argparse.Namespace) -> list[str]:
    if not args.peer and set(args.rows or ()) & set(PEERS):
        raise TalewrightError("The peer's rows need its address: --peer URL.")
    if args.rows == [EVERY_PHOTO] and max(args.photos) <= PHOTOS_TOLD_SINGLY:
        raise TalewrightError(f"Up to {PHOTOS_TOLD_SINGLY} photos, the default row has a passage for every photo.")
    if args.peer_pid and not peak_bytes(args.peer_pid):
        raise TalewrightError(f"Cannot read the memory of process {args.peer_pid}.")
    return [row for row in ROWS if row in (args.rows or ROWS) and (args.peer or row not in PEERS)]


def _lines(args: argparse.Namespace, results: dict[Case, Result]) -> Iterator[str]:
    rows, peer = _rows(args), base_url(args.peer) if args.peer else ""
    sources = {count: albums.chosen(args.folders, count) for count in sorted(args.photos)}
    given = {name: getattr(args, name) for name in ("brief", "seed", "model", "full_replies")}
    facts = {"hardware": hardware(), "commit": commit(), **given}
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
    yield f"{facts['hardware']}. Commit {facts['commit']}, seed {args.seed}."
    for count, paths in sources.items():
        yield f"- The album of {count}: {', '.join(dict.fromkeys(path.resolve().parent.name for path in paths))}"
    yield f"\n{table.HEAD}"
    for count, size in product(sources, dict.fromkeys(args.sizes)):
        with TemporaryDirectory(prefix="talewright-") as folder:
            photos = albums.made(sources[count], size, Path(folder))
            job = Job(photos=photos, peer=peer, peer_pid=args.peer_pid, **given)
            for case in (Case(count, size, row) for row in rows if row != EVERY_PHOTO or count > PHOTOS_TOLD_SINGLY):
                results[case] = run_apart(case.row, job)
                if args.out:
                    _save(args.out, case, results[case], facts)
                yield table.line(case, results)
                if results[case].failure:
                    say(f"{case} failed. {results[case].failure}")
    if growth := list(table.growth(results)):
        yield "\n".join(["", *growth])


def _save(folder: Path, case: Case, result: Result, facts: dict[str, object]) -> None:
    (folder / f"{case}.txt").write_text("\n\n".join(filter(None, (*result.passages, result.failure))) + "\n", "utf-8")
    with (folder / "results.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps(case._asdict() | {"words": result.words} | facts | result.model_dump()), file=file)


def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    results: dict[Case, Result] = {}
    try:
        for line in _lines(args, results):
            print(line, flush=True)
    except (TalewrightError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
    if failed := [str(case) for case, result in results.items() if result.failure]:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
