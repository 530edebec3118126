"""Parts of speech: each word's usual one, corrected by its neighbours."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from story.text import WORD
from tools.language.lexicon import can_be_seen, lemmas, usual_tag

SUBJECTS = frozenset({"i", "we", "he", "she", "they", "you", "it"})
_TOKEN = re.compile(rf"{WORD.pattern}|\S")
_MASS = frozenset("time light life nature air silence music history peace wind color day evening quiet green".split())
_BEFORE_NOUN = frozenset({"DT", "PRP$", "JJ", "JJR", "JJS", "CD", "POS"})


@dataclass(eq=False)
class Token:
    text: str
    start: int
    tag: str
    """As in the Penn Treebank."""
    lower: str = field(init=False)

    def __post_init__(self) -> None:
        self.lower = self.text.lower().replace("’", "'")

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_noun(self) -> bool:
        return self.tag in {"NN", "NNS"}


def tagged(sentence: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(sentence):
        text = found[0]
        opens = not tokens or tokens[-1].text in "\"“‘':.!?"
        if text[-2:] in {"'s", "’s"} and text[:-2].lower() not in {*SUBJECTS, "that", "there", "let", "what"}:
            tokens += [Token(text[:-2], found.start(), _usual(text[:-2], opens)), Token("'s", found.end() - 2, "POS")]
        else:
            tokens.append(Token(text, found.start(), _usual(text, opens)))
    if len(tokens) > 1:
        tokens[0].tag = _as_first(tokens[0], tokens[1])
    for index in range(1, len(tokens)):
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        tokens[index].tag = _in_context(tokens[index - 1], tokens[index], following)
    return tokens


@lru_cache(maxsize=50_000)
def _usual(word: str, opens: bool) -> str:
    lower = word.lower().replace("’", "'")
    if not word[0].isalnum():
        return word
    if lower.split("'")[0] in SUBJECTS:
        return "PRP"
    if word[0].isupper() and not (opens and _is_common(word)):
        return "NNP"
    if word[0].isdigit():
        return "CD"
    tag = usual_tag(lower)
    return (tag if tag and not tag.startswith("NNP") else _guess(lower)).split("|")[0]


def _is_common(word: str) -> bool:
    """Whether a word that opens a sentence is an ordinary one, and no name."""
    lower = re.split("['’-]", word.lower().replace("n't", ""))[0]
    if usual_tag(word) == "NNP":
        return bool(lemmas(lower)) and usual_tag(lower) is not None
    return bool(lemmas(lower)) or usual_tag(lower) not in {None, "NNP", "FW"}


def _as_first(token: Token, following: Token) -> str:
    """A capital says nothing here, but a bare word before a verb is a plural, a mass noun or a name."""
    if following.tag not in {"VBD", "VBN", "VBZ", "POS"} and following.lower != "and":
        return token.tag
    if token.tag == "VBZ" and "NOUN" in lemmas(token.lower):
        return "NNS"
    mass = token.lower in _MASS or can_be_seen(token.lower)
    return (
        "NNP"
        if usual_tag(token.text) == "NNP" and token.tag[:2] in {"NN", "VB", "JJ"} and token.tag != "NNS" and not mass
        else token.tag
    )


def _guess(word: str) -> str:
    if "-" in word:
        return "JJ"
    endings = {"ly": "RB", "ing": "VBG", "ed": "VBD", "ous": "JJ", "ful": "JJ", "s": "NNS"}
    return next((tag for ending, tag in endings.items() if word.endswith(ending)), "NN")


def _in_context(before: Token, token: Token, following: Token | None) -> str:
    can_be = lemmas(token.lower)
    after_subject = before.lower in SUBJECTS - {"it"}
    if token.is_noun and "VERB" in can_be:
        takes_object = following is not None and following.tag in {"DT", "PRP$", "PRP"}
        if after_subject:
            return "VBZ" if token.tag == "NNS" else "VBP"
        if token.tag == "NN" and (before.tag == "MD" or (before.tag == "TO" and takes_object)):
            return "VB"
    modified = before.tag in _BEFORE_NOUN and before.lower not in {"all", "both", "that", "each", "this"}
    if modified and "NOUN" in can_be and not (following and following.is_noun):
        ends_phrase = following is None or following.tag in {".", "IN", "TO", "VBD", "VBZ", "VBG", "WDT"}
        if token.tag in {"VB", "VBP", "VBZ", "MD"} or (token.tag in {"VBD", "VBG", "JJ"} and ends_phrase):
            return "NNS" if token.tag == "VBZ" else "NN"
    return "VBD" if token.tag == "VBN" and after_subject else token.tag
