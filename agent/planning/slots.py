"""A clause's arguments once its intent is known, when they need no cue around them. None where they are not there."""

from collections.abc import Callable
from dataclasses import replace

from agent.planning.finding import loosely
from agent.planning.rules import arranging, facts, style
from agent.planning.vocabulary import ARTICLE, BE, MONTH, THAT
from agent.planning.wish import Wish, arrange, remember, revise
from agent.planning.words import Words

_ADDING = (
    r"mention\w*|includ\w+|add\w*|say|said|put in|missing|miss\w*|forgot\w*|left out|nothing|not a word|know|told"
    r"|room for|where is|where are|what happened to"
)


def names(words: Words) -> list[Words]:
    """Only those typed with a capital: any slip in lower case looks like a name."""
    each = (words[at : at + 1] for at in range(len(words)))
    return [word for word in each if word.said.istitle() and facts.is_name(word) and not word.fits(MONTH)]


def _renaming(words: Words) -> Wish | None:
    """Which of the two is the old one is for the story to say."""
    pair = [found[0] for found in words.every("QUOTE")] or names(words)
    return revise("named", old=pair[0].value, new=pair[1].value) if len(pair) == 2 else None


def _narrator(words: Words) -> Wish | None:
    return remember("none", narrator=who[0].said) if len(who := names(words)) == 1 < len(words) else None


def _audience(words: Words) -> Wish | None:
    found = words.find(style.READER)
    return replace(revise("named", audience=found[0].said), where=words.references) if found else None


def _adding(words: Words) -> Wish | None:
    bare = words.without(r"(?:in|to|from|into) (?:PART|STORY)|anywhere|somewhere|at all")
    found = bare.find(
        rf"^(?P<what>{ARTICLE} \w+(?: \w+)?) (?:{BE}|should|deserves?|needs?|ought|must|got|has)",
        rf"(?:{_ADDING}) (?:(?:{_ADDING}|of|(?:a \w+|\w+thing) (?=about)|about|that|to|in) ?)*(?<="
        rf" )(?P<what>(?!{THAT}$).+)",
    )
    return revise("named", add=found["what"].value) if found else None


def _removing(words: Words) -> Wish | None:
    return revise("named", remove=thing[0].about) if (thing := loosely(words)) else None


def _moving(to: int) -> Callable[[Words], Wish]:
    def move(words: Words) -> Wish:
        own = [found for found in words.references if found.kind != "all"][:1]
        return replace(arrange("move", to=to), where=tuple(own) or loosely(words, any_noun=True) or None)

    return move


READERS: dict[str, Callable[[Words], Wish | None]] = {
    "rename": _renaming,
    "narrator": _narrator,
    "audience": _audience,
    "add": _adding,
    "remove": _removing,
    "first": _moving(1),
    "last": _moving(-1),
    "rotate": lambda words: arrange("rotate", degrees=arranging.degrees(words)),
    "swap": lambda words: arrange("swap") if sum(len(r.numbers) or 1 for r in words.references) == 2 else None,
}
