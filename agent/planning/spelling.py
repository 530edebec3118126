"""From what was typed to plain words: quotations set aside, short forms written out, slips mended."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.planning.examples import FICTION, examples
from agent.planning.vocabulary import NUMBERS, SHORT_FORMS, TONES, VERBS, number
from agent.planning.words import Word, Words
from story.photo import name_key
from story.story import Story
from tools.language.lexicon import lemmas, usual_tag

MOST_WORDS = 160
"""Quotations aside. A longer message is a brief or a memory, and no list of requests."""
_PIECE = re.compile(
    r"""(?P<quote>"[^"]+"|“[^“”]+”|«[^«»]+»|(?<![\w'’])['‘]\w(?:[^'‘’\n]|(?<=\w)['’](?=\w)){0,2000}['’](?!\w))"""
    r"|(?P<item>(?<!\S)\d\)(?= [a-z]{2}))|(?:(?<=things)|(?<=changes)|(?<=fixes)|(?<=notes)):"
    r"|\b[\w-]{1,80}\.(?:jpe?g|png|hei[cf]|tiff?|webp|avif|gif|bmp)\b|\b[^\W_]+(?:_[^\W_]+)+"
    r"|\d{1,3}(?:,000|,[1-9]00)\b|\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b|\d+[:.]\d+\b|\d+(?:st|nd|rd|th|s)\b|\d+"
    rf"|\b(?:no|nr|pic|para)\.(?=\s?(?:\d|(?:one(?! more)|{'|'.join(NUMBERS)})\b))"
    r"|\b(?:approx|st|mrs?|dr|c)\.(?=\s?\w)|w/o?|[^\W\d_]+(?:['’][^\W\d_]+)?|['’]s\b|(?<=\d) ?[-–]"
    r" ?(?=\d)| [-–—]+ |—|[-=]>|[.…]+|[→,;?!&+=#%°\n]",
    re.IGNORECASE,
)
_BEFORE_OWN_TEXT = re.compile(
    r"[^:\n]{0,120}\b(?:text|replace|say|reads?|(?:use|put|write) this|title|headline|heading|caption|call it|my own"
    r"|my version|wording"
    r"|(?:change|set) .{1,40} to)\b[^:\n]{0,60}(?<!\d\d):(?!\d)\s*",
    re.IGNORECASE,
)
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_IS = frozenset("it that there what who where how he she here this".split())
_OWNED = frozenset("title caption tone length colour color name place own ending text words passage".split())
_SLIPS = {
    r"(?<=way )2|(?<=is )2(?= long| short)|to(?= (?:long|short|wordy|brief|formal|flowery|cheesy|much|many|dark|sad"
    r"|serious)\b(?! \w+ed))": "too",
    r"(?<=\bis )to(?= \w+(?:y|al|ic|ish|ive|ous)$)": "too",
    r"(?<=past |sent )tens|(?<=past |sent )tents": "tense",
    r"tittle|tile(?= (?:to|should|is|it)\b)": "title",
    r"(?:shooter|sorter|shorted|shortner)(?! \w+ed)": "shorter",
    r"loner|(?<=it )linger|(?<=\d )linger": "longer",
    r"^(?:mode|more)(?= (?:photo |pic )?\d+ (?:to|before|after))": "move",
    r"^(?:mark|male|made|mae)(?=.* (?:short|long|funni)er$)": "make",
    r"^loose": "lose",
    r"'s(?= (?:an?|the|my|our|too|not|so|way|in|on|from|actually|really|still|fine|great|perfect|\w+ing)\b)": "is",
    r"(?<=name )'s|(?<=title )'s": "is",
    r"form(?= (?:\d|photo|passage|the (?:story|first|last)))": "from",
    r"frist": "first",
    r"fist(?= (?:one|photo|bit|part|pic\w*|passage|person|paragraph|sentence))": "first",
    r"(?:lats?|lost|list|las)(?= (?:one|photo|bit|part|pic\w*|passage|paragraph|sentence))": "last",
}
"""Slips that make another word, which only their neighbours give away."""


def read(typed: str, story: Story, most: int) -> Words | None:
    """None for more than `most` words."""
    pieces = []
    for piece in _pieces(typed, story):
        pieces.append(piece)
        if len(pieces) > most:
            return None
    found: list[Word] = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        opens = not found or found[-1].text in ".?!"
        named = typed[piece.start].isupper() and not opens and not typed.isupper()
        text = _written_out(piece.text, following.text if following else "")
        if text == piece.text and not named:
            verb_like = following is not None and re.fullmatch(r"the|it|that|photo|pic|\d+", following.text) and opens
            text = _mended(text, story, bool(verb_like))
        if text.endswith(" 's"):
            found += [Word(text[:-3], piece.start, piece.end - 2), Word("'s", piece.end - 2, piece.end)]
        else:
            found += [replace(piece, text=word) for word in text.split()]
    words = Words(typed, tuple(found))
    for slip, meant in _SLIPS.items():
        for at in [match.span()[0] for match in words.every(slip)]:
            found[at] = replace(found[at], text=meant)
    return _summed(Words(typed, tuple(found)))


