"""Running one change over passages, and reporting only what really changed."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from story.authorship import users_sentences, with_text
from story.errors import RequestError
from story.photo import Photo
from story.story import Brief, Check, Passage
from story.text import as_sentence, capitalised, counted, sentence_spans, sentences
from tools.bench import Bench
from tools.changes import passages
from tools.checking.wording import find
from tools.fiction.briefing import as_told
from tools.writing.occasion import happenings, prologue
from tools.writing.rounds import at_once


@dataclass
class Job:
    """One passage under a change. An edit sets `body`, or says in `trouble` why it could not."""

    photo: Photo
    passage: Passage
    brief: Brief
    body: str
    head: str = ""
    tail: str = ""
    """Before and after the body, with their spaces. They stay byte for byte."""
    users: list[str] = field(default_factory=list)
    """Sentences of the user's own, which stay unless the request is about them."""
    own: bool = False
    """The user wrote all of it, and has pointed at it."""
    checks: list[Check] = field(default_factory=list)
    anew: bool = False
    """A small change was asked for, but the body had to be written again."""
    trouble: str = ""
    by_user: bool = False

    @property
    def text(self) -> str:
        return f"{self.head}{self.body}{self.tail}" if self.body else f"{self.head}{self.tail.lstrip()}".strip()


Edit = Callable[[Bench, Sequence[Job]], Awaitable[None]]


@dataclass(frozen=True)
class Scope:
    photos: Sequence[Photo]
    named: bool = True
    brief: Brief | None = None
    """For these passages alone."""
    part: tuple[int, int] | None = None
    """The first sentence, from 0, and the one after the last."""


@dataclass
class Report:
    changed: list[int] = field(default_factory=list)
    anew: list[int] = field(default_factory=list)
    troubles: dict[str, list[int]] = field(default_factory=dict)

    def told(self, done: str, nothing: str = "") -> str:
        """`done` has {} for the passages. `nothing` is for when none needed the change."""
        remarks = [done.replace("{}", passages(self.changed), 1)] if self.changed else []
        if self.anew:
            remarks.append(f"For that I had to write {passages(self.anew)} again.")
        for trouble, numbers in self.troubles.items():
            stays = "stays as it was" if len(numbers) == 1 else "stay as they were"
            remarks.append(f"{capitalised(passages(numbers))} {stays}: {trouble}.")
        return " ".join(remarks) or nothing


async def revised(bench: Bench, scope: Scope, edit: Edit, needs: Callable[[Job], bool] = lambda _: True) -> Report:
    """Applies the edit to the passages that need it, apart from locked ones, and saves them."""
    jobs = [
        _job(bench, photo, passage, scope) for photo in scope.photos if (passage := bench.story.passage_of(photo.id))
    ]
    jobs = [job for job in jobs if needs(job)]
    report, size = Report(), at_once(bench)
    for start in range(0, len(jobs), size):
        group = jobs[start : start + size]
        if unlocked := [job for job in group if not job.passage.locked]:
            await edit(bench, unlocked)
        changed = []
        for job in group:
            number = bench.story.number(job.photo.id)
            trouble = (
                "you locked it" if job.passage.locked else job.trouble or ("" if job.text else "nothing would be left")
            )
            if trouble:
                report.troubles.setdefault(trouble, []).append(number)
            elif job.text != job.passage.text:
                report.changed.append(number)
                report.anew += [number] if job.anew else []
                changed.append(_finished(job))
        bench.change(bench.story.with_passages(changed))
    return report


def by_rule(change: Callable[[Job], str]) -> Edit:
    """An edit that needs no model."""

    async def edit(_: Bench, jobs: Sequence[Job]) -> None:
        for job in jobs:
            job.body = change(job)

    return edit


def _job(bench: Bench, photo: Photo, passage: Passage, scope: Scope) -> Job:
    text = passage.text
    start, end = 0, len(text)
    if scope.part:
        spans = sentence_spans(text)
        if scope.part[1] > len(spans):
            raise RequestError(f"Passage {bench.story.number(photo.id)} has only {counted(len(spans), 'sentence')}.")
        start, end = spans[scope.part[0]][0], spans[scope.part[1] - 1][1]
    # What the brief tells goes into a passage word for word, and is the user's as much as an edit is.
    theirs = {
        *users_sentences(passage),
        *map(as_sentence, [prologue(bench.story.brief), *happenings(bench.story.brief)]),
    }
    users = [] if scope.part else [sentence for sentence in sentences(text) if sentence in theirs]
    # Asked to change a passage that is all their own, the user can only mean their own words.
    own = scope.named and bool(users) and len(users) == len(sentence_spans(text))
    brief = as_told(bench.story, scope.brief or bench.story.brief)
    return Job(photo, passage, brief, text[start:end], text[:start], text[end:], [] if own else users, own)


def _finished(job: Job) -> Passage:
    checks = dict.fromkeys([*job.passage.checks, *job.checks])
    standing = [check for check in checks if not check.passed or find(job.text, check.claim) is not None]
    text = job.text if job.by_user else in_paragraphs(job.text, job.passage.text)
    return with_text(job.passage, text, job.by_user).but(checks=tuple(standing[-60:]))


def in_paragraphs(text: str, old: str) -> str:
    """Edits work on sentences, and join them with spaces. This puts the old line breaks back."""
    for found in re.finditer(r"(\s*\n\s*)(.{1,24})", old):
        # What followed a short first sentence may have changed.
        start = next((one for one in (found[2], *sentences(found[2])[:1]) if one in text), "")
        if start and found[1] + start not in text:
            text = text.replace(f" {start}", found[1] + start, 1)
    return text
