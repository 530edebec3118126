"""A message's requests about the book, among its others."""

from collections.abc import Sequence
from dataclasses import replace

from agent.planning import clauses, references
from agent.planning.book import exporting, voicing
from agent.planning.book.asking import Asked
from agent.planning.book.borrowing import borrowing
from agent.planning.book.dedicating import with_dedication
from agent.planning.book.illustrating import LOOKS, illustrating
from agent.planning.book.suggesting import starting, suggesting
from agent.planning.clauses import Clause
from agent.planning.fiction import reading as fiction
from agent.planning.fiction import tales
from agent.planning.fiction.reading import Request
from agent.planning.fiction.situation import Situation
from agent.planning.reading import by_rule as by_other_rule
from agent.planning.vocabulary import VERBS
from agent.planning.wish import Wish, either
from agent.planning.words import Words

TOOLS = frozenset({"suggest", "borrow", "illustrate", "export", "rate"})
_ASIDE = (
    rf"(?:as|in|into) (?:an? )?(?:{'|'.join(exporting.FORMATS.values())})|with (?:some )?(?:\w+ )?(?:pictures"
    r"|illustrations)"
    r"|(?:like|in the style of|using|from) (?:my|the) (?:\S+ ){0,3}(?:shelf|books)"
)
"""What a request for a story may end with."""
_AGAIN = (
    r"(?:(?:give me|show me|try|find|get) )?(?:another|a different|a new|one more)(?: one| go| try)?|(?:try )?again"
    r"|(?:try )?something (?:else|different)|not (?:that|this) one"
)
_MOST_CUTS = 12
_IDLE = Wish("answer", {"topic": "other"})
"""Gives way to any other call."""


def requests(words: Words, at: Situation) -> list[Request]:
    """Empty where no rule of this package knows any of it. Clauses without a wish are for the other rules."""
    if begun := starting(words, at):
        return [(Clause(words[:0], words, False), begun)]
    words = with_dedication(_without_endings_dots(words))
    found: list[Request] = []
    for clause in clauses.split(references.mark(words, at.story)):
        for piece in _pieces(clause, words, at):
            found.append((piece, wish := by_rule(piece, words, at)))
            at = at.after(wish)
            if not wish and not at.uploads and piece.words.find("illustrated") and _asks_for_a_tale(piece.words, at):
                found.append((Clause(words[:0], words[:0], False), Wish("illustrate")))
    if not any(wish for _, wish in found):
        return []
    later = at.uploads or words.find(voicing.LATER) or any(_goes_on(*request, words, at) for request in found)
    if later and at.story.passages:
        found = [(clause, _for_later(wish)) for clause, wish in found]
    return _merged([(clause, wish or _passed_over(clause, words, at)) for clause, wish in found], at)


def by_rule(clause: Clause, message: Words, at: Situation) -> Wish | None:
    asked = Asked.of(clause, message)
    if _asks_for_a_tale(asked.words, at):
        return None
    if asked.words.fits(_AGAIN) and (again := _once_more(at)):
        return again
    rules = (suggesting, borrowing, illustrating, exporting.exporting)
    wish = next(filter(None, (rule(asked, at) for rule in rules)), None)
    if wish and wish.tool == "illustrate" and asked.words.find(*exporting.FORMATS.values()):
        book = exporting.exporting(asked, at)
        return book if at.story.album() and "look" not in wish.args else replace(wish, also=(book,) if book else ())
    return wish


def unread(found: Sequence[Request], words: Words) -> str:
    """The message without its requests about the book. All else keeps its place, with spaces between."""
    text = words.typed
    for clause, wish in found:
        if wish and clause.whole and not clause.whole.unmarked().find(rf"(?:our|my) (?:\S+ ){{0,3}}{tales.OCCASION}"):
            start, end = clause.whole.items[0].start, clause.whole.items[-1].end
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def with_the_others(found: Sequence[Request], words: Words, at: Situation) -> list[Request]:
    """With the other clauses as the rules for fiction read them, where they do."""
    others = [clause for clause, wish in found if not wish and clause.whole]
    spans = [(clause.whole.items[0].start, clause.whole.items[-1].end) for clause in others]
    left = tuple(word for word in words.items if any(start <= word.start < end for start, end in spans))
    invented = fiction.requests(Words(unread(found, words), left), at) if left else []
    if not invented:
        return list(found)
    first = [(clause, wish) for clause, wish in found if wish and (wish.tool == "borrow" or "take" in wish.args)]
    return [*first, *invented, *(request for request in found if request[1] and request not in first)]


