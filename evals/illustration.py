"""How well `illustrate` tells a picture that fits a passage from one that does not.

python -m evals.illustration HOME PICTURES FABLES BOOKS
"""

import argparse
import asyncio
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from html import unescape
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

from backends.models import Models
from evals.books import SPLITS, cases
from evals.command import positive, report
from evals.fiction.library import alt_texts, copy_library
from jobs.intervals import wilson
from jobs.training.books import in_folder
from store.store import Store
from story.errors import TalewrightError
from story.settings import Settings
from story.text import words
from tools.bench import Bench
from tools.illustrating.consistency import classes_of, divergence, most_consistent
from tools.illustrating.relevance import LEAST, Match, matches
from tools.illustrating.retrieving import SHORTLIST
from tools.language.lexicon import singular, usual_tag

_FABLE = re.compile(r"^([A-Z][A-Z ,'-]+)\n{3}(\S.+?)(?=\n{4})", re.MULTILINE | re.DOTALL)
_GATES = (0, 0.3, 0.35, 0.4, 0.45, 0.5)
_PASSAGES_A_BOOK = 4
_BOOKS = 200


@dataclass(frozen=True)
class Trial:
    figures: frozenset[str]
    """Those in a fable's title. A passage of another book has none, and no picture fits it."""
    found: Sequence[Match]


def figures(title: str) -> frozenset[str]:
    named = (word.removesuffix("'s") for word in words(unescape(title).lower()))
    return frozenset(singular(word) for word in named if (usual_tag(word) or "N").startswith("N"))


def fables(book: str) -> list[tuple[str, str]]:
    """Each title in capitals, with the text under it."""
    return [(title, " ".join(text.split())) for title, text in _FABLE.findall(book) if text != text.upper()]


def share(hits: int, count: int) -> str:
    low, high = wilson(hits, count) if count else (0, 0)
    return f"{hits} of {count} ({low:.0%} to {high:.0%})" if count else "none"


def row(name: str, trials: Sequence[Trial], titles: dict[str, frozenset[str]], least: float | None) -> str:
    """With no `least`, the nearest caption is always taken."""

    def pick(trial: Trial) -> Match | None:
        if least is None:
            return max(trial.found, key=lambda match: match.closeness, default=None)
        return next((match for match in trial.found if match.passes(least)), None)

    picks = [(trial, pick(trial)) for trial in trials]
    given = [(trial, match.picture.photo.id) for trial, match in picks if match]
    fit = sum(bool(trial.figures & titles.get(id_, frozenset())) for trial, id_ in given)
    could = sum(any(trial.figures & title for title in titles.values()) for trial in trials)
    others, strays = sum(not trial.figures for trial in trials), sum(not trial.figures for trial, _ in given)
    return f"| {name} | {share(fit, len(given))} | {share(fit, could)} | {share(strays, others)} |"


async def _consistency(bench: Bench, trials: Sequence[Trial]) -> str:
    classes = await classes_of(bench, [one.photo for one in bench.store.library.pictures()])
    lists = [[m.picture.photo.id for m in trial.found if m.passes()][:SHORTLIST] for trial in trials]
    lists, random = [own for own in lists if own], Random(0)
    books = [random.sample(lists, min(_PASSAGES_A_BOOK, len(lists))) for _ in range(_BOOKS)]

    def spread(compared: bool) -> float:
        sets = [filter(None, most_consistent(book, [], classes if compared else {})) for book in books]
        return mean([divergence(classes[a], classes[b]) for own in sets for a, b in combinations(own, 2)] or [0])

    return (
        f"Mean divergence of a pair, in {_BOOKS} books of {_PASSAGES_A_BOOK} passages: {spread(False):.2f} by"
        f" relevance alone, and {spread(True):.2f} when chosen for consistency."
    )


async def measure(store: Store, options: argparse.Namespace) -> str:
    bench = Bench(store, Models(Settings(), store.home), lambda _: None, lambda _: None)
    known = {one.photo.id for one in store.library.pictures()}
    titles = {id_: figures(alt) for id_, alt in alt_texts(options.pictures).items() if id_ in known}
    told = fables(options.fables.read_text("utf-8", errors="replace"))
    if not titles or not told:
        raise TalewrightError("That needs a library of pictures with titles, and a book of fables with titles.")
    tales = {book.title for book in in_folder(options.fables.parent, lambda _: None)}
    lines = [f"{len(known)} pictures, {len(told)} fables."]
    for half, split in enumerate(SPLITS):
        others = [one.before for one in cases(options.books, split, 4 * options.others, 0) if one.book not in tales]
        texts = [*told[half::2], *(("", text) for text in others[: options.others])]
        trials = [Trial(figures(title), await matches(bench, text)) for title, text in texts]
        lines += [
            "",
            f"| {split} | Pictures given that fit | Fables served | Other passages given one |",
            "|---" * 4 + "|",
        ]
        lines.append(row("Nearest caption", trials, titles, None))
        lines += [row(f"Subject, and {least}", trials, titles, least) for least in (_GATES, [LEAST])[half]]
    return "\n".join([*lines, "", await _consistency(bench, trials)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.illustration", description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, help="a data folder whose library has the pictures; it is not changed")
    parser.add_argument("pictures", type=Path, help="their folder, with an index.json of titles")
    parser.add_argument("fables", type=Path, help="a text of fables under titles in capitals")
    parser.add_argument("books", type=Path, help="other books; those in the fables' own folder are left out")
    parser.add_argument("--others", type=positive, default=100, help="passages of other books in each half")
    options = parser.parse_args()

    def run() -> str:
        with TemporaryDirectory(prefix="talewright-") as scratch, closing(Store(Path(scratch) / "home")) as store:
            copy_library(options.home, store)
            return asyncio.run(measure(store, options))

    report(run)


if __name__ == "__main__":
    main()
