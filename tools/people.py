"""Finding the people in what the user wrote."""

import re
from collections.abc import Iterator

from story.story import Brief, Person
from story.text import sentences, words
from tools.language.kin import OWN_IF_POSSESSED, RELATIVES
from tools.language.lexicon import lemmas, singular, usual_tag
from tools.language.tagging import Token, tagged

_CALENDAR = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march september october november"
    " december july christmas easter halloween thanksgiving".split()
)
_COMPANY = frozenset({"we", "our", "us", "we're", "we'd", "we've"})


def with_people(brief: Brief, text: str) -> Brief:
    """What the text says of someone outranks what was known."""
    people = {person.name or person.relation: person for person in brief.people}
    # "Ana is my cousin, not my sister" introduces her as "my cousin Ana" does.
    told = re.sub(r",? not (?:my|our) \w+", "", text)
    told = re.sub(
        r"\b(\w+)(?: is|'s|’s)(?: actually| really)? ((?:my|our) (?:\w+ )??\w+)(?=\s*(?:[,.!]|$))", _introduced, told
    )
    for person in people_in(told):
        old = people.get(key := person.name or person.relation)
        if old:
            people[key] = old.but(relation=person.relation or old.relation, along=old.along or person.along)
        elif person.name != brief.narrator or not person.name:
            unnamed = people.pop(person.relation, None)
            if person.name or not any(other.relation == person.relation for other in people.values()):
                people[key] = person.but(along=person.along or bool(unnamed and unnamed.along))
    company = brief.company or any(word.lower() in _COMPANY for word in words(text))
    return brief.but(people=tuple(people.values()), company=company)


def _introduced(found: re.Match[str]) -> str:
    return found[0] if usual_tag(found[1].lower()) in {"PRP", "DT", "IN"} else f"{found[2]} {found[1]}"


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
