"""The two halves of a folder of books, as cases."""

import sys
from functools import partial
from pathlib import Path

from jobs.training import pairs
from jobs.training.books import in_folder

SPLITS = ("tune", "report")


def cases(folder: Path, split: str, count: int, seed: int) -> list[pairs.Case]:
    """Books go to the halves in turn."""
    return pairs.cases(in_folder(folder, partial(print, file=sys.stderr))[SPLITS.index(split) :: 2], count, seed)
