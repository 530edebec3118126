"""Finding a title."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from backends.base import Request
from story.events import Progress
from story.text import capitalised, mentions, sentences, word_count, words
from tools.asking import ask, clipped
from tools.bench import Bench
from tools.borrowing.shelf import copied
from tools.checking.inventions import Given, inventions
from tools.checking.wording import wording
from tools.fiction.titling import suggestions
from tools.language.lexicon import gist, stem
from tools.language.things import heads
from tools.ranking import Measure, rank
from tools.writing.occasion import occasion

_MINOR = frozenset("a an and at by for from in into of on or the through to under with".split())
_ENDED = re.compile(r'\w.*["”\n:*]')


@asynccontextmanager
async def finding_title(bench: Bench) -> AsyncIterator[None]:
    """A story that has passages after the block gets a title, if it lacks one.

    An endpoint is asked as soon as every photo has a checked draft, beside the revisions.
    """
    early: list[asyncio.Task[list[str]]] = []

    def lacks_one() -> bool:
        return bool(bench.story.passages) and not bench.story.title

    def start() -> None:
        if not early and lacks_one() and bench.story.brief.mode == "memoir" and not bench.story.untold():
            early.append(asyncio.create_task(_in_two_tries(bench)))

    bench.after_change = start if bench.at_endpoint("writer") else None
    try:
        yield
        bench.after_change = None
        if lacks_one():
            bench.emit(Progress("Finding a title"))
            found = await (early[0] if early else _in_two_tries(bench))
            # A revision may have dropped the thing that a title names.
            if found and (found := [title for title in found if _fits(bench, title)] or await titles(bench)):
                bench.change(bench.story.but(title=found[0]))
    finally:
        bench.after_change = None
        for task in early:
            task.cancel()
        await asyncio.gather(*early, return_exceptions=True)


async def _in_two_tries(bench: Bench) -> list[str]:
    return await titles(bench) or await titles(bench)


async def titles(bench: Bench) -> list[str]:
    """Titles that claim nothing beyond the story, the best first."""
    if bench.story.brief.mode == "fiction" and bench.story.fiction.outline:
        return [title for title in map(_cleaned, await suggestions(bench)) if _fits(bench, title)]
    writer = (await bench.roles()).writer
    story = bench.story
    sample = story.passages[:: -(-len(story.passages) // 9)]
    places = list(dict.fromkeys(photo.place for photo in story.photos if photo.place))[:3]
    # Shown the passages, a small model names the story after the first.
    subjects = [head for passage in sample for head in heads(" ".join(sentences(passage.text)[:2]))[:2]]
    outline = " ".join(p.text for p in sample) if writer.abilities.strong else ", ".join(dict.fromkeys(subjects))
    about = clipped(story.brief.about, 600) if writer.abilities.strong else occasion(story.brief)
    # Only after a primer does the first quotation mark close the title.
    closed = (lambda reply: '"' in reply) if writer.abilities.priming else None
    requests = [
        ask(
            writer,
            "title",
            Request(max_tokens=20, temperature=0.8, seed=bench.seed(), enough=closed),
            about=about,
            places=places,
            gist=outline,
            brief=story.brief,
        )
        for _ in range(8 if writer.abilities.batching else 2)
    ]
    replies = [one for one in await bench.write(writer, requests) if not one.cut_short or _ENDED.search(one.text)]
    found = {title: reply.likelihood or 0 for reply in replies if _fits(bench, title := _cleaned(reply.text))}
    if 1 < word_count(about) <= 6 and _fits(bench, theirs := _cleaned(about)):
        # It wins only over titles that stray from the story.
        found.setdefault(theirs, min(found.values(), default=0))
    own = gist(" ".join([about, *places]))
    told = own | gist(" ".join(passage.text for passage in sample))
    return rank(
        list(found),
        [
            Measure(lambda title: min(2, len(gist(title) & own))),
            Measure(lambda title: -len(gist(title) - told), 1.6),
            Measure(lambda title: -abs(word_count(title) - 4), 0.5),
            Measure(lambda title: found[title]),
        ],
    )


def _cleaned(reply: str) -> str:
    line = re.sub(r"^\W*title\W*", "", reply.strip(), flags=re.IGNORECASE).lstrip('"“*# ')
    parts = re.split(r'["”\n:*]', line)[0].strip(" .").split()
    return " ".join(w.lower() if index and w.lower() in _MINOR else capitalised(w) for index, w in enumerate(parts))


def _fits(bench: Bench, title: str) -> bool:
    story = bench.story
    if (
        not 1 <= word_count(title) <= 8
        or words(title)[-1].lower() in _MINOR
        or copied(bench, title)
        or any(wording(title, story.brief.avoid, story.brief.about))
    ):
        return False
    if title.endswith(("'s", "’s", ",")):
        return False
    if story.brief.mode == "fiction":
        return True
    # A cat has whiskers, but is not called so.
    if (company := re.search(r" with (\w+)$", title)) and not mentions(story.brief.about, company[1]):
        return False
    told = " ".join([story.brief.about, *(passage.text for passage in story.passages)])
    known = {stem(word) for word in words(told)}
    given = Given.of(story, story.photos[0])
    # Every word of a title has a capital, so each is tried as if it opened a sentence.
    invented = any(any(inventions(word, given)) for word in words(title) if stem(word) not in known)
    return not invented and known.issuperset(heads(title.lower()))
