"""Writing passages again, with a shelf's sentences as examples of style or in the user's trained voice."""

from collections.abc import Sequence

from story.photo import Photo
from story.story import OWN_VOICE
from story.text import sentences
from tools.bench import Bench
from tools.revising.composing import NOT_CHECKED, afresh, composed, with_users_words
from tools.revising.revision import Job, Scope, revised


async def in_style(bench: Bench, photos: Sequence[Photo], genre: str) -> str:
    bench.change(bench.story.but(brief=bench.story.brief.but(shelf=genre)))
    report = await revised(bench, Scope(photos, named=False), _write)
    if genre == OWN_VOICE:
        done = report.told("I rewrote {} in your voice.")
        return f"{done} What I write from now on is in {'it too' if report.changed else 'your voice'}.".strip()
    done = report.told(f"I rewrote {{}}, with sentences from the {genre} shelf as examples of style.")
    return f"{done} What I write from now on follows {'it too' if report.changed else f'the {genre} shelf'}.".strip()


def open_to_change(jobs: Sequence[Job]) -> list[Job]:
    """Those with a sentence that is not the user's. The others get their trouble."""
    for job in jobs:
        if job.users and len(job.users) == len(sentences(job.body)):
            job.trouble = "it is all in your own words"
    return [job for job in jobs if not job.trouble]


async def _write(bench: Bench, jobs: Sequence[Job]) -> None:
    if jobs := open_to_change(jobs):
        for job, text in zip(jobs, await composed(bench, jobs, afresh), strict=True):
            job.body, job.trouble = (with_users_words(job, text), "") if text else (job.body, NOT_CHECKED)
