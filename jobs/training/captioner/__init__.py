"""VIVID's story-aware captioner (3.2): the vision model, tuned to describe a photo given a story with mistakes."""

import asyncio
from pathlib import Path
from random import Random

from backends.local.model import LocalModel
from backends.models import Models
from jobs.training.captioner.data import Described, described_photos
from jobs.training.captioner.evaluation import captioned, compared
from jobs.training.captioner.stories import Case, noisy_stories
from jobs.training.captioner.tuning import tune
from jobs.training.comparison import Comparison
from jobs.training.job import Job
from store.home import private_folder
from story.errors import ModelError, RequestError
from story.events import Progress
from story.text import counted

FEWEST_PHOTOS = 6
_MOST_APART = 500


def train(job: Job, data: Path) -> Comparison:
    if (choice := job.settings.vision) and choice.url:
        raise ModelError(f"Only a vision model on this computer can be trained, and {choice.model} is at an endpoint.")
    photos = _usable(job, data)
    models = Models(job.settings, job.home)
    job.note(models.describe())
    with asyncio.Runner() as runner:
        roles = runner.run(models.load(job.report))
        vision = roles.vision
        assert isinstance(vision, LocalModel)
        cases = runner.run(noisy_stories(job, roles.writer, photos))
        if len(cases) < FEWEST_PHOTOS:
            raise ModelError(
                f"{roles.writer.name} made a usable story for {counted(len(cases), 'photo')}, and {FEWEST_PHOTOS} are "
                "needed. The descriptions must be English sentences. If they are, choose a better writer."
            )
        taught, apart = split(cases, job.seed)
        storyless = private_folder(job.work / "storyless")
        tune(job, vision, taught, job.out, storyless)
        captions = runner.run(captioned(job, vision, storyless, taught, apart))
    return compared(job, captions, len(taught), apart)


def _usable(job: Job, data: Path) -> list[Described]:
    photos = []
    for found in described_photos(data):
        if isinstance(found, Described):
            photos.append(found)
            job.report(Progress("Reading the descriptions", len(photos)))
        else:
            job.note(f"{found.name} is left out: {found.cause}.")
    if len(photos) < FEWEST_PHOTOS:
        raise RequestError(
            f"{data} has {counted(len(photos), 'photo')} with a description, and at least {FEWEST_PHOTOS} are needed."
        )
    return photos


def split(cases: list[Case], seed: int) -> tuple[list[Case], list[Case]]:
    """What is trained on, and the third of the photos that is kept apart."""
    drawn = sorted(cases, key=lambda case: Random(f"{seed} {case.photo.id}").random())
    apart = min(len(drawn) // 3, _MOST_APART)
    return drawn[apart:], drawn[:apart]
