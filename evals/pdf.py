"""The memory, time and size of a large PDF: `python -m evals.pdf ALBUM`. Loads no model."""

import argparse
import multiprocessing
import resource
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import get_args

from evals.command import positive, report
from evals.speed.albums import as_from_a_camera
from photos.intake import read_uploads
from photos.preview import open_preview
from story.edition import Quality
from story.errors import TalewrightError
from story.photo import Photo, Upload
from tools.exporting.book import Book, Plate, Section
from tools.exporting.pdf import write_pdf

_WORDS = "We walked on up the road, and stopped at the bend to look back at the town.".split()


def enlarged(album: Path, folder: Path) -> list[Plate]:
    """The album at 12 megapixels."""
    plates: list[Plate] = []

    def keep(photo: Photo, _: Path, preview: bytes) -> None:
        path = folder / photo.id
        path.write_bytes(preview)
        large = as_from_a_camera(open_preview(path), len(plates))
        large.save(path, "JPEG", quality=92)
        plates.append(Plate(photo.but(width=large.width, height=large.height), path, "A photo."))

    read_uploads([Upload(album, album.name)], keep)
    if not plates:
        raise TalewrightError(f"{album} has no photos.")
    return plates


def repeated(plates: Sequence[Plate], count: int, words: int) -> Book:
    """Each use counts as another photo, and is decoded and embedded again."""
    own = [
        Plate(one.photo.but(id=str(place)), one.original, one.alt) for place, one in zip(range(count), cycle(plates))
    ]
    text = " ".join(islice(cycle(_WORDS), words))
    return Book("A Long Year", "memoir", tuple(Section("", (text,), (plate,)) for plate in own), cover=own[0])


def row(book: Book, quality: Quality, folder: Path) -> str:
    """The peak is that of the whole process, so each row needs a fresh one."""
    path, start = folder / "book.pdf", perf_counter()
    typeset = write_pdf(book, path, "a4", quality, lambda page: folder / f"{page}.png")
    seconds = perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (
        f"| {quality} | {typeset.pages} | {path.stat().st_size / 1e6:.1f} MB | {peak / 1e6:.0f} MB | {seconds:.0f} s |"
    )


def measure(album: Path, count: int, words: int) -> str:
    lines = ["| Quality | Pages | File | Peak memory | Time |", "|---|---|---|---|---|"]
    # A process starts with its parent's peak, so the photos are enlarged in one of their own too.
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as scratch, fresh:
        book = repeated(fresh.submit(enlarged, album, Path(scratch)).result(), count, words)
        lines += [fresh.submit(row, book, quality, Path(scratch)).result() for quality in get_args(Quality)]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("album", type=Path)
    parser.add_argument("--photos", type=positive, default=100)
    parser.add_argument("--words", type=positive, default=50, help="in each passage")
    asked = parser.parse_args()
    report(lambda: measure(asked.album, asked.photos, asked.words))


if __name__ == "__main__":
    main()
