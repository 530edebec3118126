"""Statements, corrections and captions."""

from collections.abc import Sequence

from story.errors import RequestError
from story.photo import Photo
from story.story import Caption, Fact
from story.text import mentions, sentences
from tools.bench import Bench
from tools.briefing import with_wishes
from tools.checking.contradictions import agreeing, contradictions
from tools.checking.repair import mended
from tools.checking.wording import find
from tools.language.swapping import bare, with_article
from tools.language.things import heads
from tools.people import with_people
from tools.revising import details, manner, renaming, words
from tools.revising.composing import NOT_CHECKED, afresh, composed, with_users_words
from tools.revising.instructing import instructed
from tools.revising.revision import Job, Scope, revised
from tools.writing.openings import link_of


async def state(bench: Bench, photos: Sequence[Photo] | None, statement: str, keep_wording: bool = False) -> str:
    """Records it and mends what contradicts it. What is said of particular photos also goes into the text."""
    fact = Fact(text=details.as_sentence(statement), photos=tuple(photo.id for photo in photos or ()))
    before = bench.story.brief
    brief = with_people(before, statement)
    if not photos:
        brief = brief.but(tone=with_wishes(before, statement, 1).tone)
    bench.change(bench.story.but(brief=brief, facts=tuple(dict.fromkeys([*bench.story.facts, fact]))))
    scope = Scope(photos or bench.story.photos, named=False)
    remarks = ["I will remember that."]
    for old in before.people:
        new = next((person for person in brief.people if old.name and person.name == old.name), old)
        if old.relation and new.relation != old.relation:
            remarks.append((await renaming.replace(bench, None, old.relation, new.relation)).told("I mended {}."))
    if brief.tone != before.tone:
        edit = manner.rewrite(f"Make it {brief.tone}.", brief.tone)
        remarks.append((await revised(bench, scope, edit)).told(f"I rewrote {{}} to be {brief.tone}."))

    async def agree(bench: Bench, jobs: Sequence[Job]) -> None:
        await _agree(bench, jobs, fact.text)

    remarks.append((await revised(bench, scope, agree, lambda job: _at_odds(job.body, fact.text))).told("I mended {}."))
    if photos and (keep_wording or details.is_statement(statement)):
        edit = details.append(fact.text) if keep_wording else details.add(statement)
        report = await revised(
            bench, Scope(photos[:1]), edit, lambda job: not mentions(job.body, fact.text.rstrip("."))
        )
        remarks.append(report.told("I put your words in {}."))
    return " ".join(dict.fromkeys(filter(None, remarks)))


def _at_odds(text: str, fact: str) -> bool:
    return any(any(contradictions(sentence, fact)) for sentence in sentences(text))


async def _agree(bench: Bench, jobs: Sequence[Job], fact: str) -> None:
    instruction = f"Change only what disagrees with this: {fact}"
    hollow = []
    for job in await instructed(bench, jobs, lambda _: instruction, lambda _, text: not _at_odds(text, fact)):
        link = link_of(job.body)
        job.body = agreeing(link, fact) + job.body[len(link) :]
        parts = sentences(job.body)
        faults = [
            None if s in job.users else min((f.start for f in contradictions(s, fact)), default=None) for s in parts
        ]
        kept = mended(parts, faults)
        if kept[0]:
            job.body = " ".join(filter(None, kept))
        else:
            hollow.append(job)
    for job, text in zip(hollow, await composed(bench, hollow, afresh) if hollow else [], strict=True):
        job.body, job.trouble = with_users_words(job, text), "" if text else NOT_CHECKED


async def correct(bench: Bench, photos: Sequence[Photo] | None, wrong: str, right: str) -> str:
    wrong, right = bare(wrong), bare(right)
    if not right:
        return await words.remove(bench, photos, wrong)
    if not wrong:
        if not photos:
            raise RequestError("Say which photo that is about.")
        return await _new_subject(bench, photos, right)
    # A later sentence calls the fire hydrant just "the hydrant".
    short = wrong.rpartition(" ")[2]
    forms = [wrong, short] if short != wrong and wrong.islower() and not mentions(right, short) else [wrong]
    having = [photo for photo in photos or bench.story.photos if find(_all_about(bench, photo), wrong) is not None]
    if not having and photos:
        words.keep_out(bench, photos, wrong)
        return await _new_subject(bench, photos, right)
    everywhere = not photos and (not having or not heads(f"I saw the {wrong}."))
    reports = [
        await renaming.replace(bench, None if everywhere else having, old, right) for old in forms[: 1 + bool(having)]
    ]
    for other in reports[1:]:
        reports[0].changed = sorted({*reports[0].changed, *other.changed})
    mended_ = reports[0].told("I mended {}.", "No passage had it wrong.")
    return f"I will remember: “{right}”, not “{wrong}”. {mended_}"


def _all_about(bench: Bench, photo: Photo) -> str:
    caption, passage = bench.story.captions.get(photo.id), bench.story.passage_of(photo.id)
    return f"{caption.text if caption else ''} {passage.text if passage else ''}"


async def _new_subject(bench: Bench, photos: Sequence[Photo], subject: str) -> str:
    """The text has nothing to swap for it, so it is worked in."""
    detail = with_article(subject) if subject.islower() and not subject.endswith("s") else subject
    fact = Fact(text=details.as_sentence(detail), photos=tuple(photo.id for photo in photos))
    bench.change(bench.story.but(facts=(*bench.story.facts, fact)))
    report = await revised(bench, Scope(photos), details.add(detail), lambda job: find(job.body, subject) is None)
    return f"I will remember that. {report.told('I put it in {}.')}".strip()


async def set_caption(bench: Bench, photo: Photo, text: str) -> str:
    old = bench.story.captions.get(photo.id, Caption(text=""))
    text = " ".join(text.split())
    bench.change(bench.story.but(captions=bench.story.captions | {photo.id: Caption(text=text, author="user")}))
    saved = f"I saved your caption for photo {bench.story.number(photo.id)}."
    before, after = heads(old.text), heads(text)
    gone, come = [head for head in before if head not in after], [head for head in after if head not in before]
    if len(gone) == len(come) == 1:
        report = await renaming.replace(bench, [photo], gone[0], come[0])
    else:
        # The passage is about something else than the user sees.
        edit = manner.rewrite("Make it agree with the notes.")
        report = await revised(
            bench, Scope([photo], named=False), edit, lambda job: bool(after) and after[0] not in heads(job.body)
        )
    return f"{saved} {report.told('I mended {}.')}".strip()