def _goes_on(clause: Clause, wish: Wish | None, message: Words, at: Situation) -> bool:
    """It asks for new text, so a voice is meant for that and not for what is written."""
    if wish:
        return wish.tool == "suggest"
    words = Asked.of(clause, message).words
    return bool(words) and (_asks_for_a_tale(words, at) or bool(words.find("^(?:continue|go on|keep going)|next")))


def _for_later(wish: Wish | None) -> Wish | None:
    own = wish and wish.args.get("own_voice") and not wish.where
    return replace(wish, args=wish.args | {"later": True}) if wish and own else wish


def _without_endings_dots(words: Words) -> Words:
    """No sentence ends in "a .docx"."""
    dots = {found[0].items[0] for found in words.every(r"\.(?= (?:pdf|epub|docx|html|md|mp)(?!\S))")}
    kept = (word for word in words.items if word not in dots or words.typed[word.end].isspace())
    return Words(words.typed, tuple(kept))


def _passed_over(clause: Clause, message: Words, at: Situation) -> Wish | None:
    """For what only leads up to the request: "meh", "not a PDF", "Dad can't see well"."""
    asked, other = Asked.of(clause, message), by_other_rule(clause)
    if asked.words.fits("(?:use|take|add|keep) (?:it|that)(?: one)?") and any("take" in one.args for one in at.read):
        return _IDLE
    if not at.story.passages or at.uploads or not asked.words or asked.named() or asked.words.items[0].text in VERBS:
        return None
    refused = asked.declines and asked.words.find(*exporting.FORMATS.values())
    grumble = (other.args == {"rewrite": True} if other else len(asked.words) < 3) and any(
        wish.tool == "suggest" for wish in at.read
    )
    reason = (
        other
        and "fact" in other.args
        and asked.words.find(r"can not|eyes\w*|blind|(?:does|do) not (?:have|read)|has an?|prefers")
    )
    return _IDLE if refused or grumble or reason else None


def _asks_for_a_tale(words: Words, at: Situation) -> bool:
    """ "Make me a book" does not, where there is a story to make it of."""
    plain = words.without(
        r"\S+ \S+(?= shelf| books)|book(?! (?:about|where))|story(?= together| out of"
        r"| from (?:\S+ ){0,3}(?:sentences|books|shelf))"
    )
    return not words.find("collage|cut up|sounds?|reads?") and tales.is_request(plain) and tales.asks_for_one(plain, at)


def _once_more(at: Situation) -> Wish | None:
    if at.read and at.read[-1].args.get("another"):
        return at.read[-1]
    last = at.previous[-1] if at.previous else None
    if last and last.name == "borrow" and not last.args.get("stop"):
        return Wish("borrow", last.args)
    if not last or last.name != "illustrate":
        return None
    if "look" in last.args:
        looks = [look for look in (*LOOKS, "original") if look != last.args["look"]]
        return either(*((f"{look.capitalize()} look", Wish("illustrate", {"look": look})) for look in looks))
    kept = {name: value for name, value in last.args.items() if name in {"wish", "source"}}
    return Wish("illustrate", kept | {"another": True}, "some")


def _pieces(clause: Clause, message: Words, at: Situation) -> list[Clause]:
    """Cut where one part is about the book and the next asks for something else."""
    if voiced := _around_the_voice(clause, message, at):
        return [piece for part in voiced for piece in _pieces(part, message, at)]
    phrases = clauses.phrases(clause)
    for cut in range(1, min(len(phrases), _MOST_CUTS)):
        left, right = clauses.joined(phrases[:cut]), clauses.joined(phrases[cut:])
        first, second = _tool(left, message, at, leads=True), _tool(phrases[cut], message, at, leads=False)
        if first and second and (first != second or first == "suggest") and {first, second} & TOOLS:
            return [*_pieces(left, message, at), *_pieces(right, message, at)]
    if len(phrases) > 1 and not by_rule(clause, message, at) and _stands_alone(phrases[-1], message, at):
        return [clauses.joined(phrases[:-1]), phrases[-1]]
    plain = Asked.of(clause, message).words
    if (aside := plain.find(_ASIDE)) and _asks_for_a_tale(aside.before, at):
        return _cut_at(clause, aside[0].items[0].start)
    return [clause]


