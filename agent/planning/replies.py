"""Messages that answer an open question: the planner's own, or the interview's."""

import re
from collections.abc import Sequence

from agent.planning.clauses import Clause
from agent.planning.focus import last_calls, photos_of
from agent.planning.reading import by_rule
from agent.planning.vocabulary import ORDINAL, ORDINALS, UNIT, VERBS, ordinal
from agent.planning.words import Words
from story.turn import Choice, ToolCall, Turn

_FILLER = (
    r"[,.!?]|please|thanks|oh|um|sorry|i (?:mean|meant|want|said|will take|like|prefer)|(?:let us )?go with|use"
    rf"|take|pick|choose|the|{UNIT}|number|option|version|just|of (?:them|those|course)|it is"
)
_YES = r"yes|yeah|yep|yup|sure|okay|y|do it|go ahead|go on|right|correct|that"
_NO = r"(?:no|nope|nah|neither|none|nothing|cancel|never mind|forget it|leave it|no matter)(?: .{0,12})?"


def chosen(words: Words, marked: Words, earlier: Sequence[Turn]) -> tuple[ToolCall, ...] | None:
    """The calls of the choice that was typed instead of pressed. `marked` has its references marked."""
    turn = earlier[-1] if earlier else None
    bare = words.without(_FILLER) or words.without(r"[,.!?]|the")
    if turn is None or not turn.choices:
        return _alternative(bare, earlier)
    choices = turn.choices
    if calls := by_whole_label(words.typed, earlier):
        return calls
    if bare.fits(_NO) and not turn.calls and not bare.find(r"\d+"):
        return (ToolCall(name="answer", args={"topic": "other", "text": words.said}),)
    if bare.fits(rf"(?:{_YES})(?: (?:{_YES}))*"):
        return _agreed(bare, turn)
    bare = bare.without(rf"^(?:{_YES}|no)(?= )|^(?:yes|yeah|no)")
    if any(call.name == "multi_writer" for call in turn.calls):  # A number is a candidate's, and no button's.
        return None
    return _by_number(bare, marked, choices) or _by_label(bare, choices)


def _agreed(bare: Words, turn: Turn) -> tuple[ToolCall, ...] | None:
    """A download takes a plain yes, to a reply that has offered it."""
    first, *others = turn.choices
    downloads = any(call.args.get("starter") for call in first.calls)
    if downloads and not ("download" in turn.reply and bare.find("yes|yeah|yep|yup|sure|y|do it|go ahead")):
        return None
    return first.calls if not others or first.label.startswith("Yes") else None


def by_whole_label(text: str, earlier: Sequence[Turn]) -> tuple[ToolCall, ...] | None:
    choices = earlier[-1].choices if earlier else ()
    return next((choice.calls for choice in choices if choice.label.casefold() == text.strip().casefold()), None)


def is_yes(words: Words) -> bool:
    return bool(words.without(_FILLER).fits(rf"(?:{_YES})(?: (?:{_YES}))*"))


def _by_number(bare: Words, marked: Words, choices: Sequence[Choice]) -> tuple[ToolCall, ...] | None:
    single = {
        int(found[1]): choice for choice in choices if (found := re.match(r"(?:Photo|Scene) (\d+)[^;]*$", choice.label))
    }
    if bare.fits(r"both|all|each|all \d+|everything|every") and single:
        return _for_photos(list(single), list(single.values()))
    listed = [choice for choice in choices if choice.label not in {"Both", "All of them"}]
    if place := bare.fits(rf"(?P<nth>{ORDINAL})|former|earlier|(?P<last>last|latter|later)"):
        at = len(listed) if place["last"] else ordinal(place["nth"].text) if place["nth"] else 1
        if 0 < at <= len(listed) and not (single and marked.said.lower().endswith(("photo", "passage", "picture"))):
            return listed[at - 1].calls
        return _for_photos([at], list(single.values())) if single else None
    if not bare.fits(r"(?:\d{1,4}|one)(?: (?:and )?\d{1,4})*"):
        return None
    numbers = [int(digits) for digits in re.findall(r"\d+", bare.text)] or [1]
    if single:
        return _for_photos(numbers, list(single.values()))
    placed = any("to" in call.args for call in choices[0].calls)
    return choices[numbers[0] - 1].calls if 0 < numbers[0] <= len(choices) and not placed else None


