"""Writing passages again: as they were, or in another tone, for another reader, or to a free wish."""

from collections.abc import Sequence

from story.text import edit_ratio, sentences
from tools.bench import Bench
from tools.revising.composing import NOT_CHECKED, OWN_WORDS, afresh, composed, with_users_words
from tools.revising.instructing import instructed
from tools.revising.revision import Edit, Job
from tools.writing.judging import fit

_TRIES = 2
_BEYOND_DOUBT = 0.95


def rewrite(instruction: str = "", manner: str = "") -> Edit:
    """`manner` finishes "this text is ...". A new text is kept only if the writer finds it more so than the old."""

    async def edit(bench: Bench, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if len(job.users) == len(sentences(job.body)):
                job.trouble = "it is all in your own words; name it if you want it changed"
        asked = [job for job in jobs if not job.trouble]
        bodies = [job.body for job in asked]
        await instructed(
            bench,
            asked,
            lambda _: instruction or "Write it again, in other words and from another angle.",
            lambda job, text: edit_ratio(job.body, text) > (0.05 if instruction else 0.3),
        )
        changed = [(job, old) for job, old in zip(asked, bodies, strict=True) if job.body != old]
        gains = await _gained(bench, manner, [(old, job.body) for job, old in changed])
        for (job, old), gained in zip(changed, gains, strict=True):
            job.body = job.body if gained else old
        waiting = [job for job, old in zip(asked, bodies, strict=True) if job.body == old]
        for job in waiting:
            job.trouble = OWN_WORDS if job.own and instruction else ""
        waiting = [job for job in waiting if not job.trouble]
        for _ in range(_TRIES):
            waiting = await _again(bench, waiting, manner) if waiting else []

    return edit


async def _again(bench: Bench, jobs: Sequence[Job], manner: str) -> list[Job]:
    """Gives the jobs that are still to do."""
    texts = await composed(bench, jobs, afresh, manner=manner)
    gains = await _gained(bench, manner, [(job.body, text) for job, text in zip(jobs, texts, strict=True)])
    for job, text, gained in zip(jobs, texts, gains, strict=True):
        if not text:
            job.trouble = NOT_CHECKED
        elif gained:
            job.body, job.trouble = with_users_words(job, text), ""
        else:
            job.trouble = f"nothing that I wrote was more {manner}"
    return [job for job in jobs if job.trouble]


async def _gained(bench: Bench, manner: str, pairs: Sequence[tuple[str, str]]) -> list[bool]:
    scores = await fit(bench, manner, [text for pair in pairs for text in pair]) if pairs else []
    return [new > old or new >= _BEYOND_DOUBT for old, new in zip(scores[::2], scores[1::2], strict=True)]


async def alternatives(bench: Bench, job: Job, count: int = 3) -> list[str]:
    texts = await composed(bench, [job] * count, afresh)
    return list(dict.fromkeys(with_users_words(job, text) for text in texts if text))
