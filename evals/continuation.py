"""How often the default continuation score prefers the true next paragraph of a book to a misplaced one."""

import argparse
import asyncio
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from backends.models import Models
from evals.books import SPLITS, cases
from evals.quality.telling import commit
from jobs.intervals import wilson
from jobs.training.pairs import KINDS, Case, Scores, wins
from store.home import home_folder
from store.settings import load_settings
from store.store import Store
from story.errors import TalewrightError
from story.text import words
from tools.bench import Bench
from tools.continuation import THRESHOLD, continuation_scores

_CONTENT_LETTERS = 4


def overlap(case: Case) -> Scores:
    """The control: the share of a paragraph's longer words that the text before it has too."""

    def content(text: str) -> set[str]:
        return {word for word in words(text.lower()) if len(word) >= _CONTENT_LETTERS}

    known = content(case.before)
    return {kind: len(content(text) & known) / max(1, len(content(text))) for kind, text in case.texts.items()}


async def scored(bench: Bench, case: Case) -> Scores:
    texts = case.texts
    return dict(zip(texts, await continuation_scores(bench, [(case.before, t) for t in texts.values()]), strict=True))


def table(scores: Sequence[Scores], control: Sequence[Scores]) -> str:
    def right(found: Sequence[Scores], kind: str) -> str:
        return _share([win for one in found for win in wins(one, [kind])])

    lines = [f"| Paragraph | Pairs | Score right | Word overlap right | Over {THRESHOLD} |", "|---|---|---|---|---|"]
    for kind in ("true", *KINDS):
        if passed := [one[kind] > THRESHOLD for one in scores if kind in one]:
            versus = ("", "") if kind == "true" else (right(scores, kind), right(control, kind))
            lines.append(f"| {' | '.join([kind, str(len(passed)), *versus, _share(passed)])} |")
    return "\n".join(lines)


def _share(hits: Sequence[float]) -> str:
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits) / len(hits):.0%} ({100 * low:.0f}–{100 * high:.0f})"


async def measure(bench: Bench, chosen: Sequence[Case], judge: bool) -> str:
    code = commit()
    writer = (await bench.roles()).writer
    abilities = replace(writer.abilities, reading=writer.abilities.reading and not judge)
    scores = []
    with patch.object(writer, "abilities", abilities):
        for case in chosen:
            scores.append(await scored(bench, case))
            print(f"\r{len(scores)} of {len(chosen)}", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)
    usage = bench.meter.usage()
    return (
        f"{writer.name}, {'by likelihood' if abilities.reading else 'as a judge'}, at commit {code}:"
        f" {usage.seconds / len(chosen):.1f} s a case.\n"
        f"Books: {', '.join(sorted({case.book for case in chosen}))}. The model may have been trained on them.\n\n"
        + table(scores, [overlap(case) for case in chosen])
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, metavar="BOOKS", help="a folder of .txt files")
    parser.add_argument("--split", choices=SPLITS, default="tune")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--judge", action="store_true", help="ask the writer, as at an endpoint")
    args = parser.parse_args(argv)
    if args.pairs < 1:
        parser.error("--pairs must be at least 1.")
    try:
        if not (chosen := cases(args.books, args.split, args.pairs, args.seed)):
            parser.error(f"There are no books with enough paragraphs in the {args.split} half of {args.books}.")
        models = Models(load_settings(home_folder()).but(scorer=None), home_folder())
        with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
            print(asyncio.run(measure(Bench(store, models, lambda _: None, lambda _: None), chosen, args.judge)))
    except TalewrightError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