def _for_photos(numbers: list[int], choices: Sequence[Choice]) -> tuple[ToolCall, ...] | None:
    """Also for a photo that has no button: the calls of one that has, with the number changed."""
    own = int(re.findall(r"\d+", choices[0].label)[0])
    if same := [
        choice for choice in choices if len(numbers) == 1 and re.match(rf"(?:Photo|Scene) {numbers[0]}\b", choice.label)
    ]:
        return same[0].calls
    if len(choices[0].calls) != len(choices[-1].calls):
        return None
    calls = []
    for call, other in zip(choices[0].calls, choices[-1].calls, strict=True):
        if call != other and photos_of(call) == photos_of(other):
            return None
        photos = [new for old in photos_of(call) for new in (numbers if old == own else [old])]
        calls.append(call if call == other else call.but(args=call.args | {"photos": list(dict.fromkeys(photos))}))
    return tuple(calls)


def _by_label(bare: Words, choices: Sequence[Choice]) -> tuple[ToolCall, ...] | None:
    wanted = set(bare.without("with|to|at|in|by|it|a|of").text.replace("beginning", "start").split())
    fitting = [choice for choice in choices if wanted <= set(re.findall(r"\w+", choice.label.lower()))]
    return fitting[0].calls if wanted and len(fitting) == 1 else None


def _alternative(bare: Words, earlier: Sequence[Turn]) -> tuple[ToolCall, ...] | None:
    offered = [call for call in last_calls(earlier) if call.args.get("alternatives")]
    if not offered or not bare.fits(rf"[1-9]|{'|'.join(ORDINALS)}|[1-9](?:st|nd|rd|th)"):
        return None
    which = int(bare.text) if bare.text.isdecimal() else ordinal(bare.text)
    return (ToolCall(name="revise", args={"photos": offered[-1].args.get("photos"), "choose": which}),)


def in_interview(text: str, clauses: Sequence[Clause]) -> ToolCall | None:
    """None for a message that is plainly a request."""
    first = next((clause for clause in clauses if clause.words), None)
    words = first.words if first else None
    only = sum(bool(clause.words) for clause in clauses) == 1
    if words and words.find(
        r"^(?:stop|quit|cancel|finish|end)(?: (?:here|it|there|asking.*|the \w+|interview\w*))?$"
        r"|^(?:that is |i have had )?enough(?: \w+){0,2}$|^no more(?: questions)?$"
        r"|^(?:i am |we are |all )?(?:done|finished)(?: \w+){0,2}$|^that (?:is all|will do|is it)(?: for)?$"
    ):
        return ToolCall(name="interview", args={"stop": True}) if only or len(text) < 60 else None
    skip = (
        r"(?:skip|pass|next|move on)(?: on)?(?: (?:PART|it|this|that|one|photo|question))?"
        r"|(?:i )?(?:really )?(?:do|can) not (?:really )?(?:know|remember|recall)(?: \w+)?|no (?:idea|clue|comment)"
        r"|(?:i am )?not sure|nothing(?: \w+){0,3}|no|nope|continue|go on"
    )
    if (
        words
        and all(
            clause.words.fits(skip) or not clause.words or clause.words.fits(rf"{skip}(?: , (?:{skip}))+")
            for clause in clauses
        )
    ) or (words and words.plain.startswith("the next")):
        return ToolCall(name="interview")
    return None if first and is_request(first) else ToolCall(name="interview", args={"answer": text})


def is_request(clause: Clause) -> bool:
    """Plainly so, where an answer is expected."""
    wish, words = by_rule(clause), clause.words
    commanding = words.items[0].text in VERBS or words.find(r"^(?:PART|STORY|shorter|longer|help)")
    return bool((clause.asks and clause.whole.find(r"\?")) or (wish and commanding and wish.tool != "remember"))
