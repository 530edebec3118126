"""Ratings, read from the text as it was typed: its slashes and stars are no words."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from string import whitespace

from pydantic import JsonValue
from rapidfuzz import process
from rapidfuzz.distance import OSA

from story.rating import CRITERIA

_NUMBERS = {word: n for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}
_NUMBER = rf"(?:\d{{1,3}}(?:\.\d)?|{'|'.join(_NUMBERS)})"
_NAMES = {name: name for name in CRITERIA} | {
    "clear": "clarity",
    "clearness": "clarity",
    "readability": "clarity",
    "coherent": "coherence",
    "coherency": "coherence",
    "cohesion": "coherence",
    "flow": "coherence",
    "creative": "creativity",
    "originality": "creativity",
    "imagination": "creativity",
}
_TOKEN = re.compile(
    rf"(?P<glyphs>(?:[★⭐🌟]\ufe0f? ?)+☆*)|(?P<full>\b(?:full|top) marks\b)"
    rf"|(?<![\w/.])(?P<n>{_NUMBER})(?P<half> and a half|½)?(?:[ -]?(?P<stars>stars?\b|[★⭐*]\ufe0f?))?"
    rf"(?:\s*(?:/|out ?of|outta)\s*(?P<of>100|10|5|five|ten)(?: stars)?)?(?![\w/]|\.\d)"
    r"|(?P<word>[^\W_]+(?:['’]\w+)?)|(?P<stop>[,;.!?\n(]|\s[-–—]+\s)",
    re.IGNORECASE,
)
_RATING = frozenset("rate rating rated score marks mark verdict review grade".split())
_FILLER = _RATING | frozenset(
    "i i'd id i'll ill we we'd would will give giving gave say it it's its this that that's the story book tale"
    " one a an"
    " my me from for on in of is gets get deserves and but only just solid good strong easy easily maybe about"
    " overall all"
    " each everything else rest other others across board round three categories ok okay so well hmm honestly"
    " please pls thanks"
    " actually make change to set as at think probably definitely also both out whole thing though then too".split()
)
_PRAISE = re.compile(
    r"\b(?:it|this|story|book|lov\w+|lik\w+|enjoy\w*|great|good|nice|brilliant|wonderful|beautiful\w*|perfect"
    r"|amazing|bad"
    r"|boring|dull|meh|awful|really|very|would|thanks?|well|so|too|but|because|ending|fantastic|excellent|superb)\b",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"\b(?:my |a |add a )?(?:comment|feedback|review)\s*:\s*", re.IGNORECASE)
_WISH_TO = re.compile(
    r"\W*(?:(?:please|ok|now|can|could|may|how|do|where|i|i'd|want|would|like|to|let|me|let's|lets)\s+)*"
    r"(?:(?:rate|review|score)(?: (?:it|this|that|(?:the|this|my|our) (?:story|book)))?|(?:give|leave|add|see|change)"
    r"(?: it| you)?(?: a| some| my)? (?:rating|review|feedback|score)|(?:what(?:'s| is| was) )?(?:my )?rating"
    r"|what did i rate (?:it|this))(?: please| now)?\W*",
    re.IGNORECASE,
)
_A_PASSAGE = re.compile(
    r"\s*(?:is|was|needs?|should|could|drags|feels|has|shorter|longer|and|to|words)\b", re.IGNORECASE
)
_LONGEST = 5000


@dataclass(frozen=True)
class Rated:
    args: dict[str, JsonValue]
    """For `rate`."""
    rest: str = ""
    """The other requests of the message."""
    explicit: bool = True
    """It names a criterion, or speaks of rating."""


@dataclass(frozen=True)
class _Mark:
    stars: int
    """A number over 5 that came with no scale is left for the tool to refuse."""
    plain: bool
    """It can hardly be anything but a rating."""


def rated(text: str, expected: bool, is_request: Callable[[str], bool]) -> Rated | None:
    """`expected`: the user has been asked for a rating, so that bare numbers and bare words are one."""
    if _WISH_TO.fullmatch(text[:200]):
        return Rated({})
    label = _LABELLED.search(text)
    head, dictated = (text[: label.start()], text[label.end() :].strip()) if label else (text, "")
    items: list[_Mark | str] = []
    comment = rest = ""
    asking = False
    for phrase in _phrases(head[:_LONGEST]):
        found, remark = _marks(phrase, opens=not (comment or rest), expected=expected)
        items += [*found, ","] if found else []
        asking = not found and (is_request(remark) or (asking and not rest.rstrip().endswith((".", "!", "?"))))
        rest, comment = (rest + remark, comment) if asking else (rest, comment + remark)
    marks = _assigned(items)
    comment = dictated or re.sub(
        r"^(?:\W*\b(?:but|and|because)\b)?[\s,;.!:–—-]*", "", comment + head[_LONGEST:]
    ).rstrip(f"{whitespace},;(–—-")
    named = any(item in CRITERIA for item in items)
    plain = any(isinstance(item, _Mark) and item.plain for item in items)
    after_a_memory = not named and comment and text.startswith(comment[:8]) and not _PRAISE.search(comment)
    if not (marks and (named or expected or (plain and not after_a_memory))) and not (label and not head.strip()):
        return None
    args: dict[str, JsonValue] = {name: mark.stars for name, mark in marks.items()}
    return Rated(args | ({"comment": comment} if comment else {}), rest.strip(" ,;"), named or "rating" in items)


def _phrases(text: str) -> list[str]:
    """Each with the punctuation that ends it."""
    ends = [token.end() for token in _TOKEN.finditer(text) if token["stop"]]
    joints = [
        joint.start() for joint in re.finditer(r"\b(?:and (?:then|now|give|make|send|export)|but|because)\b", text)
    ]
    cuts = sorted({0, *ends, *joints, len(text)})
    return [text[start:end] for start, end in pairwise(cuts)]


def _marks(phrase: str, opens: bool, expected: bool) -> tuple[list[_Mark | str], str]:
    """The marks and the criteria that the phrase opens with, and what is left of it."""
    items: list[_Mark | str] = []
    end = 0
    for token in _TOKEN.finditer(phrase):
        word = (token["word"] or "").lower().replace("’", "'")
        if name := _criterion(word):
            items.append(name)
        elif word in _RATING:
            items.append("rating")
        elif word and word not in _FILLER:
            break
        elif token["n"] and re.search(r"\b(?:this|that|all|other)\s+$", phrase[: token.start()]) and token[0].isalpha():
            continue  # "This one" and "all three".
        elif not word and not token["stop"]:
            items.append(_mark(token, "rating" in items))
            end = token.end()
        end = token.end() if name else end
    else:
        return (items, "") if _is_rating(items, phrase) else ([], phrase)
    marks = [item for item in items if isinstance(item, _Mark)]
    left = phrase[end:]
    certain = (
        (expected and len(marks) == len(CRITERIA))
        or any(name in items for name in CRITERIA)
        or re.search("[★⭐🌟]", phrase[:end])
    )
    follows = (
        certain
        or (
            expected
            and opens
            and phrase.lstrip()[:1].isdigit()
            and re.match(r"\s*[^\W\d]", left)
            and not _A_PASSAGE.match(left)
        )
        or (opens and marks and marks[-1].plain and _PRAISE.match(left.strip()))
    )
    return (items, left) if marks and follows and _is_rating(items, phrase) else ([], phrase)


def _is_rating(items: list[_Mark | str], phrase: str) -> bool:
    dated = re.search(r"\b(?:from|on|is) \d+/\d+", phrase) and not set(items) & {*CRITERIA, "rating"}
    marks = [item for item in items if isinstance(item, _Mark)]
    # "Give 3 five stars" is about a photo.
    starred = len(marks) == 2 and not marks[0].plain and not set(items) & set(CRITERIA)
    # "3 is clear" and "the clarity of 2 is poor" are about passages.
    vague = not any(mark.plain for mark in marks) and re.search(
        r"\d.*\b(?:clear|coherent|creative|flow)\b|\b(?:in|of) \d|\d (?:is|was|needs|lacks)\b", phrase, re.IGNORECASE
    )
    listed = (
        not marks
        and items
        and set(items) <= set(CRITERIA)
        and phrase.rstrip().endswith(",")
        and " " not in phrase.strip()
    )
    return bool(marks or listed) and not (dated or starred or vague)


def _criterion(word: str) -> str:
    near = (
        process.extractOne(word, CRITERIA, scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
        if len(word) > 5
        else None
    )
    return _NAMES.get(word) or (near[0] if near and word != "charity" else "")


def _mark(token: re.Match[str], announced: bool) -> _Mark:
    if not token["n"]:
        return _Mark(min(len(re.findall("[★⭐🌟]", token[0])) or 5, 5), True)
    value, scale = (float(_NUMBERS.get(said.lower(), said)) for said in (token["n"], token["of"] or "5"))
    value += 0.5 * bool(token["half"])
    stars = min(max(math.floor(5 * value / scale + 0.5), 1), 5)
    return _Mark(
        stars if token["of"] or value <= 5 else math.ceil(value), bool(token["of"] or token["stars"] or announced)
    )


def _assigned(items: list[_Mark | str]) -> dict[str, _Mark]:
    """A criterion takes the mark after it ("clarity 4") or before it ("4 for clarity"), as its phrase has them."""
    marks: dict[str, _Mark] = {}
    loose: list[_Mark] = []
    waiting: list[str] = []
    last: _Mark | None = None
    for item in items:
        if isinstance(item, _Mark) and waiting:
            marks |= dict.fromkeys(waiting, item)
            waiting = []
        elif isinstance(item, _Mark):
            loose.append(last := item)
        elif item in CRITERIA and last:
            marks[item] = last
            loose = [mark for mark in loose if mark is not last]
        elif item in CRITERIA:
            waiting.append(item)
        elif item == ",":
            last = None
    if len(loose) == len(CRITERIA) and not marks:
        return dict(zip(CRITERIA, loose, strict=True))
    return {name: marks.get(name) or loose[0] for name in CRITERIA if name in marks or loose}
