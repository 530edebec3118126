"""Writing one scene, or more of one, with bounded context."""

import re
from collections.abc import Sequence

from backends.base import Model
from story.declining import declines
from story.events import Drafting
from story.photo import Photo
from story.story import Brief, Story
from story.text import in_quotation, sentence_spans, sentences, word_count
from tools.bench import Bench
from tools.borrowing.shelf import examples
from tools.checking.copying import uncopied
from tools.checking.repair import mended
from tools.checking.wording import overlap
from tools.fiction import looks
from tools.fiction.forms import rivals
from tools.fiction.likeness import nearness
from tools.fiction.prompting import request_for
from tools.fiction.replies import declined, plain
from tools.fiction.rules import CLOSING, SceneRules
from tools.fiction.work import SceneWork, ends_story, in_voice, scenes_of, tail
from tools.language.lexicon import gist
from tools.language.tense import tense_of
from tools.ranking import Measure, rank
from tools.suitability.judged import suitable
from tools.writing.ends import TALE_ENDINGS
from tools.writing.judging import fit
from tools.writing.requests import is_primed
from tools.writing.voice import corrected
from tools.writing.work import Length

_ROUNDS = 3
_RIVALS = 3
_CLOSING_WORDS = 20
_FULL_SENTENCE = 11
"""Words. Likelihood alone favours the shortest sentences."""


