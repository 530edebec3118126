"""Past and present, by rule: a small model cannot change tense on request."""

import re
from typing import Literal

from tools.language.forms import MODALS, Tense, conjugated, written_like
from tools.language.narration import Edit, edited, narration
from tools.language.verbs import Verb, finite_verbs

_RECALLING = frozenset("remember recall admit confess".split())
_MUSING = frozenset("wonder think suppose guess believe hope know swear forget say tell sure".split())
_LONG_AGO = re.compile(r"ago|yesterday|centur(y|ies)|1\d{3}s?|20\d\d")


def tense_of(text: str) -> Literal["past", "present", "mixed"] | None:
    """Of the narration, without speech and asides such as "I remember". None where no verb tells."""
    verbs = _story_verbs(text)
    tenses = {verb.tense for verb in verbs if verb.tense and not _is_timeless(verb)}
    return "mixed" if len(tenses) > 1 else next(iter(tenses), None)


def in_tense(text: str, tense: Tense) -> str:
    verbs = [verb for verb in _story_verbs(text) if verb.tense not in {tense, None}]
    if tense == "present" and all(_is_timeless(verb) for verb in verbs):
        return text
    return edited(text, (_edit(verb, tense) for verb in verbs if tense == "past" or not _stays_past(verb)))


def _edit(verb: Verb, tense: Tense) -> Edit:
    agreement = verb.subject.agreement
    if verb.lemma == "be" and verb.word.lower not in {"am", "'m"} and agreement != "I":
        # The verb itself tells the number better than any search for its subject.
        agreement = "one" if verb.word.lower.removesuffix("n't") in {"is", "was", "'s"} else "many"
    form = conjugated(verb.lemma, tense, "I" if verb.word.lower in {"am", "'m"} else agreement)
    return verb.word.start, verb.word.end, written_like(verb.word.text, form)


def _story_verbs(text: str) -> list[Verb]:
    by_sentence = [[verb for verb in finite_verbs(words) if verb.lemma != "must"] for words in narration(text)]
    looks_back = any(verb.tense == "past" and not _is_timeless(verb) for verbs in by_sentence for verb in verbs)
    told = [verb for verbs in by_sentence for verb in verbs if not _is_aside(verb, verbs, looks_back)]
    if looks_back and all(_may_be_noun(verb) for verb in told if verb.tense == "present"):
        return [verb for verb in told if verb.tense != "present"]
    return told


def _may_be_noun(verb: Verb) -> bool:
    """As in "stone steps" and "the tree leaves". That alone is no proof that a past story has slipped."""
    has_object = bool(verb.clause) and verb.clause[0].opens_noun_phrase
    goes_on = verb.word.tag == "VBZ" and len(verb.clause) > 1 and verb.word.lower != "leaves"
    return verb.word.can_be_noun and verb.subject.head.tag not in {"PRP", "NNP"} and not (has_object or goes_on)


def _is_aside(verb: Verb, sentence: list[Verb], looks_back: bool) -> bool:
    """Whether the narrator says it now, about the story: "I remember", "I'm sure he was"."""
    if verb.tense != "present":
        return False
    said = {verb.lemma}
    if verb.lemma in MODALS | {"be", "do", "have"}:
        said = {word.lower for word in verb.clause[:3]}
    narrator = verb.subject.head.lower in {"i", "we", "you"}
    if said & _RECALLING or (verb.lemma == "will" and "forget" in said):
        return narrator or looks_back
    about_the_past = any(other.tense == "past" and not _is_timeless(other) for other in sentence)
    return bool(said & _MUSING) and about_the_past


def _is_timeless(verb: Verb) -> bool:
    """Whether a story in the present could have this past form too."""
    return verb.tense == "past" and (verb.lemma in MODALS or _stays_past(verb))


def _stays_past(verb: Verb) -> bool:
    following = [word.lower for word in verb.clause]
    if verb.lemma in MODALS:
        return verb.lemma == "may" or bool({"have", "rather"} & set(following[:2]))
    if verb.word.lower == "were" and verb.subject.head.lower in {"i", "it", "he", "she"}:
        return not verb.subject.joined
    if verb.word.lower == "used" and following[:1] == ["to"]:
        return True
    is_history = verb.subject.head.tag not in {"PRP", "NNP"} or "ago" in following
    return is_history and any(_LONG_AGO.fullmatch(word) for word in following)