def _summed(words: Words) -> Words:
    """Makes one word of "a hundred and fifty" or "forty-five"."""
    pattern = r"(?:(?:a|one|(?P<times>\d)) )?hundred(?: (?:and )?\d\d?)?(?: \d)?|[2-9]0 (?:\d|one)(?= words)"
    for found in reversed(list(words.every(pattern))):
        parts = found[0].text.rpartition("hundred")
        total = 100 * int(found["times"].text or 1) * bool(parts[1])
        total += sum(number(part) for part in parts[2].split() if part != "and")
        whole = replace(found[0].items[0], text=str(total), end=found[0].items[-1].end)
        words = found.before + Words(words.typed, (whole,)) + found.rest
    return words


def _pieces(typed: str, story: Story) -> Iterator[Word]:
    lead = _BEFORE_OWN_TEXT.match(typed)
    end = lead.end() if lead and typed[lead.end() :].strip() else len(typed)
    position = 0
    for start, stop in [*_file_names(typed[:end], story), (end, end)]:
        for match in _PIECE.finditer(typed, position, start):
            text = "QUOTE" if match["quote"] else "." if match["item"] else match[0].lower().replace("’", "'")
            yield Word(_mark(text), *match.span())
        if stop > start:
            yield Word("FILE", start, stop)
        position = stop
    if end < len(typed):
        yield Word("QUOTE", end, len(typed.rstrip()))


def _file_names(typed: str, story: Story) -> list[tuple[int, int]]:
    """Without its ending, a name counts only if it could not be an ordinary word or number."""
    whole = {name for photo in story.album() for name in (photo.name.rpartition("/")[2], name_key(photo.name))}
    names = {name for name in whole if "." in name}
    names |= {stem for name in whole if re.search(r"\D\d|\d\D|_", stem := name.rpartition(".")[0] or name)}
    lower = typed.lower()
    present = sorted((name for name in names if name and name.lower() in lower), key=len, reverse=True)
    pattern = rf"(?<![\w\"“])(?:{'|'.join(map(re.escape, present))})(?!\w)"
    return [match.span() for match in re.finditer(pattern, typed, re.IGNORECASE)] if present else []


def _mark(text: str) -> str:
    if text[0] in ".…\n;:":
        return "."
    if text.strip() in {"-", "–"} and len(text) < 3:
        return "-"
    if not text.strip(" -–—"):
        return ","
    return text.replace(",", "") if text[0].isdigit() else text


def _written_out(text: str, following: str) -> str:
    if text in SHORT_FORMS:
        return SHORT_FORMS[text]
    if text in NUMBERS:
        return str(NUMBERS[text])
    if text == "its" and following not in _OWNED:
        return "it is"
    for ending, full in _ENDINGS.items():
        if (base := text.removesuffix(ending)) not in {text, ""}:
            return f"{base} {'is' if full == ending and base in _IS else full}"
    return text


def _mended(text: str, story: Story, verb_like: bool = False) -> str:
    if not (text.isascii() and text.isalpha() and text.islower() and 3 <= len(text) <= 24):
        return text
    if text in _own_words():
        return text
    if usual_tag(text):
        # The table of words comes from real text, so it holds the commonest misspellings too.
        doubled = (word for word in _own_words() if len(word) > 6 and _single(word) == _single(text))
        return next((word for word in doubled if not lemmas(text)), text)
    if re.search(r"(.)\1\1", text):
        return _mended(re.sub(r"(.)\1\1+", r"\1", text), story)
    told = _story_words(story)
    if text in told or (usual_tag(text.capitalize()) and len(text) < 6 and not verb_like):
        return text
    near = [
        (
            distance,
            sorted(word) != sorted(text),
            verb_like and word not in VERBS,
            word not in _own_words(),
            len(word) <= len(text),
            word,
        )
        for word, distance, _ in process.extract_iter(
            text, [*_own_words(), *told], scorer=OSA.distance, score_cutoff=1 if len(text) < 7 else 2
        )
        # So many short names are one letter from a word that only a swapped or a dropped letter counts.
        if len(text) > 4
        or sorted(word) == sorted(text)
        or (len(word) > len(text) and word[0] == text[0])
        or (len(text) == 4 and word in VERBS)
        if word[0] == text[0] or distance == 1
    ]
    if near and not lemmas(text):
        return _written_out(min(near)[-1], "")
    halves = ((text[:at], text[at:]) for at in range(2, len(text) - 1))
    run_on = (pair for pair in halves if len(text) > 5 and set(pair) <= _own_words() and not lemmas(text))
    return " ".join(next(run_on, (text,)))


@lru_cache(maxsize=10_000)
def _single(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


@cache
def _own_words() -> frozenset[str]:
    known = " ".join([*(example for _, example in (*examples(), *examples(FICTION))), *TONES, *VERBS, *NUMBERS])
    return frozenset(re.findall(r"\b[a-z]+\b", known))


def _story_words(story: Story) -> set[str]:
    texts = [story.title, *(passage.text for passage in story.passages[:200]), *(fact.text for fact in story.facts)]
    texts += [*(caption.text for caption in story.captions.values()), *(person.name for person in story.brief.people)]
    texts[:0] = [f"{one.name} {one.kind}" for one in story.fiction.cast]
    texts += [scene.text for scene in story.fiction.scenes()]
    return set(re.findall(r"[a-z]{3,}", " ".join(texts[:500]).lower()))
