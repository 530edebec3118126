"""Making one story of the passages."""

from collections.abc import Collection

from backends.base import Model, Request
from story.story import Passage, Story
from story.text import sentences, word_count
from tools.asking import ask
from tools.bench import Bench
from tools.checking.repair import mended
from tools.checking.review import Draft, review
from tools.checking.wording import echo
from tools.writing.ends import is_ending
from tools.writing.requests import wishes
from tools.writing.work import Length


async def join(bench: Bench, new: Collection[str]) -> None:
    """Fits the new passages to the rest. A small writer's openings were planned, so it only loses its echoes."""
    if (await bench.roles()).writer.abilities.strong:
        await _lead_in(bench, await bench.teller(), new)
    bench.change(_without_echoes(bench.story, new))


def _without_echoes(story: Story, new: Collection[str]) -> Story:
    """Drops closing clauses and sentences that repeat a phrase of a passage shortly before, where length allows."""
    passages = list(story.passages)
    for index, passage in enumerate(passages):
        earlier = " ".join(other.text for other in passages[max(0, index - 10) : index])
        parts = sentences(passage.text) if passage.id in new and not passage.user_spans else []
        for place, sentence in enumerate(parts):
            if is_ending(sentence) or (start := echo(sentence, earlier)) is None:
                continue
            shorter = mended(parts, [start if other == place else None for other in range(len(parts))])
            if shorter[0] and word_count(text := " ".join(filter(None, shorter))) >= Length.of(story.brief).least:
                passages[index] = passage.but(text=text)
                break
    return story.but(passages=tuple(passages))


async def _lead_in(bench: Bench, writer: Model, new: Collection[str]) -> None:
    story = bench.story
    pairs = [
        (a, b) for a, b in zip(story.passages, story.passages[1:], strict=False) if b.id in new and not b.user_spans
    ]
    if not pairs:
        return
    length = Length.of(story.brief)
    how = Request(max_tokens=length.most * 2 + 40)
    replies = await bench.write(
        writer, [ask(writer, "join", how, before=a.text, passage=b.text, **wishes(story)) for a, b in pairs]
    )
    drafts = [
        Draft(story.photo(b.photos[0]), " ".join(r.text.split()), story.brief)
        for (_, b), r in zip(pairs, replies, strict=True)
    ]
    joined: dict[str, Passage] = {}
    for (_, old), draft, reviewed in zip(pairs, drafts, await review(bench, drafts), strict=True):
        sound = reviewed.text == draft.text and any(check.passed for check in reviewed.checks)
        if sound and length.least <= word_count(draft.text) <= length.most:
            failed = tuple(check for check in old.checks if not check.passed)
            joined[old.id] = old.but(text=draft.text, checks=failed + reviewed.checks)
    bench.change(story.but(passages=tuple(joined.get(passage.id, passage) for passage in story.passages)))
