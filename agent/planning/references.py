"""Finding the words that name passages or sentences, and putting one mark in their place."""

import re
from collections.abc import Callable
from dataclasses import replace

from agent.planning import chapters
from agent.planning.vocabulary import (
    ARTICLE,
    BE,
    COUNT,
    MONTH,
    ORDINAL,
    PHOTO,
    PIECE,
    TONES,
    UNIT,
    VERBS,
    number,
    ordinal,
)
from agent.planning.words import Found, Reference, Words
from story.limits import PHOTOS_TOLD_SINGLY
from story.photo import name_key
from story.story import Story

_SENTENCE = r"(?:sentence|line)s?"
_OPTION = r"(?:option|version|alternative|variant|draft|suggestion|choice)"
_FROM_END = rf"(?:{ORDINAL}|next|one) (?:to |from (?:the )?|before (?:the )?)?(?:last|end)|penultimate|last but one"
_PLACE = rf"(?:{_FROM_END}|{ORDINAL}|last|final|opening|closing|middle)"
_NOT_A_PLACE = (
    r"(?:person|time|day|night|week|weekend|year|month|summer|winter|spring|autumn|fall|christmas|change|changes|edit"
    rf"|edits|thing|things|step|steps|request|turn|name|of all|look|thoughts?|birthday|anniversary|{_OPTION}|{MONTH}"
    r"|word|words|go|try|attempt|revisions?|century|floor|grade|hand|trip|visit|date|message|titles?)"
)
_MEASURE = (
    rf"(?:words?|{_SENTENCE}|years?|yo|months?|weeks?|days?|hours?|minutes?|mins?|degrees|percent|euros?|dollars?"
    rf"|pounds?|quid|bucks|cents?|yen|miles?|km|metres|meters|feet|people|of us"
    r"|times|x|steps?|pm"
    rf"|am|o'clock|changes|edits|places?|spots?|positions?|slots?|of (?:us|them)|{MONTH}|{_OPTION}s|{UNIT}s|km|miles?"
    r"|[b-df-hj-z]s?|(?:more|other|different) \w+s|old|hundred|thousand|people|children|men|women|and a half)"
)
_COUNTS_FOLLOW = (
    rf".*\b(?:{BE}|am|turned|aged?|had|by|than|under|only|all|{_OPTION}|{MONTH}|(?<!look )(?<!again )(?<!try )(?<!go"
    r" )(?<!stab )(?<!crack )(?<!shot )at|(?:an?|one) \w+ or|around|until|undo|go back|the|first"
    r"|last|final|opening|middle|these|those|other)"
)
_NOT_CONTENT = frozenset(
    "whole entire full same other others rest next previous old new original earlier following right wrong a little"
    " tiny wee this that it each every all any which what no some more less only another story".split()
)
_AFTER_CONTENT = (
    rf"{BE}|[,.?!]|to|should|needs?|could|can|must|has|feels?|seems?|reads?|sounds?|looks?|goes|drags|so|but|then|also"
    r"|please|too|as|again|more|less|a (?:bit|little|lot|tad|touch)|much|way|slightly|shorter|longer|first|last|before"
    r"|after|down|up|out|alone|into|instead|for|that|by \d+|\d+|left|right|\w*clockwise|upside|sideways|earlier|later"
    r"|say|mention|sound|read|feel|does|will|would|PART|STORY|LINES|QUOTE|from|because|is not|entirely|completely|like"
    rf"|(?:and|with|in|of) (?:PART|STORY|(?:the )?(?:\w+ ){{0,2}}{UNIT}s?)|and (?:{'|'.join(sorted(VERBS))})|back|be"
    r"|at the (?:end|start|beginning|top|front)|in (?:the )?(?:past|present|first|second|third|half)|about|differently"
    rf"|{'|'.join(sorted(TONES))}|comes?|belongs?|rambles|short|brief|the same|unchanged|exactly|just|now|really|off"
)


