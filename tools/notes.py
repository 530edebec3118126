"""From a model's description of a picture to plain notes on a scene."""

import re
from collections.abc import Collection, Sequence

from story.text import capitalised, is_whole, sentences, word_count, words
from tools.checking.repair import cut_before
from tools.checking.wording import overlap
from tools.language.tagging import tagged
from tools.language.things import heads, things

_PICTURE = r"(?:image|photo|photograph|picture|frame)"
_LEAD_IN = re.compile(
    rf"^(?:(?:the|this) {_PICTURE} (?:shows|depicts|features|captures|is of|is) |in (?:the"
    rf"|this) {_PICTURE},? (?:we can see )?)?"
    rf"(?:an? (?:[\w-]+,? ){{0,3}}(?:close.?up|view|shot|{_PICTURE}) (?:of|shows) )?",
    re.IGNORECASE,
)
_REWORDED = (
    (
        r"^The most eye-catching thing is (?:the|an?) (.*?)(?= (?:in|on|at|that|which|with|because)\b|[,.]).*",
        r"The \1.",
    ),
    (r"^The (?:fore|back)ground (?:is dominated by|features|shows|consists of)", "There is"),
    (r"^In the background,", "Further off,"),
    (
        r"(?:,? |^)(?:in|on|at|to|towards) the (?:(?:far|upper|lower|top|bottom) )?(?:foreground|background|forefront"
        r"|left|right"
        rf"|center|middle)(?: side| corner)?(?: of the {_PICTURE})?\b(?! of| side| corner)",
        "",
    ),
    (rf" in (?:the|this) {_PICTURE}| (?:can be seen|visible)\b", ""),
    (r"\b(?:that|which) appears to be (?=\w+ed |made )|\bwhat appears to be ", ""),
    (r"^, ", ""),
)
_GUESS = re.compile(
    rf"\b(?:{_PICTURE}|\w+ground|position\w*|likely|possibly|perhaps|appear\w*|seem\w*|suggest\w+|indicat\w+|giv(?:es"
    rf"|ing)"
    r"|creat(?:es|ing)|add(?:s|ing)|no|not|text|letters?|words?|says|reads|camera|focus|situated|characterized|angle"
    r"|variety|various|architectural|or)\b"
    r'|["*#:(]',
    re.IGNORECASE,
)
_EMPTY = frozenset({"a", "an", "the", "there", "is", "are", "further", "off"})
_JOINT = re.compile(r",? (?:with|and|but|which|that|in front of|next to|surrounded by|near|featuring|has|is seen) |, ")


def notes(description: str, trusted: bool) -> list[str]:
    """Its sentences, without talk of the picture as a picture and, unless it is trusted, without guesses."""
    found = []
    for sentence in sentences(description):
        note = _LEAD_IN.sub("", sentence)
        if not trusted:
            for pattern, replacement in _REWORDED:
                note = re.sub(pattern, replacement, note, flags=re.IGNORECASE)
            names = [token.start for token in tagged(capitalised(note)) if token.tag == "NNP"]
            if guesses := names + [guess.start() for guess in _GUESS.finditer(note)]:
                note = note_before(note, min(guesses))
        if not is_whole(note):
            note = note_before(note, len(note))
        if note and (trusted or things(note)):
            found.append(capitalised(note))
    return found


def note_before(note: str, position: int) -> str:
    """A note need not be a sentence: "A church with a cross" still tells of a church."""
    for joint in reversed(list(_JOINT.finditer(note, 0, position))):
        head = note[: joint.start()]
        if any(head.endswith(thing.phrase) for thing in things(head)):
            return f"{head}."
    return cut_before(note, position)


def distinct(candidates: Sequence[str]) -> list[str]:
    kept: list[str] = []
    for note in candidates:
        text = " ".join(kept).lower()
        if overlap(note, text) < 0.6 and set(words(note.lower())) - set(words(text)) - _EMPTY:
            kept.append(note)
    return kept


def richest(candidates: Sequence[str], chosen: Sequence[str], stale: Collection[str], limit: int) -> list[str]:
    """`chosen`, and up to `limit` words in all of the notes that add most. Things in `stale` count for less."""
    chosen = list(chosen)
    while True:
        text = " ".join(chosen)
        have, said = set(heads(text)), set(words(text.lower()))
        gains = {
            note: sum(0.4 if head in stale else 1 for head in heads(note) if head not in have)
            + 0.1 * len({word for word in words(note.lower()) if len(word) > 3} - said)
            for note in candidates
            if word_count(f"{text} {note}") <= limit and overlap(note, text) < 0.5
        }
        if not gains:
            return chosen
        chosen.append(max(gains, key=lambda note: gains[note] / word_count(note) ** 0.5))
