"""The narrator's own words, without quoted speech, and changes to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from story.text import sentence_spans
from tools.language.forms import AUXILIARIES, readings
from tools.language.lexicon import lemmas, usual_tag
from tools.language.tagging import SUBJECTS, Token, tagged

Edit = tuple[int, int, str]
"""Start, end, and what goes there."""

_SPEECH = re.compile(r"""“[^”]*”?|"[^"]*"?|(?<![^\s(])['‘](?=[^\W\d])(?:[^'’\n]|(?<=\w)['’](?=\w))+['’](?!\w)""")
_CLITIC = re.compile(r"(i|we|he|she|they|you|it|that|there|here|what|who)('(?:s|m|re|ve|d|ll))")
_ADVERBS = frozenset("not never also just still then always almost even now once soon only all both each".split())

_NOUNS_TOO = frozenset({"top", "front", "bottom", "middle", "past"})


@dataclass(eq=False)
class Word(Token):
    """Its tag is the word's usual part of speech, whatever its neighbours."""

    @property
    def forms(self) -> dict[str, str]:
        never = self.tag in {"NNP", "IN", "DT", "PRP", "RB", "RP"} and self.lower != "like"
        return {} if never else readings(self.lower)

    @property
    def can_be_noun(self) -> bool:
        return (
            self.tag.startswith("NN")
            or self.lower in _NOUNS_TOO
            or (self.tag[0] in "VJ" and "NOUN" in lemmas(self.lower))
        )

    @property
    def is_adverb(self) -> bool:
        return self.lower in _ADVERBS or (self.tag == "RB" and self.lower.endswith("ly"))

    @property
    def opens_noun_phrase(self) -> bool:
        return self.tag in {"DT", "PRP$", "PRP", "CD"}


NOTHING = Word("", 0, ".")
"""What lies before a sentence and after it."""


def narration(text: str) -> list[list[Word]]:
    """By sentence. A quotation is one mark, and "we're" is two words."""
    masked = _SPEECH.sub(_masked, text)
    return [_words(masked[start:end], start) for start, end in sentence_spans(masked)]


def at(words: list[Word], index: int) -> Word:
    return words[index] if 0 <= index < len(words) else NOTHING


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, the one that starts first counts."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join(parts) + text[done:]


def _masked(speech: re.Match[str]) -> str:
    ends_sentence = re.search(r"\.\W$", speech[0]) is not None
    return '"'.ljust(len(speech[0]) - ends_sentence) + "." * ends_sentence


def _words(sentence: str, offset: int) -> list[Word]:
    words = []
    for token in tagged(sentence):
        start = offset + token.start
        if found := _CLITIC.fullmatch(token.lower):
            cut = len(found[1])
            tag = "PRP" if found[1] in SUBJECTS else usual_tag(found[1]) or "NN"
            words += [Word(token.text[:cut], start, tag), Word(token.text[cut:], start + cut, "MD")]
        elif token.tag == "POS":
            words.append(Word(sentence[token.start : token.end], start, "POS"))
        elif token.lower in {"do", "have"} and (words or not sentence.endswith("?")):
            words.append(Word(token.text, start, "VBP"))  # Unless it opens a question, it may be an infinitive.
        elif token.lower in AUXILIARIES and (token.tag != "NNP" or "'" in token.lower):
            words.append(Word(token.text, start, "MD"))
        else:
            usual = (usual_tag(token.lower) or token.tag).split("|")[0]
            if usual == "NNS" and lemmas(token.lower).keys() == {"VERB"}:
                usual = "VBZ"
            keep = token.tag in {"NNP", "PRP"} or usual.startswith("NNP") or not token.text[0].isalnum()
            words.append(Word(token.text, start, token.tag if keep else usual))
    return words
