"""The tables of the elements: how alike they are, and whether they can be matched back to their pictures."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from evals.fiction import measures
from evals.fiction.making_elements import ARMS, Imagined
from evals.fiction.measures import NONE, Matches, shown, shown_draws, shown_mean, table
from evals.quality.graders import Graders, Vectors
from jobs.intervals import wilson
from story.fiction import Kind
from story.text import word_count
from tools.fiction.elements import KINDS

_GROUPS: dict[str, tuple[Kind, ...]] = {**{kind: (kind,) for kind in KINDS}, "mean": KINDS}
Arms = Sequence[Sequence[Imagined]]


def report(results: Sequence[Imagined], portraits: Mapping[str, Mapping[str, str]], graders: Graders) -> list[str]:
    """`portraits` are the ways to stand for the pictures: by name, a text for each picture id."""
    arms = [[one for one in results if one.arm == arm] for arm in ARMS]

    def cosines(texts: Sequence[str]) -> Vectors:
        return graders.vectors(texts) @ graders.vectors(texts).T

    rows = [
        *_similarity("word", arms, measures.word_similarities),
        *_similarity("sentence", arms, cosines),
    ]
    matched = [row for name, texts in portraits.items() if texts for row in _match_back(name, arms[0], texts, graders)]
    return [
        table(
            ["Element", "n, pictures", "Fell back to text", "n, text only", "Words, pictures", "Words, text only"],
            _sizes(arms),
        ),
        "## Similarity",
        "Lower is more varied. Elements that fell back to text stay in the pictures' column. A character is its kind"
        " and its looks. The intervals are a bootstrap over conversations.",
        table(["Similarity", "Element", "Pictures", "Text only", "Ratio"], rows),
        "## Match-back",
        "The share of elements whose nearest picture, among the run's pictures of that kind, is their own. One that"
        " fell back to text or failed is a miss, and one whose picture has no alt text is left out of those rows."
        " The intervals are Wilson's, and for the shuffles their middle 95%.",
        table(["Picture as", "Element", "n", "No picture", "Pictures", "Matched", "Chance", "Shuffled"], matched),
    ]


def _sizes(arms: Arms) -> list[list[object]]:
    rows: list[list[object]] = []
    for kind in KINDS:
        pictured, bare = ([word_count(one.texts[kind]) for one in arm if kind in one.texts] for arm in arms)
        fell = len(pictured) - sum(kind in one.pictures for one in arms[0])
        rows.append([kind, len(pictured), fell, len(bare), shown_mean(pictured, ".0f"), shown_mean(bare, ".0f")])
    return rows


def _similarity(name: str, arms: Arms, compare: Callable[[Sequence[str]], Vectors]) -> list[list[object]]:
    def draws(arm: int, kind: Kind) -> Vectors:
        texts = [one.texts[kind] for one in arms[arm] if kind in one.texts]
        matrix = compare(texts) if texts else np.zeros((0, 0))
        return measures.pair_means(matrix, [kind in one.texts for one in arms[arm]], seed=arm)

    by_kind = {kind: [draws(0, kind), draws(1, kind)] for kind in KINDS}
    rows: list[list[object]] = []
    for group, kinds in _GROUPS.items():
        pictured, bare = np.mean([by_kind[kind] for kind in kinds], axis=0)
        items = min(sum(kind in one.texts for one in arm) for arm in arms for kind in kinds)
        rows.append([name, group, *(shown_draws(v, items) for v in (pictured, bare, measures.ratio(pictured, bare)))])
    return rows


def _match_back(name: str, arm: Sequence[Imagined], texts: Mapping[str, str], graders: Graders) -> list[list[object]]:
    found: dict[Kind, Matches] = {}
    pictures: dict[Kind, list[str]] = {}
    for kind in KINDS:
        born = [(one.texts[kind], one.pictures[kind].id) for one in arm if kind in one.pictures]
        born = [(text, picture) for text, picture in born if picture in texts]
        pictures[kind] = ids = sorted({picture for _, picture in born})
        if born:
            cosines = graders.vectors([text for text, _ in born]) @ graders.vectors([texts[one] for one in ids]).T
            found[kind] = measures.matches(cosines, [ids.index(picture) for _, picture in born])
    rows: list[list[object]] = []
    for group, kinds in _GROUPS.items():
        some = [found[kind] for kind in kinds if kind in found]
        lost = sum(kind not in one.pictures for one in arm for kind in kinds)
        count = lost + sum(len(one.hits) for one in some)
        among = ", ".join(str(len(pictures[kind])) for kind in kinds)
        rows.append([name, group if len(kinds) == 1 else "all", count, lost, among, *_shares(some, count)])
    return rows


def _shares(found: Sequence[Matches], count: int) -> list[str]:
    if not count:
        return [NONE] * 3
    hits, chance = sum(one.hits.sum() for one in found), sum(one.chance.sum() for one in found)
    # Each kind's shuffles in an order of their own, or kinds of one size would rise and fall together.
    shuffled = np.atleast_1d(sum(np.roll(one.shuffled, at) for at, one in enumerate(found))) / count
    return [
        shown(hits / count, wilson(hits, count), ".0%"),
        f"{chance / count:.0%}",
        shown(shuffled.mean(), measures.middle(shuffled), ".0%"),
    ]


def texts_of(results: Sequence[Imagined], portraits: Mapping[str, Mapping[str, str]]) -> list[str]:
    blocks = []
    for one in results:
        lines = [f"{one.arm}, seed {one.seed}. {one.failure}".strip()]
        for kind, text in one.texts.items():
            lines.append(f"  {kind}: {text}")
            if photo := one.pictures.get(kind):
                lines += [
                    f"    {photo.name}, {by}: {own[photo.id]}" for by, own in portraits.items() if photo.id in own
                ]
        blocks.append("\n".join(lines))
    return blocks
