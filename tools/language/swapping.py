"""Putting one word or phrase in the place of another."""

import re
from collections.abc import Callable

from story.text import capitalised
from tools.language.lexicon import plural, singular

_SAID_WITH_VOWEL = re.compile(r"(?!uni|us[eu]|eu|one\b)[aeiou]|hour|honest|heir", re.IGNORECASE)


def bare(phrase: str) -> str:
    """Without a leading article, quotation marks or closing punctuation."""
    trimmed = " ".join(phrase.split()).strip("\"“”'‘’.,!? ")
    return re.sub(r"^(?:an?|the|some|any|that|those) ", "", trimmed, flags=re.IGNORECASE)


def with_article(phrase: str) -> str:
    return f"{'an' if _SAID_WITH_VOWEL.match(phrase) else 'a'} {phrase}"


def swapped(text: str, old: str, new: str) -> str:
    """Whole words only. It follows plurals, capitals and "a" or "an", and leaves alone what already reads `new`."""
    if not old:
        return text
    forms = {old.lower(): new}
    if old.islower() and new and new[-1].isalpha():
        one, new_one = _last_word(old, singular), _last_word(new, singular)
        forms = {one: new_one, _last_word(one, plural): _last_word(new_one, plural)} | forms
    # "Church" to "old church" must not make "old old church".
    done = [form.lower() for form in forms.values() if form.lower() not in forms and old.lower() in form.lower()]
    either = "|".join(map(re.escape, sorted([*forms, *done], key=len, reverse=True)))

    def replace(found: re.Match[str]) -> str:
        article, word = found[1] or "", found[2]
        if word.lower() not in forms or (not old.islower() and word.islower()):
            return found[0]
        fresh = capitalised(forms[word.lower()]) if word[0].isupper() else forms[word.lower()]
        if not article:
            return fresh
        return capitalised(with_article(fresh)) if article[0].isupper() else with_article(fresh)

    return re.sub(rf"(?<!\w)(an? )?({either})(?!\w)", replace, text, flags=re.IGNORECASE)


def _last_word(phrase: str, change: Callable[[str], str]) -> str:
    start, _, last = phrase.rpartition(" ")
    return f"{start} {change(last) if last.islower() else last}".lstrip()
