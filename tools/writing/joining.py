"""Making one story of the passages, with a title."""

import re
from collections.abc import Collection

from backends.base import Request
from story.story import Passage
from story.text import capitalised, word_count, words
from tools.asking import ask, clipped
from tools.bench import Bench
from tools.checking.inventions import Given, inventions
from tools.checking.review import Draft, review
from tools.checking.wording import wording
from tools.language.lexicon import stem
from tools.language.things import heads
from tools.ranking import Measure, rank
from tools.writing.requests import wishes
from tools.writing.work import Length

_MINOR = frozenset("a an and at by for from in into of on or the through to under with".split())


async def join(bench: Bench, new: Collection[str]) -> None:
    """Has a strong writer lead into each new passage from the one before. A small one's openings were planned."""
    writer = (await bench.roles()).writer
    story = bench.story
    pairs = [(a, b) for a, b in zip(story.passages, story.passages[1:], strict=False) if b.id in new]
    if not writer.abilities.strong or not pairs:
        return
    length = Length.of(story.brief)
    how = Request(max_tokens=length.most * 2 + 40)
    replies = await bench.write(
        writer, [ask(writer, "join", how, before=a.text, passage=b.text, **wishes(story)) for a, b in pairs]
    )
    drafts = [
        Draft(story.photo(b.photos[0]), " ".join(r.text.split())) for (_, b), r in zip(pairs, replies, strict=True)
    ]
    joined: dict[str, Passage] = {}
    for (_, old), draft, reviewed in zip(pairs, drafts, await review(bench, drafts), strict=True):
        sound = reviewed.text == draft.text and any(check.passed for check in reviewed.checks)
        if sound and length.least <= word_count(draft.text) <= length.most:
            failed = tuple(check for check in old.checks if not check.passed)
            joined[old.id] = old.but(text=draft.text, checks=failed + reviewed.checks)
    bench.change(story.but(passages=tuple(joined.get(passage.id, passage) for passage in story.passages)))


async def titles(bench: Bench) -> list[str]:
    """Titles that claim nothing beyond the story, the best first."""
    writer = (await bench.roles()).writer
    story = bench.story
    share = (6000 if writer.abilities.strong else 700) // min(len(story.passages), 9)
    sample = story.passages[:: -(-len(story.passages) // 9)]
    gist = " ".join(clipped(passage.text, share).rstrip(".,") + "." for passage in sample)
    requests = [
        ask(
            writer,
            "title",
            Request(max_tokens=20, temperature=0.8, seed=bench.seed(), enough=lambda reply: '"' in reply),
            about=clipped(story.brief.about, 600),
            story=gist,
        )
        for _ in range(6 if writer.abilities.batching else 2)
    ]
    replies = await bench.write(writer, requests)
    found = {title: reply.likelihood or 0 for reply in replies if _fits(bench, title := _cleaned(reply.text))}
    told = {stem(word) for word in words(f"{story.brief.about} {gist}")}
    return rank(
        list(found),
        [
            Measure(lambda title: sum(stem(word) in told for word in words(title)) / word_count(title)),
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
        or any(wording(title, [], story.brief.avoid))
    ):
        return False
    if story.brief.mode == "fiction":
        return True
    told = " ".join([story.brief.about, *(passage.text for passage in story.passages)])
    known = {stem(word) for word in words(told)}
    given = Given.of(story, story.photos[0])
    # Every word of a title has a capital, so each is tried as if it opened a sentence.
    invented = any(any(inventions(word, given)) for word in words(title) if stem(word) not in known)
    return not invented and known.issuperset(heads(title.lower()))
