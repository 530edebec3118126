"""A sentence cut wherever a clause may begin."""

from dataclasses import dataclass
from typing import Literal

from tools.language.narration import Word, at
from tools.language.subjects import NOMINATIVES, is_preposition

Opening = Literal["main", "comma", "and", "but", "subordinate", "relative", "preposition"]
"""What a piece follows. "But" stands for all that promises a new main clause; a "preposition" may open a clause."""

_OPENINGS: dict[str, Opening] = {
    **dict.fromkeys('; : " . ! ? …'.split(), "main"),
    **dict.fromkeys(", — – - ( )".split(), "comma"),
    **dict.fromkeys("and or nor".split(), "and"),
    **dict.fromkeys("but yet".split(), "but"),
    **dict.fromkeys("which who that what".split(), "relative"),
    **dict.fromkeys("before after until till since than like".split(), "preposition"),
    **dict.fromkeys(
        "as when whenever while whilst where wherever because if unless though although how why whether whose whom"
        " whereas".split(),
        "subordinate",
    ),
}
_REPORTING = frozenset(
    "think thinks thought know knows knew realize realizes realized realise realises realised say says said hope hopes"
    " hoped wish wishes wished believe believes believed guess suppose admit swear swore sure glad".split()
)
_MODIFIERS = frozenset({"JJ", "JJR", "VBN", "VBG"})


@dataclass
class Piece:
    opening: Opening
    opener: int
    """Where the words that open it begin, as an index into the sentence."""
    start: int
    end: int


def pieces(words: list[Word]) -> list[Piece]:
    found = [Piece("main", 0, 0, len(words))]
    for index in range(len(words)):
        last = found[-1]
        if opening := _opening(words, index):
            if last.start == index:
                last.opening, last.start = _together(last.opening, opening), index + 1
            else:
                last.end = index
                found.append(Piece(opening, index, index + 1, len(words)))
        elif last.start < index and _opens_bare_clause(words, index):
            last.end = index
            found.append(Piece("subordinate", index, index, len(words)))
    return found


def _together(first: Opening, second: Opening) -> Opening:
    if second == "and":
        return "but" if first == "comma" else first
    if second == "but" and first == "main":
        return first
    return first if second == "comma" and first != "preposition" else second


def _opening(words: list[Word], index: int) -> Opening | None:
    word, before, after = words[index], at(words, index - 1), at(words, index + 1)
    if word.lower in {",", "and", "but", "yet", "or"} and _between_adjectives(words, index):
        return None
    if word.lower == "that" and not before.can_be_noun and before.tag not in {"CD", "PRP"}:
        is_determiner = after.tag in {"NN", "JJ"} or (after.tag[0] == "V" and at(words, index + 2).tag == "NN")
        if is_determiner or is_preposition(before):
            return None
    if (word.lower == "like" and before.lower in NOMINATIVES | {"you"}) or (before.lower, word.lower) == ("a", "while"):
        return None
    if word.lower == "as" and (after.lower in {"a", "an"} or at(words, index - 2).lower == "as"):
        return "preposition"
    if word.lower in {"so", "once"} and (after.opens_noun_phrase or after.tag == "NNP"):
        return "subordinate"
    return _OPENINGS.get(word.lower)


def _between_adjectives(words: list[Word], index: int) -> bool:
    """As in "a tall, modern building"."""
    after = at(words, index + 1)
    if at(words, index - 1).tag not in _MODIFIERS or after.tag not in _MODIFIERS | {"VBD", "NN"}:
        return False
    while at(words, index - 1).tag in _MODIFIERS or at(words, index - 1).lower in {",", "very"}:
        index -= 1
    before = at(words, index - 1)
    return index == 0 or before.tag in {"DT", "PRP$", "POS", "CD"} or is_preposition(before)


def _opens_bare_clause(words: list[Word], index: int) -> bool:
    """As in "the road | we took", "the way | the light fell" and "I knew | the bus had gone"."""
    word, before = words[index], words[index - 1]
    if word.lower in NOMINATIVES:
        return before.tag != "MD" and not before.is_adverb
    if word.lower in {"it", "you"} and before.tag in {"NN", "NNS"}:
        return True
    opens = word.opens_noun_phrase or word.tag in {"NNP", "EX"}
    manner = before.lower in {"way", "moment", "time"} and at(words, index - 2).lower in {"the", "every"}
    return opens and (manner or before.lower in _REPORTING)