def mark(words: Words, story: Story) -> Words:
    count = len(story.photos)
    words = _each(
        words,
        rf"(?:(?:the )?(?:{PHOTO}s?|files?) )?(?P<name>FILE)",
        "PART",
        lambda found: _file(found["name"].said, story),
    )
    words = _sentences(words)
    if len(story.album()) > PHOTOS_TOLD_SINGLY or chapters.is_outlined(story):
        words = _chapters(words, story)
    if chapters.is_outlined(story):
        words = _each(words, rf"(?:part|act) (?P<n>{COUNT})", "PART", lambda found: _part(found["n"].text, story))
    words = _numbers(words, count)
    words = _places(words, count)
    words = _wholes(words)
    words = _contents(words)
    words = _each(
        words,
        r"(?:STORY )?(?:from )?PART (?P<on>onwards?|on(?=$| is| are| [,.]))|STORY"
        r" (?:from PART to PART|(?P<after>after) PART|(?P<before>before) PART|(?P<until>up to|until) PART)",
        "PART",
        lambda found: _stretch(found, count),
    )
    words = _each(
        words,
        rf"(?:the )?{UNIT} (?:just |right )?(?P<side>before|after) (?:the )?(?P<about>(?!that|it|this)[a-z]+)",
        "PART",
        lambda found: (
            Reference("content", about=found["about"].text, step=1 if found["side"].text == "after" else -1)
            if found[0].find("^the") and not found.before.find("^(?:move|put)")
            else None
        ),
    )
    words = _each(
        words,
        rf"(?:the )?{UNIT} (?:just |right )?(?P<side>before|after) (?P<of>PART|that|it|this)",
        "PART",
        lambda found: replace(
            next(iter(found["of"].references), Reference("focus")), step=1 if found["side"].text == "after" else -1
        ),
    )
    return _each(
        words,
        rf"(?:the (?:{PIECE}|{PHOTO}|writing|word)s?|STORY) (?:for|of|under|beside|next to|by) PART"
        rf"|PART 's {PIECE}",
        "PART",
        lambda found: found[0].references[-1],
    )


def _each(words: Words, pattern: str, text: str, meaning: Callable[[Found], Reference | None]) -> Words:
    for found in reversed(list(words.every(pattern))):
        if reference := meaning(found):
            words = words.marked(*found.span(), text, reference)
    return words


def _at(*numbers: int) -> Reference:
    return Reference("numbers", tuple(dict.fromkeys(numbers)))


def _stretch(found: Found, count: int) -> Reference | None:
    numbers = [number for reference in found[0].references for number in reference.numbers]
    if not numbers or found.before.find("^(?:move|put)"):
        return None
    first = 1 if found["before"] or found["until"] else min(numbers) + bool(found["after"])
    last = count if found["on"] or found["after"] else min(max(numbers) - bool(found["before"]), count)
    return _at(*range(first, last + 1)) if first <= last else None


def _file(name: str, story: Story) -> Reference:
    def is_it(path: str) -> bool:
        own = name_key(path)
        return name_key(name) in {own, own.rpartition(".")[0]}

    photos = [photo for photo in story.album() if is_it(photo.name)]
    return replace(_at(*(story.number(photo.id) for photo in photos)), files=tuple(photo.name for photo in photos))


def _part(count: str, story: Story) -> Reference | None:
    parts, place = story.fiction.outline, number(count)
    numbers = chapters.of_part(story, parts[place - 1]) if 0 < place <= len(parts) else []
    return _at(*numbers) if numbers else None


def _listed(text: str) -> list[int]:
    """Counted from 1, or from -1 at the end; 0 is the middle."""
    found: list[int] = []
    ranged = False
    for item in re.findall(rf"\b(?:{_PLACE}|{COUNT}|to|through|till)\b|-", text):
        if item in {"-", "to", "through", "till"}:
            ranged = True
            continue
        place = _place(item)
        found += range(found[-1] + 1, place + 1) if ranged and found and 0 < found[-1] < place < 1001 else [place]
        ranged = False
    return found


