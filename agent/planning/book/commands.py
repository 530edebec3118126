"""What follows a slash command for one of the tools of this package."""

from dataclasses import replace

from agent.planning import references
from agent.planning.book import exporting
from agent.planning.book.asking import Asked
from agent.planning.book.borrowing import borrowing
from agent.planning.book.dedicating import with_dedication
from agent.planning.book.illustrating import illustrating
from agent.planning.book.rating import rated
from agent.planning.book.suggesting import suggesting
from agent.planning.book.voicing import voicing
from agent.planning.clauses import Clause
from agent.planning.fiction.situation import Situation
from agent.planning.fiction.stages import call
from agent.planning.wish import Wish
from agent.planning.words import Words


def by_command(name: str, words: Words, at: Situation) -> Wish | None:
    """`words` follow the command's name. None where they cannot be read."""
    if name == "suggest":
        return _suggest(words, at)
    if name == "rate":
        found = rated(words.typed, expected=True, is_request=lambda _: False)
        return Wish("rate", found.args) if found else call("rate", comment=words.typed.strip())
    at = replace(at, commanded=True)
    if name == "take":
        wish = suggesting(_asked("take", words, at), at)
        return wish if wish and "take" in wish.args else None
    if name == "export":
        return _export(with_dedication(words), at)
    return _illustrate(words, at) if name == "illustrate" else _borrow(name, words, at)


def _asked(lead: str, words: Words, at: Situation) -> Asked:
    marked = references.mark(words.after(lead), at.story)
    return Asked(Clause(marked, marked, False), words.after(lead))


def _suggest(words: Words, at: Situation) -> Wish:
    if titled := words.fits(r"(?:title|called) (?:[.,] )?(?P<title>.+)"):
        return call("suggest", title=titled["title"].value)
    cues = {"best": "best", "ending": "end|endings?", "opening": "random|opening", "new_passage": "new(?: \\w+)?"}
    left = words.without("|".join([*cues.values(), "an?|the|for|in|ideas|[,.]"]))
    marked = references.mark(left, at.story)
    if left and not marked.fits("PART"):
        return call("suggest", add=words.typed.strip())
    return Wish("suggest", {name: True for name, cue in cues.items() if words.find(cue)}, "named", marked.references)


def _export(words: Words, at: Situation) -> Wish | None:
    wish = exporting.exporting(_asked("export as", words, at), at)
    if not wish or (words and not (wish.args or wish.scope == "one")):
        return None if words else Wish("export")
    first, *more = exporting.merged([wish], at)
    return replace(first, also=tuple(more))


def _illustrate(words: Words, at: Situation) -> Wish | None:
    cues = {"another": "another|again|different", "remove": "remove|none|off|no"}
    flags = {name: True for name, cue in cues.items() if words.find(cue)}
    if words.fits("original"):
        return call("illustrate", look="original")
    asked = _asked("illustrate", words.without("|".join(cues.values())), at)
    wish = illustrating(asked, replace(at, uploads=())) or Wish("illustrate", {}, "named", asked.named())
    left = asked.clause.words.without("illustrate|PART|STORY|for|in|[,.]")
    if left.fits("library|painter"):
        return replace(wish, args={"source": left.text, **flags})
    free = {"wish": left.said} if left and not wish.args else {}
    return replace(wish, args={**wish.args, **flags, **free}, scope="some" if "another" in flags else wish.scope)


def _borrow(name: str, words: Words, at: Situation) -> Wish | None:
    if words.fits("stop|off|none|no"):
        return call("borrow", stop=True)
    if name == "borrow" and (own := voicing(_asked("use", words, at), at)):
        return own
    asked = _asked(name, words, at)
    wish = borrowing(asked, at)
    left = asked.clause.words.without("borrow|collage|PART|STORY|for|in|from|my|the|shelf|books|[,.]")
    return replace(wish, args={"shelf": left.value, **wish.args}) if wish and wish.tool == "borrow" and left else wish
