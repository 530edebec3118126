"""Two adapters from the same photos, descriptions, seed and steps: one is shown the stories, and the other is not."""

from collections.abc import Sequence
from dataclasses import fields, replace
from hashlib import sha256
from math import ceil
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from backends.base import Request
from backends.local.checkpoint import Checkpoint
from backends.local.model import LocalModel
from jobs.training.captioner.stories import Case
from jobs.training.job import Job
from jobs.training.loop import Plan, fit
from jobs.training.top_layers import Example, TopLayers
from store.atomic import replacing
from store.home import private_folder
from tools.looking import trained_look

_LAYERS = 6
_RANK = 8
_BATCH = 4
_RATE = 1e-3
_FEWEST_STEPS = 30
_DESCRIPTIONS = 5
"""The most that are learnt of one photo."""
_PARTS = [field.name for field in fields(Example)]

_Saved = tuple[Path, int]
"""A photo's file of examples, and a place in it. Those of many photos would not fit in memory."""


def tune(job: Job, vision: LocalModel, cases: Sequence[Case], aware_to: Path, storyless_to: Path) -> None:
    top = TopLayers(vision.checkpoint, _LAYERS, _RANK, job.seed)
    read = [_examples(job, vision, top, case) for case in job.timed("Reading the photos", cases)]
    _fit(job, top, [one for aware, _ in read for one in aware], "the story-aware captioner").save(aware_to)
    top = TopLayers(vision.checkpoint, _LAYERS, _RANK, job.seed)
    _fit(job, top, [one for _, storyless in read for one in storyless], "one without stories").save(storyless_to)


def _examples(job: Job, vision: LocalModel, top: TopLayers, case: Case) -> tuple[list[_Saved], list[_Saved]]:
    """With the story and without. The story leads to each description, so that copying it does not pay."""
    checkpoint, picture = vision.checkpoint, case.photo.picture()
    prompts = [trained_look(vision, Request(picture=picture), story) for story in (case.story.text, "")]
    texts = [
        _exchange(checkpoint, prompt, one) for prompt in prompts for one in case.photo.descriptions[:_DESCRIPTIONS]
    ]
    name = sha256(repr((vision.name, _LAYERS, picture.key, texts)).encode()).hexdigest()
    file = private_folder(job.work / "examples") / name
    if not file.exists():
        made = top.examples(texts, checkpoint.picture_inputs(picture.load()))
        with replacing(file) as out:
            out.write(save({f"{n} {part}": getattr(one, part) for n, one in enumerate(made) for part in _PARTS}))
    saved = [(file, place) for place in range(len(texts))]
    return saved[: len(saved) // 2], saved[len(saved) // 2 :]


def _exchange(checkpoint: Checkpoint, request: Request, reply: str) -> tuple[list[int], list[int]]:
    """The tokens of each. The reply ends with the token that ends the user's turn."""
    asked, whole = (checkpoint.split(replace(request, primer=primer))[1] for primer in ("", reply))
    end = next(token for token in [*asked, *checkpoint.ends] if token in checkpoint.ends - {None})
    return asked, [*whole[len(asked) :], end]


def _fit(job: Job, top: TopLayers, examples: Sequence[_Saved], name: str) -> TopLayers:
    def loss(batch: Sequence[_Saved]) -> Tensor:
        return top.loss([_loaded(*one) for one in batch])

    plan = Plan(job.steps or max(_FEWEST_STEPS, ceil(len(examples) / _BATCH)), _BATCH, _RATE, name)
    fit(job, top, examples, loss, plan, [file.name for file, _ in examples])
    return top


def _loaded(file: Path, place: int) -> Example:
    with safe_open(file, "pt") as saved:
        return Example(*(saved.get_tensor(f"{place} {part}") for part in _PARTS))
