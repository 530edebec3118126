"""Finding a title."""

import re

from backends.base import Request
from story.text import capitalised, sentences, word_count, words
from tools.asking import ask, clipped
from tools.bench import Bench
from tools.checking.inventions import Given, inventions
from tools.checking.wording import wording
from tools.language.lexicon import stem
from tools.language.things import heads
from tools.ranking import Measure, rank

_MINOR = frozenset("a an and at by for from in into of on or the through to under with".split())


async def titles(bench: Bench) -> list[str]:
    """Titles that claim nothing beyond the story, the best first."""
    writer = (await bench.roles()).writer
    story = bench.story
    sample = story.passages[:: -(-len(story.passages) // 9)]
    places = list(dict.fromkeys(photo.place for photo in story.photos if photo.place))[:3]
    # Shown the passages, a small model names the story after the first.
    subjects = [head for passage in sample for head in heads(" ".join(sentences(passage.text)[:2]))[:2]]
    gist = " ".join(p.text for p in sample) if writer.abilities.strong else ", ".join(dict.fromkeys(subjects))
    about = clipped(story.brief.about, 600)
    requests = [
        ask(
            writer,
            "title",
            Request(max_tokens=20, temperature=0.9, seed=bench.seed(), enough=lambda reply: '"' in reply),
            about=about,
            places=places,
            gist=gist,
            brief=story.brief,
        )
        for _ in range(8 if writer.abilities.batching else 2)
    ]
    replies = await bench.write(writer, requests)
    found = {title: reply.likelihood or 0 for reply in replies if _fits(bench, title := _cleaned(reply.text))}
    own = {stem(word) for word in words(" ".join([about, *places])) if word.lower() not in _MINOR}
    return rank(
        list(found),
        [
            Measure(lambda title: min(2, sum(stem(word) in own for word in words(title)))),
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
    if title.endswith(("'s", "’s", ",")):
        return False
    if story.brief.mode == "fiction":
        return True
    told = " ".join([story.brief.about, *(passage.text for passage in story.passages)])
    known = {stem(word) for word in words(told)}
    given = Given.of(story, story.photos[0])
    # Every word of a title has a capital, so each is tried as if it opened a sentence.
    invented = any(any(inventions(word, given)) for word in words(title) if stem(word) not in known)
    return not invented and known.issuperset(heads(title.lower()))
