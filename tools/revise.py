"""Changing passages, the title or the standing wishes."""

from collections.abc import Sequence
from itertools import groupby

from langchain_core.tools import tool

from story.errors import RequestError
from story.limits import PHOTOS_TOLD_SINGLY
from story.photo import Photo
from story.story import Passage
from story.text import counted, sentences
from story.turn import Choice, ToolCall
from tools.bench import Bench, OnBench, Outcome
from tools.choose_photos import resize
from tools.draft import write_fiction
from tools.fiction.leaving import as_memoir
from tools.fiction.sizing import suits_length
from tools.moments.budget import for_words, suits
from tools.picking import picked, picked_one
from tools.revising import words
from tools.revising.length import MOST_WORDS
from tools.revising.linking import relink
from tools.revising.manner import alternatives
from tools.revising.request import Revision
from tools.revising.revision import Job, Scope, by_rule, revised
from tools.revising.style import restyle
from tools.tell_album import tell_memoir


class _Arguments(Revision, arbitrary_types_allowed=True):
    bench: OnBench


@tool(args_schema=_Arguments)
async def revise(bench: Bench, **arguments: object) -> Outcome:
    """Change passages or the whole story: length, tone, audience, person, tense, names, details or title."""
    asked = Revision.model_validate(arguments)
    if asked.alternatives:
        return await _offer(bench, picked_one(bench, asked.photos))
    named = picked(bench, asked.photos) if asked.photos else None
    if not named and (outcome := await _as_another_story(bench, asked)):
        return outcome
    remarks = [] if named or asked.each or not asked.words else await _make_room(bench, asked.words)
    if asked.text is not None:
        remarks.append(await words.edit_in_place(bench, picked_one(bench, asked.photos), asked.text))
    if asked.choose is not None:
        remarks.append(await _choose(bench, named, asked.choose))
    remarks += await _by_sentence(bench, asked, named)
    remarks += await _particulars(bench, asked, named)
    if asked.title or asked.new_title:
        remarks.append(await words.retitle(bench, asked.title))
    nothing = "Tell me what to change, and where." if bench.story.passages else "Noted, for when there is a story."
    return Outcome(" ".join(dict.fromkeys(filter(None, remarks))) or nothing)


async def _as_another_story(bench: Bench, asked: Revision) -> Outcome | None:
    """Another mode, or a length that a fiction's scenes cannot reach, is no change to passages."""
    story = bench.story
    wished = story.but(brief=asked.wished(story.brief).but(mode=story.brief.mode))
    if asked.mode == "memoir" and story.brief.mode == "fiction" and story.fiction.begun:
        bench.change(as_memoir(wished))
        bench.leave(ToolCall(name="tell_album"))
        return await tell_memoir(bench)
    planned = story.brief.mode == "fiction" and story.fiction.parts() and not story.fiction.notes
    total = asked.words if planned and not asked.each else None
    if total and not suits_length(story.but(fiction=story.fiction.but(words=total)), await bench.writer_is_strong()):
        bench.change(wished)
        return await write_fiction(bench, f"{total} words")
    if asked.mode == "fiction" and story.brief.mode == "memoir" and story.passages:
        words = asked.words and asked.words * (len(story.passages) if asked.each else 1)
        brief = wished.brief.but(words=asked.words) if asked.each else wished.brief
        bench.change(wished.but(brief=brief, fiction=story.fiction.but(words=words or story.fiction.words)))
        bench.leave(ToolCall(name="draft"))
        return await write_fiction(bench)
    return None


async def _make_room(bench: Bench, words: int) -> list[str]:
    """A large album reaches a very different length with another number of passages."""
    story, count = bench.story, len(bench.story.album())
    if count <= PHOTOS_TOLD_SINGLY or not story.passages or suits(words, len(story.passages)):
        return []
    passages = for_words(words, count)
    bench.change(story.but(brief=story.brief.but(words=min(round(words / passages), MOST_WORDS))))
    return [await resize(bench, passages)]


