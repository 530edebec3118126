"""Telling the user's own text for the story from a request about it."""

import re
from dataclasses import replace

from agent.planning import clauses, reading, references, spelling
from agent.planning.book.asking import Asked
from agent.planning.clauses import Clause
from agent.planning.fiction.situation import Situation
from agent.planning.fiction.stages import call
from agent.planning.vocabulary import PHOTO, VERBS
from agent.planning.wish import Wish
from agent.planning.words import Words
from story.text import sentences, word_count

_GOING_ON = (
    r"(?:continue|carry on|go on|keep going|keep writing|pick (?:it )?up|take it)(?: (?:it|this|that|the story|my story"
    r"|writing))?(?: (?:from )?(?:t?here|this))?"
)
_LEAD = re.compile(
    rf"(?P<lead>[^:\n.]{{0,60}}?\b(?:(?P<going>{_GOING_ON}(?: from)?|(?:finish|complete) (?:this|my)(?: \w+)?|my turn"
    r"|what (?:comes|happens) (?:next|after)(?: this)?)|(?:my|our) (?:own )?(?:start|opening|beginning|intro|bit"
    r"|part|go"
    r"|(?:first|next|opening) (?:line|sentence|paragraph|bit)s?)|(?:i['’]?ll|i will|let me|i) (?:start|begin|go first)"
    r"|what i(?:['’]?ve| have)(?: got| written)?(?: so far)?|(?:it|story) (?:starts|begins|opens)"
    r"|^(?:start|begin) (?:with|from)(?: this)?)\b[^:\n.]{0,25})(?::|(?= [\"“]))\s*",
    re.IGNORECASE,
)
_ANNOUNCING = frozenset(
    "a after and are as begin beginning begins below bit but by carry comes complete continue far finish first follows"
    " for from go goes going got happens have hello here hey hi how i intro is it keep let like line lines ll m me my"
    " next now off ok okay on opening opens our own paragraph paragraphs part pick right s sentence sentences so start"
    " starts story take text that the then there these this time to together turn up us ve want we well what will with"
    " words write writing written".split()
)
"""A lead with another word is the story's own, unless it asks: "She told me to keep going: the road was long"."""
_ASKING = re.compile(
    r"\W*(?:\w+\W+){0,3}?(?:please|(?:can|could|would|will) you|here(?:['’]?s| is| are))\b"
    r"|(?:continue|finish|complete|help me|i(?:['’]d| would) like|i (?:want|need) you)\b",
    re.IGNORECASE,
)
_ADDING = re.compile(r"(?i:add(?: this)?|me|mine)\s*:\s*|(?i:next|then)\s*:\s*(?=[A-Z\"“])")
_CUE = re.compile(
    r"(?:(?<=[.!?…\"”)])\s+|(?<=\.\.\.)|(?<=…)|\s*\n\s*|\s+[-–—]+\s+)\(?(?:(?:ok(?:ay)?|now|please|and|can you"
    r"|could you),? )*"
    rf"(?:(?:you )?{_GOING_ON}|your (?:turn|go)|over to you|(?:what|and then what)(?:['’]s| comes| happens)? next"
    r"|(?:any )?(?:ideas|suggestions)|(?P<best>(?:give me )?your best(?: ideas)?)"
    r"|(?P<ending>how (?:could|might|should|does) (?:it|this) end|(?:finish|end) (?:it|the story)))"
    r"(?:,? (?:please|pls|for me))?[\s.!?)]*\Z",
    re.IGNORECASE,
)
_TAKEN = re.compile(r"(?:(?:take|use|number|option) |#)?([1-3])(?:[.)]\s+|\s*\n\s*)(?=\D)", re.IGNORECASE)
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^“”]+)”")
_CRAFT = (
    r"story|passages?|paragraphs?|sentences?|suggestions?|continuations?|options?|wording|tone|title|tense|plot|ending"
    r"|characters?|hero|scenes?|chapters?|versions?|style|pictures?|photos?|illustrations?|pdf|cover|text|writing"
    r"|narrator|setting|last (?:line|bit|part|one)|(?:first|second|third) (?:one|person)|dedicat\w+"
)
_FEEDBACK = (
    r"^(?:that|this|these|those|they|it) (?:is|are|was|were|sounds?|feels?|reads?|seems?) (?:\w+ ){0,2}(?:too|so"
    r"|not|a bit"
    r"|boring|great|good|better|worse|bad|awful|terrible|perfect|lovely|nice|wrong|weird|rubbish|nonsense)(?:"
    r" \w+){0,2}$"
    r"|(?:that|the|your) (?:(?:last|first) )?(?:sentence|paragraph|suggestion)s?|^the (?:\w+ )?one (?:with|where"
    r"|about|that|in)|^(?:that|this) (?:is|does|makes)|^you(?! could (?:see|hear|smell|feel))|^(?:too|less|more"
    r"|not|no|why)"
    r"|^(?:i|we) (?:\w+ly )?(?:want|need|would|like|love|prefer|think|hate|mean|meant|do not|did not (?:like|want"
    r"|mean) (?:that|it|this|those)|am (?:stuck|done|not sure)"
    r"|will (?:take|have|go with)|changed my mind|liked|preferred)"
)
_INTERJECTION = (
    r"^(?:thanks?|meh|hm+|okay|yes|yeah|nope|nah|lol|haha|wow|ugh|ooh|oops|sorry|wait|cool|nice|great|perfect|hi|hello)"
    r"(?= [,.!?]| you| that| this| i|$)|^(?:the )?(?:first|second|third|last|\d|number \d) (?:is|was|one)"
)
_SAID = r"(?:said|asked|cried|whispered|shouted|called|begged|replied|muttered|thought)"
_SPOKEN = rf"^(?:\w+ ){{1,8}}, (?:(?:she|he|they) {_SAID}|{_SAID} (?:the )?\w+) [,.]"
"""Speech without quotation marks."""
_BREAKS_OFF = r"(?:and|but|the|an?|when|because|until)$"
_OF_THE_TALK = (
    r"i|you|it|(?:that|this)(?! (?:night|day|morning|evening|year|winter|summer))|those|these|them|needed|wanted"
    r"|allowed|like"
)
_CORRECTS = (
    r"^actually|, not (?:\w+ ){0,3}\w+(?: [.!])?$|(?:was|were|is|are) not (?:\w+ ){1,3}, (?:it|that|she|he|they)"
    rf" (?:was|were|is|are)|^there (?:was|were|is|are) no (?:\w+ ?){{1,2}}[.!]?$"
    rf"|(?:the|these|those) {PHOTO}s? (?:was|were) taken"
)
_AUXILIARY = r"am|is|are|be|get|have|has|want|need"
_CHAT = frozenset({"got", "meant", "liked", "preferred", "loved"})
_OPENING = 2000
_FIRST_WORDS = 40
_PLAINLY_PROSE = 30


