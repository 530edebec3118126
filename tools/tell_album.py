"""Photos in, a checked story out."""

from collections.abc import Sequence
from typing import Annotated

from langchain_core.tools import tool

from story.events import Estimate, Progress
from story.order import with_new
from story.photo import Photo
from story.story import Story
from story.text import counted, word_count
from tools.bench import Bench, OnBench, Outcome
from tools.briefing import ENGLISH_ONLY, total_words, wants_another_language, with_wishes
from tools.changes import named, passages
from tools.draft import write_fiction
from tools.fiction.drafting import write_chapter
from tools.fiction.leaving import as_memoir
from tools.fiction.placing import take_in_photos
from tools.language.dates import date_in_brief, dated
from tools.looking import describe
from tools.moments.budget import budget, with_budget
from tools.moments.fitting import fit, tally
from tools.revising.length import FEWEST_WORDS
from tools.revising.linking import offer_to_relink
from tools.suggesting.pages import without_false_start
from tools.writing.beats import plan
from tools.writing.joining import join
from tools.writing.placing import place_happenings, words_to_place
from tools.writing.requests import is_primed, notes_on
from tools.writing.rounds import at_once, begin_passage, write_passages
from tools.writing.titling import finding_title
from tools.writing.work import Length, Work

_ROUGH_SECONDS = 7
"""For a passage, until one has been timed: the small models on two cores."""
_LONG_WAIT = 4
"""Photos that have yet to be read."""
_SEVERAL = 40
"""Words that a passage aims at, if it is to have more than its first sentence."""


@tool
async def tell_album(
    bench: OnBench,
    wishes: Annotated[str, "What the user said about the story, in their words."] = "",
    afresh: Annotated[bool, "Also rewrite the passages that are there."] = False,
) -> Outcome:
    """Write the story: a checked passage for each photo or moment that has none yet, and a title."""
    if (story := without_false_start(bench.story)) != bench.story:
        bench.change(story)
    if with_wishes(story.brief, wishes, 1).mode == "fiction" and (story.album() or story.fiction.begun):
        return await write_fiction(bench, wishes, afresh)
    if story.brief.mode == "fiction" and story.fiction.begun:
        bench.change(as_memoir(story))
    return await tell_memoir(bench, wishes, afresh)


async def tell_memoir(bench: Bench, wishes: str = "", afresh: bool = False) -> Outcome:
    old, count = bench.story, len(bench.story.album())
    brief = old.brief
    # A length that was given before the photos came can only now be shared out.
    for text in (brief.about if not old.passages and total_words(brief.about) else "", wishes):
        brief = with_budget(brief, text, count)
        brief = with_wishes(brief, text, budget(brief, count))
    # The budget is saved only with the moments that fit it, so that a stopped turn finds it still to do.
    bench.change(old.but(brief=brief.but(passages=old.brief.passages, all_shown=old.brief.all_shown)))
    if not count:
        await fit(bench, brief)
        return Outcome("Add some photos, and I will tell their story.")
    if date := date_in_brief(wishes):
        # A file of that same year knows the day as well.
        wrong = [photo for photo in bench.story.untold() if not photo.taken or photo.taken.year != date[0].year]
        rest = [photo for photo in bench.story.photos if photo not in wrong]
        bench.change(bench.story.in_order(with_new(rest, [dated(photo, date) for photo in wrong])))
    adding = bool(old.passages and old.untold()) and not afresh
    await fit(bench, brief, resize=brief.passages != old.brief.passages and not adding)
    kept = {id_ for p in bench.story.passages if p.locked or p.user_spans or not afresh for id_ in p.photos}
    photos = [photo for photo in bench.story.photos if photo.id not in kept]
    async with finding_title(bench):
        await tell(bench, photos)
    reply = f"{_report(bench.past.story, bench.story)} {ENGLISH_ONLY if wants_another_language(wishes) else ''}".strip()
    if afresh and kept:
        numbers = [bench.story.number(photo_id) for photo_id in kept]
        reply += f" I left {passages(numbers)} alone: locked, or with your own words."
    before = bench.story.in_order([photo for photo in bench.story.photos if photo.id in kept])
    short = any(_has_notes(bench.story, photo) for photo in bench.story.untold())
    return Outcome(reply, short_of_goal=short, choices=() if afresh else offer_to_relink(before, bench.story))


