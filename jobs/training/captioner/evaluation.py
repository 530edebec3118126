"""VIVID's table 2 on the photos that were kept apart, with the wrong photo as a control."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_high

from backends.base import Request
from backends.local.model import LocalModel
from jobs.training.captioner.metrics import scores
from jobs.training.captioner.stories import Case
from jobs.training.comparison import Comparison, Figure
from jobs.training.job import Job
from store.home import private_folder
from story.text import counted, is_whole, sentences
from tools.looking import trained_look

UNTUNED, STORYLESS, AWARE, CONTROL = "Untuned", "Tuned without stories", "Story-aware", "Story-aware, wrong photo"
SAMPLES = "captions.json"
_BATCH = 16
_SMOKE_TEST = 1000
"""Photos. The paper's data set has about twenty times as many."""


async def captioned(
    job: Job, vision: LocalModel, storyless: Path, taught: Sequence[Case], apart: Sequence[Case]
) -> dict[str, list[str]]:
    """By row. All stop at the usual length of a description, or the untuned model would lose by its length alone."""
    descriptions = [one for case in taught for one in case.photo.descriptions]
    usual = median_high(len(sentences(one)) for one in descriptions)
    how = Request(
        max_tokens=max(map(vision.count_tokens, descriptions)) + 10,
        enough=lambda text: is_whole(text) and len(sentences(text)) >= usual,
    )
    pictures = [case.photo.picture(private_folder(job.work / "seen")) for case in apart]
    stories, none = [case.story.text for case in apart], [""] * len(apart)
    aware = await vision.tuned(job.out)
    rows = {
        UNTUNED: (vision, pictures, none),
        STORYLESS: (await vision.tuned(storyless), pictures, none),
        AWARE: (aware, pictures, stories),
        CONTROL: (aware, [*pictures[1:], pictures[0]], stories),
    }
    captions: dict[str, list[str]] = {row: [] for row in rows}
    for start in job.timed("Captioning the batches kept apart", range(0, len(apart), _BATCH)):
        for row, (model, shown, told) in rows.items():
            batch = list(zip(shown, told, strict=True))[start : start + _BATCH]
            requests = [trained_look(model, replace(how, picture=picture), story) for picture, story in batch]
            captions[row] += [reply.text.strip() for reply in await model.write(requests)]
    return captions


def references(case: Case) -> list[str]:
    """Not the description that its story came from, which could be copied, unless it is the only one."""
    return [one for one in case.photo.descriptions if one != case.story.source] or [case.story.source]


def compared(job: Job, captions: dict[str, list[str]], taught: int, apart: Sequence[Case]) -> Comparison:
    """It also saves every caption beside the adapter, to be read."""
    samples = [
        {"photo": case.photo.name, "story": case.story.model_dump(), "references": references(case)}
        | {row: own[place] for row, own in captions.items()}
        for place, case in enumerate(apart)
    ]
    (job.out / SAMPLES).write_text(json.dumps(samples, indent=2, ensure_ascii=False), "utf-8")
    found = {row: scores(own, [references(case) for case in apart]) for row, own in captions.items()}
    rows = {
        row: {
            "BLEU-1": Figure(own.bleu_1, form=".1f"),
            "BLEU-4": Figure(own.bleu_4, form=".1f"),
            "ROUGE-L": Figure(own.rouge_l, form=".1f"),
            "CIDEr": Figure.mean([[one] for one in own.cider_by_photo], ".1f"),
            "CIDEr on the source": Figure(scores(captions[row], [[c.story.source] for c in apart]).cider, form=".1f"),
        }
        for row, own in found.items()
    }

    def against(row: str, name: str) -> Comparison:
        pairs = zip(found[AWARE].cider_by_photo, found[row].cider_by_photo, strict=True)
        gain = Figure.mean([[ours - theirs] for ours, theirs in pairs], ".1f")
        kept_apart = f"{counted(len(apart), 'photo')} kept apart"
        return Comparison("the story-aware captioner", name, kept_apart, rows, "CIDEr", gain)

    others = against(STORYLESS, "the one tuned without stories"), against(CONTROL, "itself with the wrong photo")
    notes = (*_caveats(taught, apart), *(other.verdict for other in others))
    return replace(against(UNTUNED, "the untuned model"), notes=notes)


def _caveats(taught: int, apart: Sequence[Case]) -> list[str]:
    notes = [
        "The last column scores against the description that the story was made from, as the paper does. Copying the "
        "story pays there, so the other columns leave that description out."
    ]
    if single := sum(len(case.photo.descriptions) == 1 for case in apart):
        notes.append(
            f"They cannot for {single} of the {len(apart)} photos, with only one description each. That favours the "
            "story-aware captioner: the row with the wrong photo shows what the story alone is worth."
        )
    if taught < _SMOKE_TEST:
        notes.append(
            f"This is a smoke test: it learnt from {counted(taught, 'photo')}, and the method needs thousands."
        )
    return notes