async def _particulars(bench: Bench, asked: Revision, named: Sequence[Photo] | None) -> list[str]:
    remarks = []
    if asked.old or asked.new:
        remarks.append(await words.rename(bench, named, asked.old, asked.new))
    if asked.remove.strip():
        remarks.append(await words.remove(bench, named, asked.remove))
    if asked.add.strip():
        remarks.append(await words.add(bench, named, asked.add))
    if asked.openings:
        report = await relink(bench, picked(bench, asked.photos))
        remarks.append(report.told("I fitted the opening of {} to the order.", "The openings fit already."))
    return remarks


async def _by_sentence(bench: Bench, asked: Revision, named: Sequence[Photo] | None) -> list[str]:
    """The changes of style, on whole passages or on the sentences that were named."""
    if not (asked.sentences or asked.keep or asked.drop):
        return await restyle(bench, Scope(named or bench.story.photos, named is not None), asked)
    if not (asked.drop or asked.length or asked.words or asked.tone or asked.person or asked.tense):
        asked = asked.model_copy(update={"rewrite": True})
    remarks = []
    for photo in picked(bench, asked.photos):
        count = len(sentences(_passage(bench, photo).text))
        chosen = (
            set(range(count)) - _places(asked.keep, count)
            if asked.keep
            else _places(asked.drop or asked.sentences, count)
        )
        if not chosen:
            raise RequestError("That leaves no sentence to rewrite.")
        # From the end, so that the earlier sentences keep their places.
        for _, run in groupby(enumerate(sorted(chosen, reverse=True)), lambda pair: sum(pair)):
            places = [place for _, place in run]
            scope = Scope([photo], part=(places[-1], places[0] + 1))
            if asked.drop:
                remarks.append(
                    (await words.cut_or_typed(bench, scope, by_rule(lambda _: ""))).told("I took that out of {}.")
                )
            else:
                remarks += await restyle(bench, scope, asked)
    return remarks


def _places(numbers: Sequence[int] | None, count: int) -> set[int]:
    if any(not 1 <= abs(number) <= count for number in numbers or ()):
        raise RequestError(f"That passage has {counted(count, 'sentence')}.")
    return {number - 1 if number > 0 else count + number for number in numbers or ()}


def _passage(bench: Bench, photo: Photo) -> Passage:
    if passage := bench.story.passage_of(photo.id):
        return passage
    raise RequestError(f'Photo {bench.story.number(photo.id)} has no passage yet. Say "tell the story" for one.')


async def _offer(bench: Bench, photo: Photo) -> Outcome:
    passage, number = _passage(bench, photo), bench.story.number(photo.id)
    texts: list[str] = []

    async def write(bench: Bench, jobs: Sequence[Job]) -> None:
        texts.extend(await alternatives(bench, jobs[0]))

    report = await revised(bench, Scope([photo]), write)
    if not texts:
        return Outcome(report.told("", "No other version that I wrote passed the check."))
    bench.change(bench.story.with_passages([passage.but(alternatives=tuple(texts))]))
    choices = tuple(
        Choice(
            label=f"Use version {place}", calls=(ToolCall(name="revise", args={"photos": [number], "choose": place}),)
        )
        for place in range(1, len(texts) + 1)
    )
    listing = [f"Version {place}: {text}" for place, text in enumerate(texts, 1)]
    return Outcome("\n".join([f"Passage {number} could also read:", *listing]), choices=choices)


async def _choose(bench: Bench, named: Sequence[Photo] | None, place: int) -> str:
    offers = [(photo, found) for photo in named or bench.story.photos if (found := bench.story.passage_of(photo.id))]
    offers = [(photo, passage) for photo, passage in offers if 1 <= place <= len(passage.alternatives)]
    if len(offers) != 1:
        raise RequestError("Say which passage you mean." if offers else f"There is no version {place} on offer.")
    photo, passage = offers[0]
    report = await revised(bench, Scope([photo]), by_rule(lambda _: passage.alternatives[place - 1]))
    return report.told(f"I put version {place} in {{}}.")
