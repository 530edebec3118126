"""The memory that indexing a folder of books takes, and how quickly and well a fresh process finds in them."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from sqlalchemy import select

from backends.models import Models
from evals.command import report, say
from evals.quality.telling import commit
from evals.similarity.captions import read_captions
from photos.book_folders import sort_out
from store.home import home_folder
from store.schema import shelf_vectors
from store.settings import load_settings
from store.sqlite import Sqlite
from store.store import Store
from story.errors import TalewrightError
from story.photo import Upload
from tools.bench import Bench
from tools.borrowing.adding import Labels, add_books
from tools.borrowing.shelf import NEAREST, copied
from tools.pictures.indexing import embed_library

Rows = dict[str, str]
_QUERIES = 20


async def index(bench: Bench, books: Path) -> Rows:
    start = perf_counter()
    await add_books(bench, sort_out([Upload(books, books.name)]).books, Labels())
    if not (shelved := bench.store.shelves.books()):
        raise TalewrightError(f"There are no books in {books}.")
    return {
        "Books, words": f"{len(shelved)}, {sum(book.words for book in shelved):,}",
        "Indexing": f"{perf_counter() - start:.0f} s",
        "Peak memory while indexing": _peak(),
    }


async def find(bench: Bench, labelled: Path) -> Rows:
    captions = [caption for own in read_captions(labelled) for caption in own]
    captions = Random(1).sample(captions, min(_QUERIES, len(captions)))
    key, vectors = await embed_library(bench), await (await bench.embedder()).embed(captions)
    found, seconds = [], []
    for vector in vectors:
        start = perf_counter()
        found.append({one.place for one in bench.store.shelves.index.nearest(key, "", vector, NEAREST)})
        seconds.append(perf_counter() - start)
    start = perf_counter()
    copied(bench, captions[0])
    copying, peak = perf_counter() - start, _peak()
    with closing(Sqlite(bench.store.home / "talewright.db")) as database, database.reading() as connection:
        rows = connection.execute(select(shelf_vectors).filter_by(embedder=key)).all()
    every = np.array([np.frombuffer(row.vector, "<f2") for row in rows], np.float32)
    true = [{rows[place].sentence for place in np.argsort(-every @ vector)[:NEAREST]} for vector in vectors]
    recall = fmean(len(own & exact) / len(exact) for own, exact in zip(found, true, strict=True))
    return {
        "Sentences": f"{len(rows):,}",
        "Database": f"{(bench.store.home / 'talewright.db').stat().st_size / 1e6:.0f} MB",
        "First query of a process, with importing Chroma": f"{seconds[0]:.1f} s",
        "Median query": f"{median(seconds):.2f} s",
        "First check for a copy": f"{copying:.2f} s",
        "Peak memory while finding": peak,
        f"Share of the true {NEAREST} nearest found, over {len(captions)} captions": f"{recall:.1%}",
    }


def _peak() -> str:
    import resource  # Windows has none.

    return (
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == 'darwin' else 1024) / 1e6:.0f} MB"
    )


def _stage(work: Callable[[Bench, Path], Awaitable[Rows]], home: Path, folder: Path) -> Rows:
    models = Models(load_settings(home_folder()), home_folder())

    async def run() -> Rows:
        with closing(Store(home)) as store:
            return await work(Bench(store, models, lambda _: None, lambda _: None), folder)

    return asyncio.run(run())


def measure(books: Path, labelled: Path, home: Path) -> str:
    read_captions(labelled)  # A wrong folder should not show only after the indexing.
    rows: Rows = {}
    for label, work, folder in (("Indexing", index, books), ("Finding", find, labelled)):
        say(label)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            rows |= fresh.submit(_stage, work, home, folder).result()
    lines = [f"| {name} | {value} |" for name, value in rows.items()]
    return "\n".join([f"At commit {commit()}.", "", "| Measure | Figure |", "|---|---|", *lines])


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, metavar="BOOKS", help="a folder of books")
    parser.add_argument("labelled", type=Path, metavar="LABELLED", help="a folder whose labels.json has captions")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="an empty data folder to leave the shelves in")
    args = parser.parse_args(argv)
    with TemporaryDirectory() as scratch:
        report(lambda: measure(args.books, args.labelled, args.keep or Path(scratch)))


if __name__ == "__main__":
    main()
