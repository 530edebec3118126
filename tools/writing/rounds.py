"""VIVID's loop: draft, check, look again, revise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from backends.base import Model
from story.events import Drafting, Progress
from story.story import Check
from story.text import edit_ratio, is_whole, word_count
from tools.bench import Bench, side_by_side
from tools.borrowing.shelf import examples
from tools.checking.copying import uncopied
from tools.checking.repair import cut_before
from tools.checking.review import Draft, Reviewed, review
from tools.checking.wording import find, overlap
from tools.language.things import heads
from tools.looking import look_again
from tools.notes import subject_of
from tools.ranking import Measure, rank
from tools.writing.framing import Frame, choose, framed, frames
from tools.writing.judging import fit
from tools.writing.primed import primed_attempts
from tools.writing.requests import Attempt, instructed_attempt, is_primed
from tools.writing.voice import voiced
from tools.writing.work import Work

SETTLED = 0.2
"""VIVID's edit ratio: a revision that changes less than this is the last."""
REVISIONS = 4
_AT_ONCE = 10
"""Photos that go through all the steps together. It bounds the memory, and the wait for the first passage."""
_AT_ENDPOINTS = 20
_ROWS = 10
"""Replies that a batching model writes in about the time of one, on two cores."""
_CANDIDATES = 6
_FEW = 2
_FINALISTS = 3


@dataclass(frozen=True)
class _Candidate:
    text: str
    checks: tuple[Check, ...]
    likelihood: float


def at_once(bench: Bench) -> int:
    """How many photos go through the steps together. At an endpoint, more take little longer."""
    return _AT_ENDPOINTS if bench.at_endpoint("vision", "writer") else _AT_ONCE


async def write_passages(bench: Bench, works: Sequence[Work], keep: Callable[[Sequence[Work]], None]) -> None:
    """Brings each work to its length in checked sentences, as far as the round limit allows.

    After each round, `keep` gets those that are worth saving, should the turn be stopped.
    """
    writer = await bench.teller()
    for work in works:
        work.style = await examples(bench, work.beat.photo, work.brief)
    waiting = list(works)
    for round_ in range(REVISIONS + 1):
        if round_ and "recaption" not in bench.without:
            # A small model has said all that it can see after one more look.
            looking = [work for work in waiting if not ((work.fresh_notes or work.revision) and is_primed(writer))]
            if looking := [work for work in looking if not work.looked_ahead]:
                bench.emit(Progress("Looking again"))
            await _look_again(bench, [(work, work.refused or work.text) for work in looking])
        bench.emit(Progress("Revising" if round_ else "Writing"))
        framing = frames(bench, writer, waiting) if is_primed(writer) else []
        ratios = await _round(bench, writer, waiting, framing, round_)
        if again := [frame.work for frame in framing if frame.closes and not frame.work.ending][:1]:
            framing = frames(bench, writer, again)
            choose(framing, await bench.write(writer, [frame.request for frame in framing]))
        for work, ratio in zip(waiting, ratios, strict=True):
            # A primed writer only adds to what passed, so it is done unless its first draft missed the subject.
            primed = is_primed(writer) and (round_ > 0 or work.revision or _has_subject(bench, work))
            settled = primed or bool(work.given) or (round_ > 0 and ratio < SETTLED)
            work.done = bool(work.text) and ((settled and work.words >= work.length.least) or round_ == REVISIONS)
            work.text = _own(bench, work, framed(work) if work.done else work.text)
        keep([work for work in waiting if work.done or work.words >= work.length.least])
        if not (waiting := [work for work in waiting if not work.done]):
            return


async def begin_passage(bench: Bench, work: Work) -> None:
    """Gives the work a checked first sentence, from which a primed writer goes on later."""
    writer = await bench.teller()
    work.style = await examples(bench, work.beat.photo, work.brief)
    (attempt,) = primed_attempts(bench, writer, [work], 1, anchored=False)
    bench.emit(Progress("Writing"))
    await _try(bench, writer, [work], [replace(attempt, request=replace(attempt.request, enough=is_whole))], (), 0)


async def _look_again(bench: Bench, texts: Sequence[tuple[Work, str]]) -> None:
    found = await look_again(bench, [(work.beat.photo, text) for work, text in texts])
    for (work, text), notes in zip(texts, found, strict=True):
        work.fresh_notes = notes
        work.looked_for.update(heads(text))


async def _checked(
    bench: Bench, writer: Model, works: Sequence[Work], drafts: Sequence[Draft], round_: int
) -> list[Reviewed]:
    """At endpoints, the look that the next round needs is taken beside the check."""
    last = round_ == REVISIONS
    if last or is_primed(writer) or "recaption" in bench.without or not bench.at_endpoint("vision", "writer"):
        return await review(bench, drafts)
    for work, draft in zip(works, drafts, strict=True):
        work.looked_ahead = not work.given and (not round_ or edit_ratio(work.text, draft.text) >= SETTLED)
    ahead = [
        (work, draft.text)
        for work, draft in zip(works, drafts, strict=True)
        if work.looked_ahead and not (round_ and work.looked_for.issuperset(heads(draft.text)))
    ]
    reviews, _ = await side_by_side(review(bench, drafts), _look_again(bench, ahead))
    return reviews


def _own(bench: Bench, work: Work, text: str) -> str:
    """A cut, a frame or a change of tense can make a copy of what passed the check."""
    given, new = text[: len(work.given)], text[len(work.given) :]
    return given + uncopied(bench, given, new, partial(voiced, brief=work.brief))


