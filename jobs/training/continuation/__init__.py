"""CCI's continuation scorer: it learns to give 1 to paragraphs in their order, and 0 to misplaced ones."""

import asyncio
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from backends import profiles
from backends.hub import is_folder
from backends.local.model import LocalModel
from backends.opening import open_model
from jobs.training.books import Book, split_by_book
from jobs.training.comparison import Comparison
from jobs.training.continuation.evaluation import compare
from jobs.training.continuation.tuning import BATCH, tune
from jobs.training.job import Job
from jobs.training.pairs import Case, cases
from story.errors import LimitError
from story.settings import ModelChoice
from story.text import counted, listed

FEWEST_BOOKS = 3
_FEWEST_CASES = 8
"""A book with fewer is left out."""
_CPU_STEPS = 50
_GPU_STEPS = 2000
_CASES_A_STEP = 3
"""Of those kept apart, so that a longer run is also measured more closely."""
_APART = (20, 2000)


def train(job: Job, books: Sequence[Book]) -> Comparison:
    taught, apart = split_by_book(_usable(job, books), job.seed)
    if (writer := job.settings.writer) and writer.url:
        job.note(f"The closing comparison asks your writer, so passages of the books kept apart go to {writer.url}.")
    base = job.base or profiles.SCORER
    base = str(Path(base).expanduser().resolve()) if is_folder(base) else base
    model = asyncio.run(open_model(ModelChoice(model=base), job.report))
    assert isinstance(model, LocalModel)

    most = job.steps or (_CPU_STEPS if model.checkpoint.device.type == "cpu" else _GPU_STEPS)
    lessons = cases(taught, most * BATCH, job.seed)
    steps = job.steps or ceil(len(lessons) / BATCH)
    tune(job, model.checkpoint, lessons, steps)

    unseen = cases(apart, min(max(_APART[0], _CASES_A_STEP * steps), _APART[1]), job.seed)
    notes = (
        f"{base} was trained for {counted(steps, 'step')}, on {_size(lessons)} from {counted(len(taught), 'book')}.",
        f"Kept apart: {listed([book.title for book in apart])}.",
    )
    return asyncio.run(compare(job, model, unseen, notes))


def _usable(job: Job, books: Sequence[Book]) -> list[Book]:
    usable = []
    for book in books:
        if not book.whole:
            job.note(f"{book.title} is left out: its file is gone or changed. Add it to the library again.")
        elif len(cases([book], _FEWEST_CASES, job.seed)) < _FEWEST_CASES:
            job.note(f"{book.title} is left out: it has too few paragraphs in a row.")
        else:
            usable.append(book)
    if len(usable) < FEWEST_BOOKS:
        raise LimitError(
            f"A scorer needs at least {FEWEST_BOOKS} books, so that it can be tested on one that it has not seen, and"
            f" this shelf has {len(usable)} that can be used. Each story in a file of its own counts as a book."
        )
    return usable


def _size(chosen: Sequence[Case]) -> str:
    return f"{sum(len(case.texts) for case in chosen):,} pairs of paragraphs"
