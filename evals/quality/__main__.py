"""Tells albums with Talewright, its ablations and simpler baselines, and measures the stories."""

import argparse
import asyncio
import gc
from collections.abc import Sequence
from pathlib import Path

from backends.models import Models
from evals.command import add_systems, choice, need_another, positive, report, say
from evals.quality import controls
from evals.quality.albums import SPLITS, Album, labelled_albums, real_albums
from evals.quality.graders import LIKELIHOOD, MEANING, NAMES, Clip, Graders
from evals.quality.judging import DEFAULT_JUDGE, Judge
from evals.quality.records import Memo, Shelf, Told
from evals.quality.report import write_report
from evals.quality.scoring import Scored, Scorer
from evals.quality.telling import DEFAULT, SYSTEMS, Teller, commit
from store.home import home_folder
from store.settings import load_settings
from story.errors import TalewrightError
from story.settings import ModelChoice


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m evals.quality", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="a folder with labelled/ or albums/ in it")
    add("--out", type=Path, required=True, metavar="DIR", help="for the report, and for what a later run can reuse")
    add("--split", choices=SPLITS, default="tune", help="which half of the labelled photos (default: tune)")
    add_systems(parser, SYSTEMS)
    add("--judge", default=DEFAULT_JUDGE, metavar="MODEL[@URL]", help=f"or none (default: {DEFAULT_JUDGE})")
    add("--matcher", metavar="ARCHITECTURE:WEIGHTS", help="an open_clip model, for the earth mover's distance")
    add("--writer", metavar="MODEL[@URL]", help="in place of the writer in your settings")
    add("--seed", type=int, default=1, metavar="N")
    add("--albums", type=positive, metavar="N", help="only the first N; the labelled ones come first")
    add("--real", choices=("default", "all", "none"), default="default", help="which systems tell the real albums")
    add("--score-only", action="store_true", help="write nothing: score the latest saved stories, of any commit")
    return parser


def _stories(args: argparse.Namespace, albums: Sequence[Album], judge: ModelChoice | None) -> list[Told]:
    jobs = [
        (system, album)
        for system in args.systems
        for album in albums
        if album.labelled or args.real == "all" or system == DEFAULT
    ]
    shelf = Shelf(args.out / "saved")
    if args.score_only:
        saved = [told for system, album in jobs if (told := shelf.latest(system, album))]
        need_another(judge, [name for told in saved for name in told.models])
        return saved
    settings = load_settings(home_folder())
    models = Models(settings.but(writer=choice(args.writer, "WRITER")) if args.writer else settings, home_folder())
    need_another(judge, [choice.model for choice in models.choices()])
    say(models.describe())
    return asyncio.run(Teller(models, shelf, args.seed, say).tell(jobs))


def _scored(stories: list[Told], half: list[Album], real: list[Album], memo: Memo, matcher: str | None) -> list[Scored]:
    albums = {album.name: album for album in [*half, *real]}
    own = [told for told in stories if told.system == DEFAULT and albums[told.album].labelled]
    wrong = [controls.wrong_album(told, half) for told in own if len(half) > 1]
    clip = Clip(matcher, memo) if matcher else None
    scorer = Scorer(Graders(memo), [shot for album in half for shot in album.shots], clip)
    return [scorer.score(told, albums[told.album]) for told in [*stories, *wrong, *map(controls.spoiled, own)]]


async def _judge(judge: Judge, stories: Sequence[Scored]) -> None:
    for number, story in enumerate(stories, 1):
        say(f"Judging {number} of {len(stories)}")
        story.values |= await judge.scores(story.told, story.album)


def _run(args: argparse.Namespace) -> str:
    judge = None if args.judge == "none" else choice(args.judge, "JUDGE")
    half = labelled_albums(args.data / "labelled", args.split)
    enough = args.real == "none" or (args.albums and args.albums <= len(half))
    real = [] if enough else real_albums(args.data / "albums")
    if not half and not real:
        raise TalewrightError(f"There are no photos in {args.data / 'labelled'} or in folders under albums/ beside it.")
    args.out.mkdir(parents=True, exist_ok=True)
    facts = [
        f"The {args.split} half. In brackets: 95% intervals, Wilson for shares and a bootstrap over albums for means.",
        f"Scored at commit {commit()} with {', '.join(filter(None, [NAMES, MEANING, LIKELIHOOD, args.matcher]))}.",
        f"Judge: {judge.model if judge else 'none'}.",
    ]
    if not (stories := _stories(args, [*half, *real][: args.albums], judge)):
        raise TalewrightError("There are no stories to score with these options.")
    gc.collect()  # Each stage's models leave memory before the next ones come.
    say("Scoring")
    memo = Memo(args.out / "grades.jsonl")
    scored = _scored(stories, half, real, memo, args.matcher)
    gc.collect()
    if judge:
        asyncio.run(_judge(Judge(judge, memo), scored))
    return write_report(args.out, scored, facts)


def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    report(lambda: _run(args))
    say(f"Wrote report.html, table.md and stories.jsonl to {args.out}.")


if __name__ == "__main__":
    main()
