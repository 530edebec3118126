"""The subject among the words before a verb."""

from dataclasses import dataclass

from tools.language.forms import Agreement
from tools.language.lexicon import lemmas
from tools.language.narration import Word, at

NOMINATIVES = frozenset({"i", "we", "he", "she", "they"})
_PLURALS = frozenset("we they you us them people children men women these those both few many several others".split())
_STANDS_ALONE = frozenset("this that these those one some all both each few many several none what who".split())
_AMOUNTS = frozenset("lot lots couple number dozen handful plenty some all most none half rest".split())
_PREPOSITIONS = frozenset("past down up inside outside along around near beside amidst amid atop opposite".split())


@dataclass(frozen=True)
class Subject:
    head: Word
    agreement: Agreement
    joined: bool = False
    """It has several parts, as in "Ana and I", and the head is the last."""


def is_preposition(word: Word) -> bool:
    return (word.tag in {"IN", "TO"} and word.lower != "that") or word.lower in _PREPOSITIONS


def alone(word: Word) -> Subject:
    if word.lower == "i":
        return Subject(word, "I")
    as_noun = lemmas(word.lower).get("NOUN", ())
    plural = word.tag in {"NNS", "NNPS"} or (word.tag == "VBZ" and bool(as_noun))
    counted = word.tag == "CD" and word.lower not in {"one", "1"}
    return Subject(word, "many" if plural or counted or word.lower in _PLURALS else "one")


def subject_in(words: list[Word]) -> Subject | None:
    """The last noun phrase that no preposition or participle governs."""
    subject: Subject | None = None
    governed = joined = False
    index = 0
    while index < len(words):
        word = words[index]
        end = _phrase_end(words, index)
        if end > index:
            found = alone(words[end - 1])
            if not governed or found.head.lower in NOMINATIVES:
                subject = Subject(found.head, "many", joined=True) if joined and subject else found
            amount = found.head.lower in _AMOUNTS and at(words, end).lower == "of" and not governed
            governed = governed and at(words, end).lower in {"and", "or"} and at(words, end + 1).tag != "DT"
            joined = at(words, end).lower == "and"
            index = end + amount
            continue
        if is_preposition(word) or word.tag in {"VBG", "VBN", "VBD", "VB"}:
            governed, joined = True, False
        index += 1
    if subject is None and words and words[0].tag == "VBG":
        return Subject(words[0], "one")
    return subject


def subject_after(words: list[Word]) -> Subject | None:
    """As in "there stood two towers"."""
    start = next((index for index, word in enumerate(words) if not word.is_adverb), 0)
    end = _phrase_end(words, start)
    return alone(words[end - 1]) if end > start else None


def _phrase_end(words: list[Word], start: int) -> int:
    """Where the noun phrase that begins here ends; the start, if none does."""
    first = at(words, start)
    if first.tag == "PRP":
        return start if first.lower.endswith(("self", "selves")) else start + 1
    end = start + (first.lower in _STANDS_ALONE or first.tag == "CD")
    for index in range(start, len(words)):
        word, before = words[index], at(words, index - 1)
        has_head = end == index > start and before.tag not in {"DT", "CD", "JJ"}
        if word.tag in {"DT", "PRP$"} or word.lower == "that":
            if index > start and before.lower not in {"all", "both"}:
                break
        elif _is_head(word, before if index > start else None, has_head):
            end = index + 1
        elif not _modifies(word, before, has_head, opens=index == start):
            break
    return end


def _is_head(word: Word, before: Word | None, has_head: bool) -> bool:
    if is_preposition(word):
        return False
    if word.tag.startswith("NN") or word.tag == "CD" or (word.lower in _STANDS_ALONE and not has_head):
        return True
    if word.tag in {"VBG", "VBD", "VBN", "JJ"}:
        return word.can_be_noun and before is not None and not has_head
    return word.can_be_noun


def _modifies(word: Word, before: Word, has_head: bool, opens: bool) -> bool:
    if word.lower in {",", "and"}:
        return not opens and before.tag in {"JJ", "VBN", "VBD"}
    if word.tag in {"VBG", "VBN", "VBD", "RB", "RBS"}:
        return not has_head and not opens
    return word.tag == "POS" or word.text in "'’" or (word.tag.startswith("JJ") and not is_preposition(word))
