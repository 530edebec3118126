"""Requests for the style of a shelf of books, or for a collage of its sentences."""

from pydantic import JsonValue

from agent.planning.book.asking import Asked
from agent.planning.book.voicing import voicing
from agent.planning.fiction.situation import Situation
from agent.planning.vocabulary import PHOTO
from agent.planning.wish import Wish, answer
from agent.planning.words import Words
from story.shelf import ShelfBook
from tools.borrowing.choosing import meant

_SHELF = r"(?:book ?)?shel(?:f|ves)"
_BOOKS = r"(?:books|novels|writing|stories|library|collection)"
_STYLE = r"like|the way|style|styled|manner|voice|imitate|mimic|channel|copy|inspired?|inspiration|flavou?r|borrow\w*"
_COLLAGE = (
    r"collage|(?:an?|the) cut ?up|patchwork|(?:out of|from|only|with|using) (?:\w+ ){0,2}(?:sentences|lines)"
    rf" (?:\w+ )?(?:from|of|in) (?:\S+ ){{1,3}}(?:{_SHELF}|{_BOOKS})|(?:borrowed|real|actual) (?:sentences|lines)"
)
_NO_NAME = (
    r"an?|my|the|that|this|our|your|of|from|on|in|with|for|to|and|it|own|same|other|whole|like|use|borrow|make|write|me"
    r"|some|more|those|these|sentences|lines|library|collection|writing|stories|i|\d+"
)
_STOP = (
    rf"(?:stop|quit|no more|do not|no longer|enough(?: of)?|without|drop|forget|turn off|switch off|ditch|lose|no)"
    rf" (?:\S+ ){{0,5}}(?:borrow(?:ing|ed)?|{_SHELF}|imitating|(?:copying|using|following)"
    rf" (?:\S+ ){{1,3}}{_BOOKS})|^borrowing off"
)


def borrowing(asked: Asked, at: Situation) -> Wish | None:
    words = asked.words
    if own := voicing(asked, at):
        return own
    if words.find(
        rf"^(?:what|which|list|show(?: me)?) (?:\w+ ){{0,2}}(?:book ?)?shelves|^(?:what|which) .*my {_SHELF}"
    ):
        return answer("shelves", words.said)
    if asked.only_asks or (asked.tells and not words.find(_STYLE)):
        return None
    own_style = at.story.brief.shelf and words.find(r"your (?:own|normal|usual) (?:style|voice|words|way)")
    if own_style or (words.find(_STOP) and (at.story.brief.shelf or words.find(r"borrow\w*|using|following"))):
        return Wish("borrow", {"stop": True})
    if asked.declines:
        return None
    if words.find(rf"^(?:download|get|fetch|install) (?:\S+ ){{0,3}}(?:starter (?:{_SHELF}|books)|gutenberg)"):
        return Wish("borrow", {"starter": True})
    name = _name(words)
    known = meant([_as_called(book, name) for book in at.books], name) if name else []
    collage = words.find(_COLLAGE) and not words.find(rf"{PHOTO}s? collage|collage of (?:\w+ ){{0,2}}{PHOTO}s")
    if not (collage or at.commanded or _in_its_style(words, bool(known))):
        return None
    args: dict[str, JsonValue] = {"shelf": known[0] if len(known) == 1 else name} if name else {}
    where = asked.named(f"{_SHELF}|{_BOOKS}|collage")
    return Wish("borrow", args | ({"collage": True} if collage else {}), "named", where)


def _as_called(book: ShelfBook, name: str) -> ShelfBook:
    """By its genre or its author's surname. A title or a first name is too often meant otherwise: "like a pirate"."""
    surnames = [author.split()[-1] for author in book.author.split(" and ") if author.strip()]
    return book.but(title="", author=book.author if any(one.lower() in name.lower() for one in surnames) else "")


def _in_its_style(words: Words, known: bool) -> bool:
    if words.find(
        r"^(?:add|remove|delete|take out|cut|mention)|(?:less|not) like|^(?:i|we|she|he|they) (?:\w+ )?(?:like|\w+ed)",
        rf"{PHOTO}s? (?:of|with) (?:\S+ ){{1,3}}(?:{_SHELF}|{_BOOKS})",
    ):
        return False
    shelf = words.find(rf"(?:my|the|that|our|a) (?:\S+ ){{0,3}}{_SHELF}", rf"^\S+ {_SHELF}$")
    using = words.find(r"^(?:use|try|switch|write|rewrite|retell|go with)(?! about)", rf"^\S+ {_SHELF}$")
    books = words.find(rf"(?:my|our) (?:\S+ ){{0,2}}{_BOOKS}|{_BOOKS} (?:that )?i (?:added|gave|uploaded)")
    styled = words.find(_STYLE)
    return bool(
        (shelf and (using or styled))
        or ((books or known) and styled)
        or (known and using and words.find(_BOOKS))
        or words.find("^borrow")
    )


def _name(words: Words) -> str:
    """Of the shelf, as it was typed. The tool says so if there is none such."""
    word = rf"(?!(?:{_NO_NAME}|{_SHELF}|books|novels|style|collage)(?!\S))[^\s,.]+"
    name = rf"(?P<name>{word}(?: {word}){{0,2}})"
    found = words.find(
        rf"{_SHELF} (?:called|named) {name}",
        rf"{name} (?:{_SHELF}|books|novels|style|collage)",
        rf"(?:like|(?:style|manner|voice|collage) (?:of|from)|borrow from|imitate|mimic|channel|inspired by)"
        rf" (?:(?:an?|the|my|one of my) )?{name}",
    )
    return found["name"].value if found else ""