def _place(text: str) -> int:
    first = text.split()[0]
    if re.fullmatch(_FROM_END, text):
        return -ordinal(first) if re.fullmatch(ORDINAL, first) else -2
    if re.fullmatch(ORDINAL, text):
        return ordinal(text)
    return {"last": -1, "final": -1, "closing": -1, "middle": 0}.get(text, number(text))


def _sentences(words: Words) -> Words:
    def meaning(found: Found) -> Reference:
        if found["many"]:
            many = range(1, min(number(found["many"].text), 99) + 1)
            return Reference(
                "lines", tuple(many if found["end"].text in {"first", "opening"} else (-n for n in reversed(many)))
            )
        return Reference("lines", tuple(place or 2 for place in _listed(found[0].text)))

    pattern = (
        rf"(?:the |its )?(?:very )?(?:(?P<end>first|opening|last|final) (?P<many>\d+|couple|few) (?:of )?{_SENTENCE}"
        rf"|{_PLACE}(?: (?:,|and) (?:the )?{_PLACE})* {_SENTENCE}|{_SENTENCE} (?:number )?{COUNT}(?: (?:,|and|-) \d+)*)"
    )
    return _each(words, pattern, "LINES", meaning)


def _chapters(words: Words, story: Story) -> Words:
    count = len(chapters.runs(story))

    def meaning(found: Found) -> Reference:
        if found["many"]:
            many = range(1, min(number(found["many"].text), count) + 1)
            places = [*many] if found["end"].text in {"first", "opening"} else [-n for n in reversed(many)]
        else:
            places = _listed(found[0].text)
        return chapters.reference(
            [place or (count + 1) // 2 * bool(found[0].find("middle")) for place in places], story
        )

    pattern = (
        r"(?:the )?(?:very )?(?:(?P<end>first|opening|last|final) (?P<many>\d+|couple|few) (?:of )?chapters"
        rf"|{_PLACE}(?: (?:,|and) (?:the )?{_PLACE})* chapters?)"
        rf"|chapters {COUNT}(?: (?:, and|,|and|-|to|through) {COUNT})*"
        rf"|chapter (?:number )?{COUNT}(?: (?:and|-) (?:chapter )?\d+(?= [,.?!]|$))*"
    )
    return _each(words, pattern, "PART", meaning)


def _numbers(words: Words, count: int) -> Words:
    moving = words.find(r"move|moving|put|shift|send|bring|swap|switch|bump|push|drag")
    # In "make the beach photo number 1", the noun belongs to the words before it.
    described = words.fits(rf"(?:.* )?make the \w+ {UNIT} number \w+(?: [.?!])*")
    unit = "(?:number )" if described else rf"(?:(?:{PHOTO}|{PIECE})s? (?:number )?|numbers? )"
    free = rf"\d{{1,4}}(?! {_MEASURE}(?!\S))"
    joint = rf"(?:, and|,|and|or|-|through|till{'' if moving else '|to'})"
    item = rf"(?:{unit}(?:{free}|one)|{free})"
    # In "3 to 1 and 5 to the end", or "shorten 2, 4 is fine", the last number opens another request.
    other = r"(?! (?:is|was|needs|drags|feels|seems|has|'s)(?!\S))"

    def meaning(found: Found) -> Reference | None:
        numbers = _listed(re.sub(r"\bones? (?=\d|number)", "", found[0].text))
        if found[0].find(r"(?!and|or|to|through|till|the)[a-z]+"):
            return _at(*numbers)
        counting = (
            (found[0].find("^the") and found.rest.find(rf"^\w+ {UNIT}s"))
            or found.before.fits(_COUNTS_FOLLOW)
            or found.before.find(r"we \w+ (?:about|for)$")
        )
        plural = found.rest.tags[:1] == ["NNS"] and not found.rest.find(r"^(?:needs|drags|sounds|looks|shows|rambles)")
        return None if counting or plural or not 0 < max(numbers) <= max(count + 10, 19) else _at(*numbers)

    first = rf"(?<=to )(?:{item})(?= and \d)" if moving else r"(?!)"
    pattern = rf"{first}|(?:the )?{item}(?: {joint} (?:{item})(?!\S){other}| {free}(?= (?:\d|and \d)))*"
    return _each(words, pattern, "PART", meaning)


def _places(words: Words, count: int) -> Words:
    def at(*places: int) -> Reference:
        return _at(
            *(place if place > 0 else max(count + 1 + place, 1) if place else (count + 1) // 2 for place in places)
        )

    def several(found: Found) -> Reference:
        many = (count + 1) // 2 if found["many"].text == "half" else min(number(found["many"].text), count)
        if found["end"].text == "middle":
            return at(*range((count - many) // 2 + 1, (count + many) // 2 + 1))
        opening = found["end"].text in {"first", "opening"}
        many = count - many if found["many"].text == "half" and not opening else many
        return at(*(range(1, many + 1) if opening else range(-many, 0)))

    def single(found: Found) -> Reference | None:
        bare = not found["unit"] and not found[0].find("^the")
        if not found["unit"] and found.rest.find(rf"^(?:\d+ )?{_NOT_A_PLACE}|^of {MONTH}"):
            return None
        if not found["unit"] and found.rest.tags[:1] in (["NN"], ["NNS"]) and not found.rest.find(r"^(?:needs|drags)"):
            return None
        if bare and not (found.before.fits(r"\w+|") and (found.rest or found.before.find("shorten|lock|rewrite"))):
            return None
        return (
            None
            if bare and found.rest.find(f"^(?:,|PART|we|i|off|{'|'.join(sorted(VERBS))})")
            else at(*_listed(found["list"].text.replace(" one ", " ")))
        )

    words = _each(
        words,
        rf"(?:the )?(?P<end>first|opening|middle|last|final|second(?= half)) (?P<many>[1-9]\d{{0,2}}|couple|few|half)"
        rf"(?! {_NOT_A_PLACE}(?!\S))(?:(?: of)? {UNIT}s| of STORY| of the story)?",
        "PART",
        several,
    )
    words = _each(
        words,
        rf"(?:the |that |my )?(?:very )?(?P<list>{_PLACE}(?: (?:, and|,|and|to|through) (?:the )?{_PLACE}(?! person))*)"
        rf"(?: (?P<unit>{UNIT}s?))?",
        "PART",
        single,
    )
    return _each(
        words,
        r"(?:the |that )(?:very )?(?:(?P<first>beginning|start|intro|introduction|opener)|ending|end|conclusion"
        rf"|finale|outro)(?: {PIECE})?(?: of (?:the story|it))?(?! of)|endings?|(?P<other>openings)|intro|how it"
        r" (?:(?P<opens>starts|begins|opens)|ends)",
        "PART",
        lambda found: (
            None
            if found.before.find(r"(?:an?|happy|sad|better|new)$")
            else at(1 if found["first"] or found["opens"] or found["other"] else -1)
        ),
    )


def _wholes(words: Words) -> Words:
    kinds: dict[str, tuple[str, Reference]] = {
        rf"(?:all )?(?:the (?:rest|remainder)(?: of (?:it|them|the story|the {UNIT}s))?|the others|everything else"
        rf"|(?:the )?(?:other|remaining) {UNIT}s|every other {UNIT}|anything else)": ("PART", Reference("rest")),
        r"(?:the |this |that |my |our )?(?:whole|entire|full) (?:thing|story|lot|book|text|album|piece)"
        r"|(?:the|this|my|our) (?:story|book|album)|(?:all|each|every one) of"
        rf" (?:it|them|this|these|the (?:story|{UNIT}s))|(?:it|them) all|all this(?= is| was)|(?:all (?:the |my |these"
        r" )?|the |my |these"
        rf" )(?:{PHOTO}|passage|paragraph|part|section)s(?! (?:with|of|about))|(?:each|every) {UNIT}|every(?:thing"
        r"|where)|throughout|overall|all (?:the way )?through|the lot|all(?= (?:but|except|apart)| please| [.!?]"
        r"|$)(?<!at all)(?<!is all)": ("STORY", Reference("all")),
        rf"(?:that|this|the same) {UNIT}(?! (?:with|about|where|of))|(?:those|these) (?:{UNIT}s|2)"
        r"|(?<!are )(?<!PART )both(?: of (?:them|those))?(?! PART| the| \w+ (?:photos|pics|pictures|ones|bits|parts"
        r"|passages))": (
            "PART",
            Reference("focus"),
        ),
        rf"(?:the |^)(?:next|following) {UNIT}|the {UNIT} after(?= too| as well| [.?!]|$)": (
            "PART",
            Reference("focus", step=1),
        ),
        rf"the previous (?:{PHOTO}|passage|paragraph|part|section)": ("PART", Reference("focus", step=-1)),
    }
    for pattern, (text, reference) in kinds.items():
        for found in reversed(list(words.every(pattern))):
            words = words.marked(*found.span(), text, reference)
    return words


def _contents(words: Words) -> Words:
    def meaning(found: Found) -> Reference | None:
        about = found["about"].without(rf"{ARTICLE}|'s")
        in_clothes = found["unit"].text == "one" and found.before.find(rf"(?:{BE}|am)$")
        # In "the train photo with the sunset one", the noun belongs to the words before it.
        taken = (
            found[0].find(f"^{PHOTO}")
            and found.before.find(rf"{ARTICLE} \w+(?: \w+)?$")
            and found.before.tags[-1] in {"NN", "NNS", ""}
        )
        if not about or in_clothes or taken or about.items[0].text in _NOT_CONTENT | {"PART", "STORY", "LINES"}:
            return None
        several = found["unit"].text.endswith("s") or bool(found[0].find("^(?:all|both)"))
        return Reference("content", about=about.plain.lower(), several=several)

    word = rf"(?!(?:{_AFTER_CONTENT})(?!\S))\S+"
    words = _each(
        words,
        rf"(?:(?:all|both) (?:of )?)?(?:(?:the|that|this|those|my) (?:\w+ (?={PHOTO} of))?|(?={PHOTO}s? (?:of|with)"
        rf" the))(?P<unit>{UNIT}s?) (?:with|about|of|where|when|showing|featuring|mentioning|describing|at|on|in|by"
        r"|near|from|taken (?:at|in|by)|(?:that|which) (?:has|shows|mentions|says|talks about|is about|describes))"
        rf" (?P<about>(?:(?:we|i|it|they|she|he|you) (?:{BE} )?\w+ (?:to |for |up |down )?)?(?:the \w+|QUOTE"
        rf"|{word})(?: {word}){{0,6}}?)(?: in it| in them)?(?= (?:{_AFTER_CONTENT})(?!\S)|$)",
        "PART",
        meaning,
    )
    plain = rf"(?!(?:{ARTICLE}|{BE}|{UNIT}s?|in|of|to|for|from|with|and|on|at|it|make|that|this)(?!\S))[a-z][\w']*"
    for pattern in (
        rf"(?:(?:all|both) (?:of )?(?:the )?|(?:the|that|this|those|my|our) (?:[2-9] )?)(?P<about>(?:QUOTE|{plain})"
        rf"(?: (?:and the |and )?{plain}){{0,2}}?) (?P<unit>{UNIT}s?)(?! of (?!STORY))",
        rf"(?:^|(?<=make )|(?<=shorten )|(?<=rewrite )|(?<=lock )|(?<=move )|(?<=rotate )|(?<=delete )|(?<=remove ))"
        rf"(?!(?:{'|'.join(sorted(VERBS))}|good|nice|great|lovely|just|describe) )(?P<about>{plain}) (?P<unit>{UNIT})",
    ):
        words = _each(words, pattern, "PART", lambda found: meaning(found) if _describes(found["about"]) else None)
    return words


def _describes(about: Words) -> bool:
    return about.tags[-1][:2] in {"NN", "", "JJ"} or about.tags[-1] in {"VBG", "VB", "VBN"}