def _cut_at(clause: Clause, place: int) -> list[Clause]:
    """`place` counts the characters that were typed. An empty side is left out."""
    whole = clause.whole
    cut = sum(word.start < place for word in whole.items)
    return [clauses.joined([replace(clause, whole=part)]) for part in (whole[:cut], whole[cut:]) if part]


def _around_the_voice(clause: Clause, message: Words, at: Situation) -> list[Clause]:
    """In two, where it begins or ends with a wish for the user's voice and asks for some writing besides."""
    asked = Asked.of(clause, message)
    aside = rf"(?:(?:,|and|but) )*(?:(?:re)?(?:write|tell|make) it )?(?:{voicing.ASIDE})"
    found = asked.words.find(rf"{aside}(?: ,| please)*$", rf"^{aside} ,")
    if not found or len(found[0]) == len(asked.words) or asked.declines or voicing.voicing(asked, at):
        return []
    if voicing.is_content(found.before, found[0]):
        return []
    parts = _cut_at(clause, found[0].items[0].start if found.before else found[0].items[-1].end)
    other = parts[0 if found.before else -1]
    opening = at.uploads or not (at.story.passages or at.together or at.awaits_answer)
    writes = opening or _tool(other, message, at, leads=False) in {"imagine", "revise", "suggest"}
    return parts if len(parts) == 2 and (writes or _goes_on(other, None, message, at)) else []


def _stands_alone(phrase: Clause, message: Words, at: Situation) -> bool:
    """A request after its reason: "Dad's eyes are bad, can he listen to it?"."""
    asking = phrase.whole.find(r"\?$|please|^(?:(?:,|so) )+(?:i (?:want|need|would)|give|make|read|can|could)")
    return bool(asking and by_rule(phrase, message, at))


def _tool(clause: Clause, message: Words, at: Situation, leads: bool) -> str:
    """Which one the clause plainly asks for."""
    if wish := by_rule(clause, message, at):
        return wish.tool
    if not clause.words:
        return ""
    if _asks_for_a_tale(Asked.of(clause, message).words, at):
        return "imagine"
    other = by_other_rule(clause)
    plain = leads or clause.words.items[0].text in VERBS
    return other.tool if other and plain and other.tool in {"revise", "arrange", "undo", "redo"} else ""


def _merged(found: Sequence[Request], at: Situation) -> list[Request]:
    """All that is said about one thing is one call, and the book is made last."""
    merged: list[Request] = []
    books: list[tuple[Clause, Wish]] = []
    for clause, wish in found:
        books += [(clause, one) for one in ((wish, *wish.also) if wish else ()) if one.tool == "export"]
        if wish and wish.tool == "illustrate":
            wish = replace(wish, also=())
        last = merged[-1][1] if merged else None
        if wish and last and _is_one(last, wish):
            both = replace(last if last.where else wish, args=last.args | wish.args)
            merged[-1] = (clauses.joined([merged[-1][0], clause]), both)
        elif not (wish and wish.tool == "export"):
            merged.append((clause, wish))
    # An offer lapses with any change, so in "continue, but make it scarier" it comes after the change.
    merged.sort(key=lambda request: _only_offers(request[1]))
    if not books:
        return merged
    first, *more = exporting.merged([wish for _, wish in books], at)
    # The clauses are kept apart, so that none that stands between them is taken for read.
    said = [(replace(clause, words=clause.words[:0]), _IDLE) for clause, _ in books[1:]]
    return [*merged, *said, (books[0][0], replace(first, also=tuple(more)))]


def _only_offers(wish: Wish | None) -> bool:
    return bool(wish and wish.tool == "suggest" and wish.args.keys() <= {"photos", "best", "ending"})


def _is_one(first: Wish, second: Wish) -> bool:
    if first.tool != second.tool or first.tool not in TOOLS or "take" in first.args.keys() | second.args.keys():
        return False
    clashes = any(first.args[name] != second.args[name] for name in first.args.keys() & second.args.keys())
    elsewhere = first.where and second.where and first.where != second.where
    return not (clashes or elsewhere or ("remove" in first.args) != ("remove" in second.args))
