"""Reading the standing wishes out of what the user wrote."""

import re
from collections.abc import Iterator

from story.story import Brief, Person
from story.text import sentences, words
from tools.language.kin import OWN_IF_POSSESSED, RELATIVES
from tools.language.lexicon import lemmas, singular, usual_tag
from tools.language.tagging import Token, tagged

_TONES = {
    "funny and light-hearted": r"funn(?:y|ier)|humou?r(?:ous)?|silly|witty|comic\w*|jok\w+|light-?hearted|playful",
    "quiet and sombre": r"sad(?:der)?|somb(?:re|er)|melanchol\w+|grie\w+|funeral|passed away|died|in memory of|solemn"
    r"|(?:hard|difficult|terrible|awful|tough|rough|worst) (?:day|week|month|year|time)|lost (?:our|my|everything)",
    "poetic": r"poetic|lyrical|dreamy",
    "dramatic": r"dramatic|epic|exciting|thrilling|suspense\w*",
    "spooky": r"spooky|scary|creepy|eerie",
    "warm and tender": r"warmer|tender|heartfelt|romantic|sentimental|nostalgic",
    "cheerful": r"cheerful|upbeat|joyful|happier",
    "plain and factual": r"factual|matter.of.fact|formal|serious",
}
_FICTION = (
    r"fiction\w*|fairy.?tale|bedtime story|fantasy|fable|make (?:something|it|one|a story) up|made.up|ghost story"
)
_CHILD = r"bedtime|for (?:a |my |our |the )?(?:little |young |small )?(?:\w+.years?.old|kids?|child(?:ren)?|toddlers?)"
_CALENDAR = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march september october november"
    " december july christmas easter halloween thanksgiving".split()
)
_COMPANY = frozenset({"we", "our", "us", "we're", "we'd", "we've"})


def with_wishes(brief: Brief, text: str, photos: int) -> Brief:
    """The brief after this message, for a story of that many photos."""
    if not (text := " ".join(text.split())):
        return brief

    def has(pattern: str) -> bool:
        return any(
            not re.search(r"\b(?:not|no|less|never|don't|nothing)\b(?: \w+){0,3} $", text[: found.start()].lower())
            for found in re.finditer(rf"\b(?:{pattern})\b", text, re.IGNORECASE)
        )

    people = {person.name or person.relation: person for person in (*people_in(text), *brief.people)}
    return brief.but(
        about=brief.about if text in brief.about else f"{brief.about} {text}".strip(),
        people=tuple(people.values()),
        company=brief.company or any(word.lower() in _COMPANY for word in words(text)),
        mode="fiction" if has(_FICTION) else "memoir" if has("memoir|true story") else brief.mode,
        tone=next((tone for tone, pattern in _TONES.items() if has(pattern)), brief.tone),
        audience="a young child" if has(_CHILD) else brief.audience,
        person=next((p for p in ("first", "second", "third") if has(f"{p}.person")), brief.person),
        tense=next((tense for tense in ("past", "present") if has(f"{tense}.tense")), brief.tense),
        words=_length(text, photos) or brief.words,
    )


def _length(text: str, photos: int) -> int | None:
    if found := re.search(
        r"(\d[\d,]{0,6})[ -]words?\b( (?:each|per|for each|a photo|a passage))?", text, re.IGNORECASE
    ):
        count = int(found[1].replace(",", ""))
        each = found[2] or re.search(r"\b(?:each|every) (?:passage|photo|part|picture)", text, re.IGNORECASE)
        return min(max(count if each else count // max(photos, 1), 12), 300)
    told = r"(?:story|passages?|one|version)"
    if re.search(rf"\b(?:(?:keep|make) (?:it|them) (?:\w+ )?(?:short|brief)|(?:very short|brief) {told})", text, re.I):
        return 30
    return 110 if re.search(rf"\b(?:make (?:it|them) long|(?:long|detailed) {told})", text, re.I) else None


def people_in(text: str) -> list[Person]:
    return [person for sentence in sentences(text) for person in _people(tagged(sentence))]


def _people(tokens: list[Token]) -> Iterator[Person]:
    index = 0
    along = False
    while index < len(tokens):
        token = tokens[index]
        along = (
            token.lower == "with"
            or (along and token.lower in {"and", ",", "&", "my", "our", "the"})
            or (along and token.tag == "JJ")
            or (along and (_is_tie(tokens, index) or _is_name(token)))
        )
        relation = token.lower if _is_tie(tokens, index) else ""
        start = index + bool(relation)
        start += bool(relation) and [t.text for t in tokens[start : start + 1]] == [","]
        end = start
        while end < len(tokens) and _is_name(tokens[end], loosely=bool(relation) and end == start):
            end += 1
        name = " ".join(t.text if not t.text.islower() else t.text.capitalize() for t in tokens[start:end])
        after = [t.lower for t in tokens[end : end + 2]]
        before = [t.lower for t in tokens[max(0, index - 3) : index] if t.lower not in {"my", "our"}][-2:]
        beside_me = after in (["and", "i"], ["and", "me"]) or before == ["me", "and"]
        owner = after[:1] == ["'s"]
        if relation or (name and (along or beside_me or owner)):
            yield Person(name=name, relation=relation, along=(along or beside_me) and not owner)
            index = max(end, index + 1)
        else:
            index += 1


def _is_tie(tokens: list[Token], index: int) -> bool:
    word = singular(tokens[index].lower)
    owned = any(token.lower in {"my", "our", "the", "with"} for token in tokens[max(0, index - 3) : index])
    return owned and tokens[index].tag != "NNP" and (word in RELATIVES or word in OWN_IF_POSSESSED)


def _is_name(token: Token, loosely: bool = False) -> bool:
    """`loosely` also takes a name that was typed without its capital."""
    if token.lower in _CALENDAR or not token.text[0].isalpha():
        return False
    if token.tag == "NNP" or token.text.upper() == token.text.lower():
        return True
    return loosely and not lemmas(token.lower) and usual_tag(token.lower) in {None, "NNP", "FW"}
