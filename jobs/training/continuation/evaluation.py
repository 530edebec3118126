"""The trained scorer against the default and its own untrained base, on books that it has not seen."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from backends.local.model import LocalModel
from backends.local.scorer import UNTRAINED, LocalScorer
from backends.models import Models
from backends.scoring import read_record
from jobs.training.comparison import Comparison, Figure
from jobs.training.job import Job
from jobs.training.pairs import KINDS, Case, Scores, wins
from store.store import Store
from story.events import Progress
from story.text import counted
from tools.bench import Bench
from tools.continuation import THRESHOLD, continuation_scores, trained_scores
from tools.meter import CeilingError

_Score = Callable[[Sequence[tuple[str, str]]], Awaitable[list[float]]]

_SHARE_COMPARED = 4
"""The default is slower, and may be paid for, so it gets one case in so many."""
_FEWEST_COMPARED = 20


async def compare(job: Job, base: LocalModel, unseen: Sequence[Case], notes: Sequence[str]) -> Comparison:
    """Through the code that ranks candidates, with the scorer as it was saved."""
    scorer = LocalScorer(base, await base.tuned(job.out), read_record(job.out).weights)
    few = unseen[: max(_FEWEST_COMPARED, len(unseen) // _SHARE_COMPARED)]
    with TemporaryDirectory(dir=job.work) as folder, closing(Store(Path(folder))) as store:
        bench = Bench(store, Models(job.settings, job.home), _progress(job), lambda _: None)
        writer = (await bench.roles()).writer
        default = await _scores(job, f"Testing the default, {writer.name}", partial(continuation_scores, bench), few)
        few = few[: len(default)]
        untrained = partial(trained_scores, bench, LocalScorer(base, base, UNTRAINED))
        before = await _scores(job, "Testing the untrained base", untrained, few)
        after = await _scores(job, "Testing the trained scorer", partial(trained_scores, bench, scorer), unseen)

    rows = {"default": default, "untrained base": before, "trained": after[: len(few)]}
    if len(unseen) > len(few):
        rows["trained, more cases"] = after
    gains = [
        [new - old for new, old in zip(wins(ours), wins(theirs), strict=True)]
        for ours, theirs in zip(after, default, strict=False)
    ]
    return Comparison(
        trained="the trained scorer",
        default=f"the default ({writer.name})",
        kept_apart=f"{counted(len(few), 'case')} from books that were kept apart",
        rows={name: _row(scores) for name, scores in rows.items()},
        measure="the share of pairs that are ranked right",
        gain=Figure.mean(gains, "+.0%"),
        notes=(
            "A pair is ranked right if the true next paragraph scores higher than a misplaced one. That comes from"
            " anywhere in the book, from nearby in the chapter, or (hard) has the true one's first sentence."
            " Brackets hold 95% intervals.",
            *notes,
        ),
    )


def _progress(job: Job) -> Callable[[object], None]:
    return lambda event: job.report(event) if isinstance(event, Progress) else None


async def _scores(job: Job, label: str, score: _Score, chosen: Sequence[Case]) -> list[Scores]:
    """A paid writer stops at the ceiling of one turn."""
    found = []
    with suppress(CeilingError):
        for case in job.timed(label, chosen):
            scores = await score([(case.before, text) for text in case.texts.values()])
            found.append(dict(zip(case.texts, scores, strict=True)))
    return found


def _row(scores: Sequence[Scores]) -> dict[str, Figure]:
    """The pairs of one case share its true paragraph, so intervals draw whole cases."""
    row = {"cases": Figure(len(scores), form="d")}
    for name, kinds in {"all pairs": KINDS, **{kind: (kind,) for kind in KINDS}}.items():
        if groups := [own for one in scores if (own := wins(one, kinds))]:
            row[name] = Figure.mean(groups, ".0%")
    passed = [[score > THRESHOLD for kind, score in one.items() if kind != "true"] for one in scores]
    return row | {
        "true pass": Figure(sum(one["true"] > THRESHOLD for one in scores) / len(scores), form=".0%"),
        "others pass": Figure(Figure.mean(passed).value, form=".0%"),
    }