def own_words(text: str, at: Situation) -> Wish | None:
    """For a message that brings text to be kept word for word, and to be gone on from."""
    if at.uploads or at.awaits_answer or not (at.can_go_on or not (at.story.photos or at.under_way)):
        return None
    taken = _TAKEN.match(text) if at.story.offer else None
    if taken and not _TAKEN.match(text, taken.end()) and (added := own_words(text[taken.end() :], at)):
        return replace(call("suggest", take=int(taken[1])), also=(added,))
    lead = _announcement(text) or (_ADDING.match(text) if at.together else None)
    if lead and re.search(r"\b(?:write|tell|make|change|replace|rewrite|use)\b(?!.*together)", lead[0], re.IGNORECASE):
        return None
    body = text[lead.end() :] if lead else text
    cue = _CUE.search(body, max(0, len(body) - 80))
    body = body[: cue.start()].strip() if cue else body
    if (quoted := _QUOTED.fullmatch(body)) and (lead or (cue and not at.together)):
        body = quoted[1] or quoted[2]
    starts = at.together or not at.story.passages
    announced = lead and (starts or cue or lead.groupdict().get("going"))
    if not word_count(body) or not (announced or ((cue or at.together) and is_prose(body, at, bool(cue)))):
        return None
    return call("suggest", add=body, best=bool(cue and cue["best"]), ending=bool(cue and cue["ending"]))


