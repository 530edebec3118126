"""Asking a strong writer for a change, and holding it to the outcome."""

from collections.abc import Callable, Sequence

from backends.base import Request
from story.events import Drafting, Progress
from story.text import sentences, word_count
from tools.asking import ask
from tools.bench import Bench
from tools.checking.review import Draft, review
from tools.fiction.briefing import cast_notes
from tools.fiction.scenes import passed_whole
from tools.fiction.work import is_scene
from tools.language.lexicon import gist
from tools.revising.revision import Job
from tools.writing.requests import notes_on, wishes

_TRIES = 2
_OF_THE_USERS = 0.5


async def instructed(
    bench: Bench,
    jobs: Sequence[Job],
    instruction: Callable[[Job], str],
    reached: Callable[[Job, str], bool],
    keeps: float = 0,
) -> list[Job]:
    """Gives the jobs that are still to do: all of them, with a writer that cannot follow instructions.

    `keeps` is the share of the old text's meaningful words that must survive.
    """

    def sound(job: Job, text: str) -> bool:
        old = gist(job.body)
        share = max(keeps, _OF_THE_USERS if job.own else 0)
        return len(old & gist(text)) >= share * len(old) and reached(job, text)

    waiting = list(jobs)
    if not waiting or not await bench.writer_is_strong():
        return waiting
    for _ in range(_TRIES):
        waiting = await _try(bench, waiting, instruction, sound) if waiting else []
    return waiting


async def _try(
    bench: Bench, jobs: Sequence[Job], instruction: Callable[[Job], str], reached: Callable[[Job, str], bool]
) -> list[Job]:
    writer = await bench.teller()
    bench.emit(Progress("Revising"))
    requests = [
        ask(
            writer,
            "rewrite",
            Request(
                max_tokens=min(word_count(job.body) * 4 + 500, writer.abilities.context // 3),
                temperature=0.7,
                seed=bench.seed(),
            ),
            notes=notes_on(bench.story, job.photo),
            cast=cast_notes(bench.story) if is_scene(bench.story, job.photo, job.brief) else "",
            head=job.head,
            body=job.body,
            tail=job.tail,
            users=job.users,
            instruction=instruction(job),
            wrong=[check.claim for check in job.checks if not check.passed],
            **wishes(bench.story.but(brief=job.brief)),
        )
        for job in jobs
    ]

    def show(index: int, reply: str) -> None:
        bench.meter.words_appeared()
        bench.emit(Drafting(jobs[index].photo.id, jobs[index].head + reply + jobs[index].tail))

    replies = await bench.write(writer, requests, show)
    # A rewrite that was cut short would take the end of the passage with it.
    texts = ["" if reply.cut_short else reply.text for reply in replies]
    waiting = []
    for job, text in zip(jobs, await _passed(bench, jobs, texts), strict=True):
        if text and text != job.body and all(own in text for own in job.users) and reached(job, text):
            job.body = text
        else:
            waiting.append(job)
    return waiting


async def _passed(bench: Bench, jobs: Sequence[Job], texts: Sequence[str]) -> list[str]:
    """What the check leaves of each text."""
    pairs = list(zip(jobs, texts, strict=True))
    if all(is_scene(bench.story, job.photo, job.brief) for job in jobs):
        return await passed_whole(bench, [(job.photo, job.brief, text) for job, text in pairs])
    bench.emit(Progress("Checking against the photos"))
    drafts = [
        Draft(j.photo, " ".join(text.split()), j.brief, j.head, frozenset(sentences(j.body))) for j, text in pairs
    ]
    reviews = await review(bench, drafts)
    for job, reviewed in zip(jobs, reviews, strict=True):
        job.checks += reviewed.checks
    return [reviewed.text for reviewed in reviews]
