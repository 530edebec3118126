"""Words and sentences."""

import re
import unicodedata

from rapidfuzz.distance import Levenshtein

# Python's \w leaves out the combining marks, without which names in many scripts fall apart.
_MARKS = "".join(chr(code) for code in range(0x300, 0x3100) if unicodedata.category(chr(code)) in {"Mn", "Mc"})
_PIECE = rf"[^\W_](?:[^\W_]|[{_MARKS}])*"
WORD = re.compile(rf"{_PIECE}(?:['’-]{_PIECE})*")
_END = r"""(?<![.!?…])[.!?…]+["”’')]*"""
_ABBREVIATION = r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bMt)(?<!\bMrs)(?<!\b[A-HJ-Z])"
_SAYS = (
    "said|says?|asks?|asked|cried|cry|cries|replied|reply|replies|(?:call|shout|whisper|mutter|answer|yell|exclaim|gasp"
    "|shriek|growl|squeak|demand|warn|add|hoot|scream|repeat)(?:s|ed)?"
)
_SPEECH = re.compile(
    rf"""(?:(?<!\w)"[^"\n]{{1,600}}"|“[^“”\n]{{1,600}}”)"""
    rf"""(?:(?<=[!?]["”]) (?=[A-Z][\w.]*(?: [A-Z]\w*)? (?:{_SAYS})\b))?"""
)
"""A quotation, and the space before any "Ada asked" that goes with it."""
_BREAK = re.compile(rf"{_ABBREVIATION}{_END}(?=\s+[^\sa-z]|\s*$)|(?=\n)")


def words(text: str) -> list[str]:
    return WORD.findall(text)


def word_count(text: str) -> int:
    return len(words(text))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence. The last may be unfinished, and none ends inside a quotation."""
    spans = []
    start = 0
    spoken = {place for found in _SPEECH.finditer(text) for place in range(found.start() + 1, found.end())}
    for end in [*(found.end() for found in _BREAK.finditer(text) if found.end() not in spoken), len(text)]:
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def is_whole(sentence: str) -> bool:
    return re.search(rf"\w[\"”’')]?{_ABBREVIATION}{_END}$", sentence) is not None


def in_quotation(text: str) -> bool:
    """Whether a quotation is still open at its end."""
    line = text.rpartition("\n")[2]
    return bool(line.count('"') % 2) or line.count("“") > line.count("”")


def without_speech(text: str) -> str:
    """With spaces in place of what is said, so that positions hold."""
    return re.sub(r'"[^"\n]*"?|“[^”\n]*”?', lambda found: " " * len(found[0]), text)


def mentions(text: str, phrase: str) -> bool:
    """Whether the phrase stands in the text as whole words, in any case."""
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) is not None


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_sentence(text: str) -> str:
    """The user's words, with no more than a capital and a full stop put in."""
    text = capitalised(re.sub(r"\bi\b", "I", " ".join(text.split())))
    return text if is_whole(text) or not text[-1:].isalnum() else f"{text}."


def listed(items: list[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def roughly(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes >= 100:
        return f"about {round(minutes / 30) / 2:g} hours"
    return f"about {counted(minutes, 'minute')}" if seconds >= 45 else "under a minute"


def edit_ratio(before: str, after: str) -> float:
    """The edit distance in words, over the length of the longer text."""
    return Levenshtein.normalized_distance(before.split(), after.split())
