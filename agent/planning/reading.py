"""What a clause asks for: by the rules, or from an intent that a command or the classifier names."""

from collections.abc import Callable
from dataclasses import replace

from agent.planning.clauses import Clause
from agent.planning.fiction.stages import SHOWING, STAGES
from agent.planning.finding import is_concrete, loosely
from agent.planning.rules import arranging, choosing, editing, facts, style, talk
from agent.planning.slots import READERS
from agent.planning.vocabulary import DEGREE, THAT
from agent.planning.wish import Wish, answer, arrange, revise
from agent.planning.words import Words

_SAMENESS = (
    r"PART|STORY|do|make(?= (?:the )?same)|like you did(?: PART$)?|try|apply|give|repeat|i meant|the|same"
    r"|similar(?:ly)?|likewise|ditto|thing|way|treatment|change"
    r"(?= (?:to|for|on|in) )|exactly|again|goes|needs?|could(?= do with the same)|like (?:that|this)|that|this|it|for"
    r"|to|with|on|in|and|but|,|too"
    r"|as well|also|next|instead|one"
)
"""A clause that names passages, and has no other words than these, asks for the last request once more."""


def _repeating(words: Words) -> Wish | None:
    others = words.without(_SAMENESS)
    same = words.references and not others and not words.fits(r"(?:do|try) (?:PART|STORY) again|try PART|PART PART")
    if same and (not words.find("again|like|needs?") or words.find("same|that|this|too|as well|also")):
        return Wish("repeat", scope="some")
    if (
        others.fits(r"[a-z]+")
        and words.find(r"^(?:do |same for )the \w+|^the \w+ (?:too|as well)")
        and (about := loosely(words))
    ):
        return Wish("repeat", scope="some", where=about) if is_concrete(others.text) else None
    more = words.fits(
        rf"(?:{DEGREE} |some )*(?:more|further)(?: so| still| than that)?|(?:once|same) (?:more|again)|again|not"
        r" enough|(?:try |give me )?(?:another|one more)(?: one)?"
    )
    return Wish("repeat", scope="follows") if more else None


def _refusing(words: Words) -> Wish | None:
    """ "Don't make it shorter" asks for nothing, but "don't make it so sad" does."""
    refused = words.find(
        r"^(?:do not|never|no need to|i do not want (?:you )?to) (?:make|shorten|lengthen|move|rotate|delete|remove"
        r"|undo|rename|add|lock|change|swap|cut)"
    )
    return answer("other", words.said) if refused and not words.find(r"so|too|as|up") else None


def _telling(words: Words) -> Wish | None:
    if words.find(
        r"^(?:tell|write|create|make|give|do|generate)(?: me| us)? (?:an?|the|our|my|their)"
        rf" (?:\w+ ){{0,2}}(?:story|tale|day|trip|holiday|weekend)|^(?:tell|write)(?: me| us)?(?: {THAT})?(?: up)?$"
        r"|^(?:go|start|begin|go ahead|go for it|continue|go on|carry on|keep going)$"
    ):
        return Wish("tell_album", {"wishes": words.said})
    return None


_RULES: tuple[Callable[[Words], Wish | None], ...] = (
    editing.own_text,
    choosing.choosing,
    talk.history,
    talk.interview,
    _repeating,
    editing.sentences,
    editing.titling,
    arranging.keeping,
    arranging.locking,
    _refusing,
    facts.clock,
    facts.narrator,
    talk.looking,
    editing.alternatives,
    arranging.turning,
    arranging.ordering,
    arranging.dropping,
    arranging.moving,
    editing.renaming,
    editing.removing,
    editing.adding,
    facts.correction,
    facts.who,
    facts.when_and_where,
    facts.memory,
    style.styling,
    _telling,
)
"""The more particular a rule's cue, the earlier it stands."""