async def write_scenes(bench: Bench, works: Sequence[SceneWork]) -> None:
    """Brings each work to its length in sentences that pass, as far as the round limit allows."""
    writer = await bench.teller()
    for work in works:
        work.samples = " ".join(await examples(bench, work.photo, work.brief))
    # A small model does not end a story unless it is started on the last sentence.
    last = [w for w in works if w.closes and ends_story(bench.story, w.photo.id) and is_primed(writer)]
    for work in last:
        work.length = work.length.after(-min(_CLOSING_WORDS, (work.length.least - word_count(work.given)) // 2))
    await _rounds(bench, writer, works)
    last = [work for work in last if work.text and not CLOSING.search(tail(work.text, 25))]
    endings = [
        SceneWork(
            w.photo, w.brief, Length(8, 14, 45).after(word_count(w.so_far)), w.so_far, bench.random.choice(TALE_ENDINGS)
        )
        for w in last
    ]
    await _rounds(bench, writer, endings)
    for work, ending in zip(last, endings, strict=True):
        work.text += ending.text
    for work in works:
        work.text = in_voice(writer, work.text, work.brief)


async def _rounds(bench: Bench, writer: Model, works: Sequence[SceneWork]) -> None:
    waiting = list(works)
    for _ in range(_ROUNDS if works else 0):
        each = 1 if "ranking" in bench.without else max(1, await rivals(bench, _RIVALS + 1 - len(waiting)))
        found = await _candidates(bench, writer, [work for work in waiting for _ in range(each)], each)
        texts = [await _best(bench, work, found[i * each : (i + 1) * each]) for i, work in enumerate(waiting)]
        fitting = iter(await suitable(bench, [text.strip() for text in texts if text]))
        for work, text in zip(waiting, texts, strict=True):
            work.text += text if text and next(fitting) else ""
            bench.emit(Drafting(work.photo.id, work.so_far.strip()))
        if not (waiting := [w for w in waiting if not w.text or word_count(w.so_far) < w.length.least]):
            break


async def _candidates(bench: Bench, writer: Model, works: Sequence[SceneWork], each: int) -> list[tuple[str, float]]:
    """Each is what goes on from its work's text, with its likelihood."""
    story = bench.story
    asked = [request_for(bench, writer, work, led=index % each != 1) for index, work in enumerate(works)]

    def new(index: int, reply: str) -> str:
        text = asked[index].lead + (reply if asked[index].request.primer else plain(reply))
        return re.sub(r"\s*\n\s*", "\n\n", text if text[:1].isspace() else f" {text}").rstrip()

    def show(index: int, reply: str) -> None:
        bench.meter.words_appeared()
        if index % each == 0:
            bench.emit(Drafting(works[index].photo.id, (works[index].so_far + new(index, reply)).strip()))

    replies = await bench.write(writer, [one.request for one in asked], show)
    if all(declines(reply.text) for reply in replies) and not is_primed(writer):
        raise declined(writer)
    return [
        (
            uncopied(
                bench, work.so_far, _to_length(story, work, passed(story, work, one.rules, new(index, reply.text)))
            ),
            reply.likelihood or 0,
        )
        for index, (work, one, reply) in enumerate(zip(works, asked, replies, strict=True))
    ]


def passed(story: Story, work: SceneWork, rules: SceneRules, text: str) -> str:
    """What can stay of the text, with the spaces before each sentence."""
    cast = story.fiction.cast
    narrator = cast[0] if cast and rules.brief.person != "third" else None
    text = corrected(story, work.photo.id, text)
    spans = sentence_spans(text)
    parts = [looks.mended(text[start:end], cast, narrator) for start, end in spans]
    earlier = sentences(work.so_far)
    faults = [
        0
        if in_quotation(part) or declines(part)
        else min((f.start for f in rules.faults(part, earlier + parts[:i])), default=None)
        for i, part in enumerate(parts)
    ]
    gaps = [text[end:start] for (_, end), (start, _) in zip([(0, 0), *spans], spans, strict=False)]
    return "".join((gap or " ") + kept for gap, kept in zip(gaps, mended(parts, faults), strict=True) if kept)


async def passed_whole(bench: Bench, scenes: Sequence[tuple[Photo, Brief, str]]) -> list[str]:
    """What can stay of each text that a strong writer has revised."""
    story = bench.story
    texts = [
        passed(
            story,
            SceneWork(photo, brief, Length(0, 0, 0)),
            SceneRules(story, photo, brief, None, False),
            "" if declines(text) else plain(text),
        ).strip()
        for photo, brief, text in scenes
    ]
    texts = [uncopied(bench, "", text) for text in texts]
    return [text if fits else "" for text, fits in zip(texts, await suitable(bench, texts), strict=True)]


def _to_length(story: Story, work: SceneWork, text: str) -> str:
    """The story's last sentences stay."""
    stay = 2 if ends_story(story, work.photo.id) else 0
    while word_count(work.so_far + text) > work.length.most and len(spans := sentence_spans(text)) > stay + 1:
        text = text[: spans[-stay - 2][1]] + text[spans[-stay - 1][1] :]
    return text


async def _best(bench: Bench, work: SceneWork, candidates: Sequence[tuple[str, float]]) -> str:
    likelihoods = {text: likelihood for text, likelihood in candidates if text}
    if len(texts := list(likelihoods)) < 2:
        return "".join(texts)
    story = bench.story
    scenes = scenes_of(story)
    place = [scene.id for scene in scenes].index(work.photo.id)
    aim = scenes[place].text
    later = gist(" ".join(one.text for one in scenes[place + 1 : place + 3])) - gist(
        " ".join(one.text for one in scenes[: place + 1])
    )
    near = await nearness(bench, texts, aim)
    manner = dict(zip(texts, await fit(bench, work.manner, texts), strict=True))
    others = " ".join([work.taken, *(passage.text for passage in story.passages[-8:])])
    measures: list[Measure[str]] = [
        Measure(lambda text: word_count(work.so_far + text) >= work.length.least, 3),
        Measure(lambda text: len(gist(aim) & gist(text)), 2),
        Measure(near.__getitem__),
        Measure(lambda text: -len(later & gist(text))),
        Measure(lambda text: tense_of(text) == "past" or work.brief.tense != "past"),
        Measure(lambda text: -overlap(text, others, run=3)),
        Measure(lambda text: min(word_count(text) / len(sentences(text)), _FULL_SENTENCE), 1.5),
        Measure(likelihoods.__getitem__, 1.5),
        Measure(manner.__getitem__, 6),
    ]
    return rank(texts, measures)[0]