def _has_subject(bench: Bench, work: Work) -> bool:
    subject = subject_of(bench.story.captions[work.beat.photo.id].text)
    return not subject or any(find(work.text, one) is not None for one in subject)


async def _round(
    bench: Bench, writer: Model, works: Sequence[Work], framing: Sequence[Frame], round_: int
) -> list[float]:
    """Writes and checks candidates, and keeps the best for each work. Gives the edit ratios."""
    each = max(1, min(_CANDIDATES, _ROWS // len(works))) if writer.abilities.batching else 1
    # In the evals, a rival for each first draft of an album takes half as long again and gains nothing.
    drafting = len(works) > _FEW and not round_ and not any(work.revision for work in works)
    each = 1 if drafting or "ranking" in bench.without else each
    if is_primed(writer):
        tries = primed_attempts(bench, writer, works, each, anchored=round_ >= 2)
    else:
        tries = [instructed_attempt(bench, writer, work) for work in works for _ in range(each)]
    return await _try(bench, writer, works, tries, framing, round_)


async def _try(
    bench: Bench, writer: Model, works: Sequence[Work], tries: Sequence[Attempt], framing: Sequence[Frame], round_: int
) -> list[float]:
    """Each work has as many of the tries, in order."""
    each = len(tries) // len(works)

    def show(index: int, reply: str) -> None:
        bench.meter.words_appeared()
        if index % each == 0 and index < len(tries):
            shown = tries[index]
            bench.emit(Drafting(shown.work.beat.photo.id, f"{shown.kept} {shown.text(reply)}".strip()))

    replies = await bench.write(writer, [one.request for one in tries] + [one.request for one in framing], show)
    choose(framing, replies[len(tries) :])
    del replies[len(tries) :]
    bench.emit(Progress("Checking against the photos"))
    drafts = [
        Draft(one.work.beat.photo, one.text(r.text), one.work.brief, one.kept)
        for one, r in zip(tries, replies, strict=True)
    ]
    reviews = await _checked(bench, writer, [one.work for one in tries], drafts, round_)
    candidates = [
        _Candidate(_usable(one, reviewed), reviewed.checks, reply.likelihood or 0)
        for one, reviewed, reply in zip(tries, reviews, replies, strict=True)
    ]
    ratios = []
    for index, work in enumerate(works):
        own = candidates[index * each : (index + 1) * each]
        others = " ".join([*(p.text for p in bench.story.passages[-20:]), *(w.text for w in works if w is not work)])
        best = await _best(bench, work, own, others)
        work.checks += [check for check in best.checks if best.text or not check.passed]
        work.refused = drafts[index * each].text if not best.text else ""
        # A rewrite that the check left short is no gain on a passage that was long enough.
        better = word_count(best.text) >= min(work.words, work.length.least)
        ratios.append(edit_ratio(work.text, best.text) if better else 0)
        work.text = best.text if better else work.text
        bench.emit(Drafting(work.beat.photo.id, work.text))
    return ratios


async def _best(bench: Bench, work: Work, candidates: Sequence[_Candidate], others: str) -> _Candidate:
    measures = _measures(bench, work, others)
    ranked = rank([one for one in candidates if one.text] or candidates, measures)
    # Judging the manner reads each text once more, so only those that could win are judged.
    finalists = [one for one in ranked if word_count(one.text) >= work.length.least][:_FINALISTS]
    if not work.manner or len(finalists) < 2:
        return ranked[0]
    texts = [one.text for one in finalists]
    manner = dict(zip(texts, await fit(bench, work.manner, texts), strict=True))
    return rank(finalists, [*measures, Measure(lambda one: manner[one.text], 6)])[0]


def _usable(one: Attempt, reviewed: Reviewed) -> str:
    """The passage that the attempt gives; nothing if it has lost its opening or is about nothing in the photo."""
    if not one.kept:
        lost_opening = bool(one.request.primer) and not any(reviewed.kept[:1])
        if lost_opening or not (any(check.passed for check in reviewed.checks) or reviewed.on_users_word):
            return ""
    elif one.work.lead and one.kept == one.work.given and not any(reviewed.kept[:1]):
        return ""
    parts = list(filter(None, [one.kept, *reviewed.kept]))
    while word_count(" ".join(parts)) > one.work.length.most and parts[-1] != one.kept:
        if shorter := cut_before(parts[-1], len(parts[-1])):
            parts[-1] = shorter
        elif len(parts) > 1:
            parts.pop()
        else:
            break
    return " ".join(parts)


def _measures(bench: Bench, work: Work, others: str) -> list[Measure[_Candidate]]:
    caption = bench.story.captions[work.beat.photo.id].text
    shown = {head: 1 / (place + 2) for place, head in enumerate(heads(caption))}
    return [
        Measure(lambda one: word_count(one.text) >= work.length.least, 3),
        Measure(lambda one: min(word_count(one.text), work.length.aim), 1),
        Measure(lambda one: sum(shown.get(head, 0) for head in heads(one.text)), 2),
        Measure(lambda one: -overlap(one.text, others, run=3), 1),
        Measure(lambda one: -overlap(one.text, caption, run=4), 1),
        Measure(lambda one: -overlap(one.text[len(work.given) :], " ".join(work.taken), run=3), 1.5),
        Measure(lambda one: one.likelihood, 1.5),
    ]
