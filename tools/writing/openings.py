"""Recognising, in a written passage, the opening that the plan gave it."""

import re

from story.story import Brief, Story
from story.text import capitalised
from tools.writing.beats import LINKS, subject

_PART = r"(?:morning|afternoon|evening|night|day)"
_LINK = re.compile(
    "(?:{}|{})".format(
        "|".join(re.escape(link.rstrip(",")) for link in sorted(LINKS, key=len, reverse=True)),
        rf"(?:Later that|That|The next|The following) {_PART}|(?:One {_PART} in|In|Around) (?:the )?(?:\w+ )?\d{{4}}s?",
    )
    + r"(?: (?:in|near) [^,.]{1,40}(?=,))?,? |(?:In|Near) [A-Z][^,.]{0,40}, "
)
_NAMES_OPEN = ("We ", "My ", "You ", "They ", "The ", "Our ", "A ", "An ", "There ", "It ")


def link_of(text: str) -> str:
    """With the space after it; empty if the passage opens some other way."""
    found = _LINK.match(text)
    return found[0] if found else ""


def opening_of(text: str, brief: Brief) -> str:
    """The link and its subject, so that a rewrite joins on as the old text did."""
    link = link_of(text)
    subjects = (subject(brief, True, introduced=False), subject(brief, by_name=True), subject(brief, by_name=False))
    return next((link + one for one in subjects if link and text.startswith(f"{link}{one} ")), link.strip())


def relinked(text: str, link: str) -> str:
    rest = text[len(link_of(text)) :]
    if link and rest.startswith(_NAMES_OPEN):
        rest = rest[0].lower() + rest[1:]
    elif link and rest == text and not re.match(r"I |\w+ and I ", rest):
        return text
    return capitalised(f"{link} {rest}".lstrip())


def misplaced(old: Story, new: Story) -> list[str]:
    """The photos whose passages open with a link that was written for another place in the order."""

    def places(story: Story) -> dict[str, tuple[str | None, bool]]:
        ids = [photo.id for photo in story.photos]
        return {id_: (ids[index - 1] if index else None, index == len(ids) - 1) for index, id_ in enumerate(ids)}

    before, after = places(old), places(new)
    moved = [id_ for id_ in after if id_ in before and before[id_] != after[id_]]
    return [id_ for id_ in moved if (passage := new.passage_of(id_)) and link_of(passage.text) and not passage.locked]