def _announcement(text: str) -> re.Match[str] | None:
    """Words that only hand the text over, and are left out of it."""
    lead = _LEAD.match(text)
    if lead and (_ANNOUNCING.issuperset(re.findall(r"\w+", lead["lead"].lower())) or _ASKING.match(lead["lead"])):
        return lead
    return None


def is_prose(text: str, at: Situation, cued: bool = False) -> bool:
    """By how it opens: it tells of something, and asks nothing of the reader. `cued`: "continue" came after it."""
    start = " ".join(" ".join(sentences(text[:_OPENING])[:3]).split()[:_FIRST_WORDS])
    words = spelling.read(start, at.story, 4 * _FIRST_WORDS) or Words(start, ())
    clause = next((part for part in clauses.split(references.mark(words, at.story)) if part.words), None)
    if clause is None:
        return False
    if words.find("^QUOTE"):
        return not words.find(rf"^QUOTE (?:is|should|instead|not|to|sounds)|{_CRAFT}")
    if words.find(_SPOKEN):
        return True
    first = Asked.of(clause, words).words
    past = _is_past(words)
    if _is_request(clause, first, past):
        return False
    if not cued and at.story.album() and _sets_right(clause, words, at):
        return False
    if word_count(text) >= _PLAINLY_PROSE:
        return past or not first.find(_FEEDBACK, _CRAFT)
    typed_with_care = text[0].isupper() and text.rstrip()[-1] in '.!…"”'
    # "No one came", but "Not what I meant".
    if past and typed_with_care and first.find(r"^(?:no|not an?|more) \w+") and not words.find(_OF_THE_TALK, _CRAFT):
        return True
    if _is_remark(clause, first, words, past) or word_count(text) < 3:
        return False
    whole_or_begun = typed_with_care or bool(words.find(_BREAKS_OFF))
    return past or (whole_or_begun and bool({"VBZ", "VBP", "MD", "NNS"} & set(words.tags)))


def _sets_right(clause: Clause, words: Words, at: Situation) -> bool:
    """It says what is true of the photos, which is as often in the past tense as a story is."""
    if any(found.kind == "numbers" for found in clause.words.references) and words.find(rf"{PHOTO}s?|\d+"):
        return True
    return at.story.brief.mode == "memoir" and bool(words.find(_CORRECTS))


def _is_past(words: Words) -> bool:
    """Many verbs are more often participles, so that tag counts too where no auxiliary comes before it."""
    return any(
        tag in {"VBD", "VBN"} and word.text not in _CHAT and not words[max(at - 2, 0) : at].find(_AUXILIARY) and at > 0
        for at, (word, tag) in enumerate(zip(words.items, words.tags, strict=True))
    )


def _is_request(clause: Clause, first: Words, past: bool) -> bool:
    if clause.whole.find(r"(?:can|could|would|will) you|please|^let us", "^do not"):
        return True
    # "Mark opened the door", and "Look, she thought".
    narrates = first.tags[1:2] in (["VBD"], ["VBN"]) or (past and first.find(r"^\w+ , (?:she|he|i|they)"))
    return (clause.words.items[0].text in VERBS and not narrates) or bool(
        first.find(rf"^(?:\S+ ){{0,2}}(?:{_CRAFT}) (?!of)")
    )


def _is_remark(clause: Clause, first: Words, words: Words, past: bool) -> bool:
    """For a short message. In the past tense it is taken for prose unless it plainly is not."""
    wish = reading.by_rule(clause)
    if first.find(_FEEDBACK) or words.find(_INTERJECTION) or (wish and wish.tool in {"undo", "redo"}):
        return True
    if clause.asks or (wish and wish.args.get("topic") == "thanks"):
        return not (past and first.find("^(?:when|where|will)") and not words.find(r"\?"))
    acts = wish and (wish.tool not in {"remember", "revise"} or wish.args.keys() & {"wrong", "new"})
    return not past and bool(acts or words.find(_CRAFT, r"should|needs? to be|instead|i think|\?$"))