FOR_THE_BOOK = {
    "suggest": ("Suggest how it goes on", Wish("suggest")),
    "illustrate": ("Add pictures", Wish("illustrate", scope="named")),
    "export": ("Make a book of it", Wish("export")),
    "export audio": ("Read it aloud", Wish("export", {"format": "audio"})),
    "export print": ("Make a PDF to print", Wish("export", {"format": "pdf", "quality": "print"})),
}
LABELS = (
    {
        "shorter": "Make it shorter",
        "longer": "Make it longer",
        "rewrite": "Write it again",
        "instruction": "Rewrite it as I said",
        "fact": "Remember this as a fact",
        "drop": "Take the photo out",
        "remove": "Leave that out of the text",
        "add": "Add that to the text",
        "rename": "Change the name",
        "narrator": "Make that the narrator",
        "audience": "Write it for that reader",
        "present": "Use the present tense",
        "fiction": "Make up a story",
        "memoir": "Keep to what happened",
        "afresh": "Write the whole story again",
        "first": "Move it to the start",
        "last": "Move it to the end",
        "swap": "Swap them",
        "rotate": "Turn the photo",
        "lock": "Lock it",
        "unlock": "Unlock it",
        "star": "Star it",
        "move": "Move it",
        "sort": "Sort the photos by time",
        "title": "Think of another title",
        "alternatives": "Show other versions",
        "undo": "Undo the last change",
        "redo": "Redo the change",
        "interview": "Ask me about the photos",
        "tell": "Write the story",
        "recaption": "Look at the photo again",
    }
    | {intent: label for intent, (label, _) in FOR_THE_BOOK.items()}
    | {intent: label for intent, (label, _) in STAGES.items() if intent not in SHOWING}
)
"""The intents that change something, apart from those of tone."""


def by_rule(clause: Clause) -> Wish | None:
    wish = (
        choosing.leaving_out(clause.words)
        or talk.small_talk(clause)
        or talk.out_of_reach(clause.words)
        or talk.question(clause)
    )
    if wish or clause.asks:
        return wish
    return next(filter(None, (rule(clause.words) for rule in _RULES)), None)


def changes(intent: str) -> bool:
    return intent in LABELS or intent.startswith("tone ")


def label(intent: str) -> str:
    return LABELS.get(intent) or f"Make it {intent.removeprefix('tone ')}"


def by_intent(intent: str, clause: Clause) -> Wish:
    words = clause.words
    if known := (STAGES | FOR_THE_BOOK).get(intent):
        return known[1]
    if intent in READERS:
        return READERS[intent](words) or revise(instruction=words.said)
    kind, _, detail = intent.partition(" ")
    wishes = {
        "shorter": revise(length="shorter"),
        "longer": revise(length="longer"),
        "tone": revise(tone=detail),
        "rewrite": revise(rewrite=True),
        "instruction": revise(instruction=words.said),
        "alternatives": revise("one", alternatives=True),
        "title": revise("none", new_title=True),
        "fact": facts.fact(words),
        "drop": arrange("remove"),
        "present": revise("named", tense="present"),
        "fiction": revise("named", mode="fiction"),
        "memoir": revise("named", mode="memoir"),
        "afresh": Wish("tell_album", {"wishes": "", "afresh": True}),
        **{action: arrange(action) for action in ("lock", "unlock", "star", "move", "sort")},
        **{tool: Wish(tool) for tool in ("undo", "redo", "interview")},
        **{tool: Wish(tool, scope="follows") for tool in ("caption", "recaption")},
        "tell": Wish("tell_album", {"wishes": words.said}),
        "ask": talk.ask(clause),
    }
    return wishes.get(kind) or answer(detail, clause.whole.said)


def by_command(name: str, words: Words) -> Wish | None:
    """`words` follow the command's name. None where it cannot do without more of them."""
    clause = Clause(words, words, False)
    if name in {"shorter", "longer"}:
        return revise("follows", **style.style_of(words.after(name)))
    if name in {"rewrite", "alternatives", "lock", "unlock", "move", "swap", "rotate", "describe", "interview", "undo"}:
        return by_rule(replace(clause, words=words.after(name), whole=words.after(name)))
    if name == "redo":
        return Wish("redo", {"steps": int(words.text) if words.fits(r"[1-9][0-9]{0,2}") else 1})
    if name == "title":
        return revise("none", title=words.value) if words else revise("none", new_title=True)
    if name == "tell":
        return by_intent("tell", clause)
    return _with_words(name, clause) if words else None


def _with_words(name: str, clause: Clause) -> Wish | None:
    words = clause.words
    free = words.without(r"(?:(?:in|for|to|from) )?(?:PART|STORY)")
    match name:
        case "tone":
            return revise(tone=free.said) if free else None
        case "rename":
            return editing.renaming(words.after("rename"))
        case "add":
            return editing.adding(words.after("add")) or (revise("named", add=free.value) if free else None)
        case "remove":
            rules = (editing.sentences, arranging.dropping, editing.removing)
            return next(filter(None, (rule(words.after("remove")) for rule in rules)), None)
        case "remember":
            rules_ = (facts.clock, facts.narrator, facts.correction, facts.who, facts.when_and_where, facts.fact)
            return next(wish for rule in rules_ if (wish := rule(words)) and wish.tool == "remember")
    return talk.ask(clause)