async def tell(bench: Bench, photos: Sequence[Photo]) -> None:
    """Writes a new passage for each photo that shows something."""
    if bench.story.brief.mode == "fiction" and bench.story.fiction.outline:
        await take_in_photos(bench)
        await write_chapter(bench)
        return
    beats = plan(bench.story, bench.random)
    brief = bench.story.brief
    if brief.words and photos:
        # The user's own sentences count towards the length that they asked for.
        brief = brief.but(words=max(brief.words - words_to_place(bench, photos) // len(photos), FEWEST_WORDS))
    groups = -(-len(photos) // at_once(bench))
    for group in range(groups):
        start, end = len(photos) * group // groups, len(photos) * (group + 1) // groups
        await bench.roles()
        models, pace, began = bench.models_in_use(), bench.meter.pace, bench.meter.usage().seconds
        known = pace.seconds_a_passage(models) if pace else None
        left = len(photos) - start
        bench.emit(Estimate(left, left * (known or _ROUGH_SECONDS), measured=known is not None))
        works = [Work(beats[photo.id], Length.of(brief), bench.story.brief) for photo in photos[start:end]]
        if not group:
            await _begin(bench, works)
        bench.emit(Progress("Looking at the photos", start, len(photos) if groups > 1 else 0))
        await describe(bench, photos[start:end])
        await _tell_group(bench, [work for work in works if _has_notes(bench.story, work.beat.photo)])
        written = sum(bench.story.passage_of(photo.id) is not None for photo in photos[start:end])
        if pace and written and not bench.without:
            pace.note(models, written, max(bench.meter.usage().seconds - began, 0.01))
    await place_happenings(bench, photos)


def _has_notes(story: Story, photo: Photo) -> bool:
    return bool(notes_on(story, photo).strip())


async def _begin(bench: Bench, works: Sequence[Work]) -> None:
    """Where photos are read one after another, the story's first sentence need not wait for them all."""
    writer, first = (await bench.roles()).writer, works[0]
    unread = sum(work.beat.photo.id not in bench.story.captions for work in works)
    if is_primed(writer) and writer.abilities.batching and unread >= _LONG_WAIT and first.length.aim >= _SEVERAL:
        bench.emit(Progress("Looking at the photos"))
        await describe(bench, [first.beat.photo])
        if _has_notes(bench.story, first.beat.photo):
            await begin_passage(bench, first)


async def _tell_group(bench: Bench, works: Sequence[Work]) -> None:
    told: set[str] = set()

    def keep(works: Sequence[Work]) -> None:
        told.update(work.beat.photo.id for work in works)
        bench.change(bench.story.with_passages([work.passage() for work in works]))

    if works:
        await write_passages(bench, works, keep)
        await join(bench, {passage.id for passage in bench.story.passages if told.intersection(passage.photos)})


def _report(old: Story, story: Story) -> str:
    told = [passage for passage in story.passages if passage != old.passage_of(passage.photos[0])]
    remarks = []
    if told:
        seen = sum(check.passed and not check.unanswered for passage in told for check in passage.checks)
        failed = len({check.sentence for passage in told for check in passage.checks if not check.passed})
        mended = f", and mended or dropped {counted(failed, 'sentence')} that did not hold up" if failed else ""
        confirmed = f"I confirmed {counted(seen, 'detail')} in the photos{mended}."
        remarks.append(f"I wrote {counted(len(told), 'passage')}. {confirmed}")
    if doubtful := [story.number(p.photos[0]) for p in told if any(check.unanswered for check in p.checks)]:
        remarks.append(
            f"The vision model gave no clear answer on some things in {passages(doubtful)}: they are unchecked."
        )
    if short := [story.number(p.photos[0]) for p in told if word_count(p.text) < Length.of(story.brief).least]:
        remarks.append(f"Little held up for {passages(short)}, so that is on the short side.")
    if untold := story.untold():
        names = named(untold, 12)
        remarks.append(f"I could write nothing true about {names}. Tell me what it shows, and I will try again.")
    if told and not story.title:
        remarks.append("I found no title: tell me one.")
    if story.companions != old.companions:
        known = {photo.id for photo in old.album()}
        if known and (joined := [one.photo for one in story.companions if one.photo.id not in known]):
            where = passages([story.number(photo.id) for photo in joined])
            remarks.append(f"{named(joined) if len(joined) < 4 else f'{len(joined)} new photos'} joined {where}.")
        remarks.append(tally(story))
        remarks.append('Ask "what did you leave out?" to see which.' if story.left_out() else "")
    return " ".join(filter(None, remarks)) or "Every photo already has its passage."
