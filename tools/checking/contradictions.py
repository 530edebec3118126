"""Words that cannot stand beside what the user said of the weather, the hour or a colour."""

import re
from collections.abc import Iterator

from story.photo import Photo
from story.story import Check, Story
from story.text import mentions, words
from tools.checking.inventions import Fault
from tools.language.things import COLOURS, things

_SUN = "sunny sun sunlight sunshine sunlit cloudless"
_RULES_OUT = {
    "rain rained raining rainy pouring drizzle cloudy overcast foggy snowing stormy": _SUN,
    "sunny cloudless": "rain rainy raining drizzle overcast cloudy",
    "cold freezing chilly icy": "hot heat warm warmth balmy",
    "hot boiling sweltering": "cold chill chilly cool crisp",
    "noisy loud busy crowded packed": "quiet silence silent stillness deserted empty solitude",
    "deserted empty": "crowded crowd crowds bustling busy",
    "noon midday": "morning afternoon evening night dusk dawn sunset",
    "morning": "afternoon evening night dusk sunset",
    "afternoon": "morning evening night dawn",
    "evening": "morning afternoon dawn noon",
    "night midnight": f"morning afternoon noon {_SUN}",
    "winter": "summer autumn",
    "summer": "winter autumn",
    "autumn": "summer winter",
}
_DENIED = re.compile(r"(?:\bnot|n't|\bnever|\bno)\b(?: (?:an?|the|very|that|at all|in the))* (\w+)", re.IGNORECASE)


def facts_on(story: Story, photo: Photo) -> str:
    return " ".join(fact.text for fact in story.facts if not fact.photos or photo.id in fact.photos)


def agreeing(link: str, facts: str) -> str:
    """An opening such as "That morning," with "day" for a part of the day that the user has ruled out."""
    wrong = {fault.check.claim for fault in contradictions(link, facts)}
    return re.sub(r"\b(?:morning|afternoon|evening|night)\b", lambda part: "day" if part[0] in wrong else part[0], link)


def contradictions(sentence: str, facts: str) -> Iterator[Fault]:
    denied = {word.lower() for word in _DENIED.findall(facts)}
    said = set(words(facts.lower())) - denied
    wrong = {word for keys, others in _RULES_OUT.items() if said & set(keys.split()) for word in others.split()}
    wrong |= {word for keys in (*_RULES_OUT, _SUN) if denied & set(keys.split()) for word in denied}
    for found in re.finditer(r"\w+", sentence):
        if found[0].lower() in wrong - said:
            yield Fault(found.start(), Check(claim=found[0], kind="event", passed=False))
    for thing in things(sentence) if said & COLOURS else ():
        colour = thing.phrase.split()[0]
        if colour in COLOURS - said and mentions(facts, thing.head):
            yield Fault(thing.start, Check(claim=thing.phrase, kind="event", passed=False))
