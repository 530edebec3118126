"""The figures: a row for each measure, a column for each system."""

from collections.abc import Sequence
from dataclasses import dataclass

from evals.quality.scoring import Scored
from jobs.intervals import clustered, wilson

SHARE, CHANCE = "share", "chance"
MEASURES = {
    "absent": ("Passages that name an absent object (CHAIR) ↓", SHARE),
    "absent mentions": ("Mentions of objects that are absent ↓", SHARE),
    "objects": ("Labelled objects named ↑", SHARE),
    "words": ("Words a passage", ".0f"),
    "untold": ("Photos without a passage ↓", SHARE),
    "name": ("Passages with an invented name ↓", SHARE),
    "relative": ("… an invented relative ↓", SHARE),
    "place": ("… an invented place ↓", SHARE),
    "match half": ("Matched back, among all photos of the half ↑", SHARE),
    "chance half": ("… by chance", CHANCE),
    "match album": ("Matched back, within the album ↑", SHARE),
    "chance album": ("… by chance", CHANCE),
    "within": ("Passages that repeat themselves ↓", SHARE),
    "across": ("… repeat an earlier passage ↓", SHARE),
    "opening": ("… open like an earlier passage ↓", SHARE),
    "broken": ("… have a broken sentence ↓", SHARE),
    "caption-speak": ("… have caption-speak ↓", SHARE),
    "stock": ("… have a stock phrase ↓", SHARE),
    "emd": ("Earth mover's distance (CLIP) ↓", ".3f"),
    "caption distance": ("Caption transport distance ↓", ".3f"),
    "continuity": ("Continuity (chance is 0.5) ↑", ".2f"),
    "detail": ("Judge: details a story ↑", ".1f"),
    "coverage": ("Judge: coverage ↑", ".2f"),
    "coherence": ("Judge: coherence ↑", ".2f"),
    "judge failures": ("Judge: questions without an answer", SHARE),
    "failed": ("Stories that ended in an error ↓", SHARE),
    "tokens in": ("Tokens read a photo", ".0f"),
    "tokens out": ("Tokens written a photo", ".0f"),
    "seconds": ("Seconds a photo, cold", ".1f"),
}


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[list[str]]
    """The first is the heading."""

    def markdown(self) -> str:
        head, *rest = self.rows
        lines = [f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rest]]
        return "\n".join([f"### {self.title}", "", *lines])


def tables(stories: Sequence[Scored]) -> list[Table]:
    kinds = {"Albums of labelled photos": True, "Real albums": False}
    parted = {title: [one for one in stories if one.album.labelled == labelled] for title, labelled in kinds.items()}
    return [_table(title, some) for title, some in parted.items() if some]


def _table(title: str, stories: Sequence[Scored]) -> Table:
    systems: dict[str, list[Scored]] = {}
    for story in stories:
        systems.setdefault(story.told.system, []).append(story)
    rows = [["Measure", *systems], ["Albums, photos, passages", *map(_sizes, systems.values())]]
    for key, (label, form) in MEASURES.items():
        columns = [[one.values[key] for one in some if one.values.get(key)] for some in systems.values()]
        if any(columns):
            rows.append([label, *(cell(groups, form) for groups in columns)])
    return Table(title, rows)


def _sizes(stories: Sequence[Scored]) -> str:
    photos, passages = sum(len(one.album.shots) for one in stories), sum(len(one.told.parts) for one in stories)
    return f"{len(stories)}, {photos}, {passages}"


def cell(groups: Sequence[Sequence[float]], form: str) -> str:
    """`groups` holds each album's observations."""
    total, count = sum(map(sum, groups)), sum(map(len, groups))
    if not count:
        return "–"
    if form == CHANCE:
        return f"{total / count:.0%}"
    if form == SHARE:
        low, high = wilson(total, count)
        return f"{total / count:.0%} ({low * 100:.0f}–{high * 100:.0f}) {total:.0f}/{count}"
    interval = clustered(groups)
    spread = f" ({interval[0]:{form}}–{interval[1]:{form}})" if interval else ""
    return f"{total / count:{form}}{spread} n={count}"
