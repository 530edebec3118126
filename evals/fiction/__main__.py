"""Makes story elements or whole stories with Talewright and its ablations, and measures them."""

import argparse
import asyncio
import gc
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from backends.models import Models
from evals.command import add_systems, choice, need_another, positive, report, say
from evals.fiction import elements, stories
from evals.fiction.library import alt_texts
from evals.fiction.making_elements import Imagined, describe, imagine_all
from evals.fiction.making_stories import SYSTEMS, write_all
from evals.fiction.run import Result, Run, provenance
from evals.quality.graders import MEANING, Graders
from evals.quality.records import Memo, digest
from store.home import home_folder
from store.settings import load_settings
from store.store import Store
from story import limits
from story.errors import TalewrightError
from tools.fiction.briefing import USUAL_WORDS
from tools.fiction.wishes import FEWEST_WORDS

_Made = TypeVar("_Made")
Report = tuple[Sequence[Result], list[str], list[str]]
"""The results, the blocks of the tables and those of the texts."""


def _parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument
    add("pictures", type=Path, metavar="PICTURES", help="a folder of pictures, with any alt text in an index.json")
    add("--out", type=Path, required=True, metavar="DIR", help="for the report, and for what a later run can reuse")
    add("--count", type=positive, required=True, metavar="N", help="how many of each kind; a later run can add more")
    add("--seed", type=positive, default=1, metavar="N", help="the first of the seeds (default: 1)")
    add("--home", type=Path, metavar="DIR", help="a data folder whose library is copied, in place of making one")
    add("--keep", action="store_true", help="reuse saved results even if the code has changed since")
    parser = argparse.ArgumentParser(prog="python -m evals.fiction", description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("elements", parents=[common], help="characters, settings and climaxes").set_defaults(act=_elements)
    whole = parts.add_parser("stories", parents=[common], help="whole stories")
    whole.set_defaults(act=_stories)
    add = whole.add_argument
    add("--words", type=_words, default=USUAL_WORDS, metavar="W", help=f"for each story (default: {USUAL_WORDS})")
    add_systems(whole, SYSTEMS)
    add("--judge", default="none", metavar="MODEL[@URL]", help="for persona relevance (default: none)")
    return parser


def _words(text: str) -> int:
    if not FEWEST_WORDS <= positive(text) <= limits.WORDS_A_CHAPTER:
        raise argparse.ArgumentTypeError(f"give a number from {FEWEST_WORDS} to {limits.WORDS_A_CHAPTER}")
    return int(text)


def _made(args: argparse.Namespace, make: Callable[[Run, range], Awaitable[_Made]], judge: str = "none") -> _Made:
    """All the work of the product's models, which then leave memory to the graders."""

    async def work(store: Store) -> _Made:
        # A painter would take the library's place.
        models = Models(load_settings(home_folder()).but(painter=None), home_folder())
        if models.embedder_choice().model == MEANING:
            raise TalewrightError(f"{MEANING} grades the results, so it cannot be the embedder in your settings.")
        need_another(None if judge == "none" else choice(judge, "JUDGE"), [one.model for one in models.choices()])
        say(models.describe())
        run = Run(store, models, Memo(store.home / "results.jsonl"), say, args.keep)
        await run.fill_library(args.pictures, args.home)
        return await make(run, range(args.seed, args.seed + args.count))

    with closing(Store(args.out / f"saved-{digest((args.home or args.pictures).resolve())[:8]}")) as store:
        made = asyncio.run(work(store))
    gc.collect()
    say("Scoring")
    return made


def _elements(args: argparse.Namespace, grades: Memo) -> Report:
    async def make(run: Run, seeds: range) -> tuple[list[Imagined], dict[str, str]]:
        results = await imagine_all(run, seeds)
        return results, await describe(run, results)

    alts = alt_texts(args.pictures)
    results, descriptions = _made(args, make)
    portraits = {"fresh description": descriptions, "alt text": alts}
    return results, elements.report(results, portraits, Graders(grades)), elements.texts_of(results, portraits)


def _stories(args: argparse.Namespace, grades: Memo) -> Report:
    written = _made(args, lambda run, seeds: write_all(run, args.systems, seeds, args.words), args.judge)
    blocks = stories.report(written, args.words, Graders(grades))
    if args.judge != "none":
        gc.collect()
        judge = choice(args.judge, "JUDGE")
        blocks += [
            *asyncio.run(stories.judged(written, stories.TraitJudge(judge, grades), say)),
            f"Judge: {judge.model}.",
        ]
    return written, blocks, stories.texts_of(written)


def _run(args: argparse.Namespace) -> str:
    if not args.pictures.is_dir():
        raise TalewrightError(f"{args.pictures} is not a folder.")
    args.out.mkdir(parents=True, exist_ok=True)
    results, blocks, texts = args.act(args, Memo(args.out / "grades.jsonl"))
    facts = (
        f"{provenance(results)} Graded with {MEANING}. Seeds {args.seed} to {args.seed + args.count - 1}."
        f" {sum(bool(one.failure) for one in results)} of {len(results)} failed. In brackets: 95% intervals."
    )
    markdown = "\n\n".join([f"# Fiction: {args.part}", facts, *blocks])
    files = {"md": markdown, "txt": "\n\n".join(texts), "jsonl": "\n".join(one.model_dump_json() for one in results)}
    for suffix, content in files.items():
        (args.out / f"{args.part}.{suffix}").write_text(f"{content}\n", "utf-8")
    return markdown


def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    report(lambda: _run(args))
    say(f"Wrote {args.part}.md, {args.part}.txt and {args.part}.jsonl to {args.out}.")


if __name__ == "__main__":
    main()
