"""python -m evals.planning [--split dev|test] [--misses]

Work on the planner with the dev split. Reading the misses of the test split spoils it as a measure.
"""

import argparse
import asyncio
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from agent.planning.planner import plan
from backends.models import Models
from evals.planning.cases import Case, load_cases, load_stories
from evals.planning.scoring import Score, score, wilson
from evals.planning.staging import staged
from store.settings import load_settings
from store.store import Store
from story.errors import RequestError, TalewrightError
from story.story import Story


@dataclass(frozen=True)
class Result:
    case: Case
    score: Score
    planned: str
    seconds: float


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m evals.planning", description="Scores the planner on labelled requests.")
    parser.add_argument("--split", choices=["dev", "test"], help="both, if left out")
    parser.add_argument("--misses", action="store_true", help="print the requests that went wrong; needs --split")
    args = parser.parse_args(argv)
    if args.misses and not args.split:
        parser.error("--misses needs --split, so that nobody reads the test split by accident.")
    cases = [case for case in load_cases() if args.split in {None, case.split}]
    try:
        with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
            results = asyncio.run(run(cases, store, Models(load_settings(store.home), store.home)))
    except TalewrightError as error:
        parser.exit(1, f"{error}\n")
    print(report(results, args.misses))


async def run(cases: Sequence[Case], store: Store, models: Models) -> list[Result]:
    stories = load_stories()
    return [await _result(case, stories[case.story], store, models) for case in cases]


def report(results: Sequence[Result], misses: bool) -> str:
    seconds = sorted(result.seconds for result in results)
    lines = [
        f"{len(results)} model-labelled requests",
        f"Right tools and passages: {_share([result.score.tools for result in results])}",
        f"Right key arguments too:  {_share([result.score.arguments for result in results])}",
        f"A plan takes {median(seconds) * 1000:.0f} ms (median); nine in ten take up to "
        f"{seconds[len(seconds) * 9 // 10] * 1000:.0f} ms; the slowest, with loading, took {seconds[-1]:.1f} s",
        f"\n{'Kind':<12}{'Requests':>9}{'Tools':>7}{'Arguments':>11}",
    ]
    for kind in dict.fromkeys(result.case.kind for result in results):
        scores = [result.score for result in results if result.case.kind == kind]
        tools, arguments = sum(one.tools for one in scores), sum(one.arguments for one in scores)
        lines.append(f"{kind:<12}{len(scores):>9}{tools:>7}{arguments:>11}")
    return "\n".join(lines + [_miss(result) for result in results if misses and not result.score.arguments])


async def _result(case: Case, story: Story, store: Store, models: Models) -> Result:
    context = staged(case, story, store, models)
    start = perf_counter()
    try:
        made = await plan(context.bench, case.text, context.turn.photos, context.earlier)
        calls, question = list(made.calls), made.question
    except RequestError as error:
        # The user gets it as the reply, and nothing changes: as good as a question.
        calls, question = [], str(error)
    seconds = perf_counter() - start
    planned = "; ".join(f"{call.name} {call.args!a}" for call in calls) or f"ask {question!a}"
    return Result(case, score(case.accept, calls, bool(question), len(context.bench.story.photos)), planned, seconds)


def _share(hits: Sequence[bool]) -> str:
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits)} of {len(hits)}, {sum(hits) / len(hits):.1%} (95% interval {low:.1%} to {high:.1%})"


def _miss(result: Result) -> str:
    case = result.case
    wrong = "arguments" if result.score.tools else "tools or passages"
    plans = ("; ".join(f"{one.tool} {one.photos} {one.args!a}" for one in each) or "ask" for each in case.accept)
    return "\n".join(
        [
            f"\n{case.id} ({case.kind}, {case.story}), wrong {wrong}",
            *(f"  after    {turn.text!a}" for turn in case.earlier),
            f"  request  {case.text!a}",
            f"  planned  {result.planned}",
            *(f"  accepted {each}" for each in plans),
        ]
    )


if __name__ == "__main__":
    main()
