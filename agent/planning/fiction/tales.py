"""A request for a whole made-up story, as against the true story of some photos."""

from dataclasses import replace

from agent.planning.fiction.situation import PICTURE, Situation
from agent.planning.fiction.stages import call, stage
from agent.planning.rules.facts import is_name
from agent.planning.vocabulary import KIN
from agent.planning.wish import Wish
from agent.planning.words import Words
from tools.briefing import spurned

OCCASION = (
    r"(?:trip|holiday|vacation|day|afternoon|evening|morning|night|weekend|week|year|summer|winter|visit|walk|hike"
    r"|wedding|birthday|party|honeymoon|journey|tour|travel|outing|picnic|christmas|childhood|life|time|stay|cruise"
    r"|anniversary|graduation|reunion|moment|memor(?:y|ie)|event|album)s?"
)
_TALE = (
    r"(?:stor(?:y|ies)|tale|yarn|fable|fairytale|adventure|legend|myth|saga|novel|novella|book|mystery|thriller"
    r"|fantasy|romance|western|whodun+it|fiction|parable|epic|comedy|tragedy|noir|sci fi|scifi)"
)
_GENRE = (
    r"(?:fairy ?tale|fairy story|folk ?tale|tall (?:tale|story)|fantasy|fable|(?<!non )fiction(?:al|ali[sz]e\w*)?"
    r"|sci ?fi|thriller|whodun+it|murder mystery|space opera|make believe|(?:ghost|adventure|detective|horror|pirate"
    r"|spy|mystery|bed ?time|made up|imaginary|invented|pretend|superhero|space|crime|monster|dragon|campfire)"
    r" (?:story|tale|adventure|yarn|version))(?! (?:castle|museum|festival|land|park|village|convention|shop"
    r"|exhibition))"
)
CREATURE = (
    r"(?:dragon|wizard|witch(?:es)?|unicorn|goblin|troll|elf|elves|mermaid|alien|vampire|werewolf|zombie|ogre|fairies"
    r"|monster|superhero|talking \w+|magic(?:al)? (?:powers|door|kingdom)|time travel\w*)s?"
)
_MAKING = (
    r"(?:write|tell|make|create|give|spin|compose|craft|invent|imagine|generate|do|weave|read|draft|pen|produce|start"
    r"|begin|try|hear|have|get|want|need|fancy|craving|(?:would|should) (?:like|love)|mood for|(?:dream|think|make"
    r"|cook|whip|conjure) up|come up with|put together|build)"
)
_INVENTING = (
    r"(?:make|dream|think|cook) (?:me )?(?:something|things|stuff|one|it|anything|it all|an? \w+) up|(?:make|dream) up"
    rf" (?:something|anything|whatever|(?:an?|some) (?:\S+ ){{0,4}}{_TALE})|(?:invent|imagine) (?:me )?(?:something"
    rf"|an? (?:\S+ ){{0,4}}{_TALE})|^once upon a time|(?:use|with) your imagination|^story ?time"
)
_TRUE = (
    rf"memoir|true story|non ?fiction|(?:our|my) (?:\S+ ){{0,3}}{OCCASION}|(?:about|of) (?:us|our)|we (?:went|were|had"
    rf"|took|saw|spent|\w+ed)|what (?:really |actually )?happened|(?:these|my|the|our) {PICTURE}s"
)
_TO_COME = (
    rf"(?:will|going to|about to|let me) (?:\w+ )?(?:send|upload|add|attach|share|drop)\w* (?:\w+ ){{0,3}}{PICTURE}s?"
    rf"|{PICTURE}s? (?:\w+ ){{0,4}}(?:coming|to come|follow|on the way|send|upload|in a (?:minute|moment|sec))"
)
_IN_STAGES = (
    r"step by step|stage by stage|in (?:stages|steps)|(?:one|a) (?:step|stage|thing) at a time|bit by bit"
    rf"|(?:plan|brainstorm|develop|work out|design) (?:out )?(?:an?|my|the|some) (?:\S+ ){{0,4}}{_TALE}"
    rf"|{_TALE} together|ideas? for an? (?:\S+ ){{0,3}}{_TALE}|story ideas?"
)
_NOT_YET = (
    r"(?:do not|without|before you|not) (?:start |actually )?writ\w+(?: it| anything| the story)?(?: yet| just yet|"
    r" [,.]|$)|outline first|(?:just|only) (?:the |an )?outline|outline (?:for|of) an?|^outline an?"
)


def asks_for_one(words: Words, at: Situation) -> bool:
    """`words` are the whole message."""
    if not at.story.photos and words.find(_TO_COME):
        return False
    if _invented(words):
        return True
    if not _requested(words) or words.find("memoir|true story"):
        return False
    if at.under_way or at.beats or words.find(_IN_STAGES, rf"(?:my|the|our) (?:saved )?characters?|{CREATURE}"):
        return not words.find(_TRUE) or bool(at.under_way or at.beats)
    return not at.story.album() and not words.find(_TRUE)


def _invented(words: Words) -> bool:
    words = words.without(spurned(_GENRE))
    for found in (*words.every(_GENRE), *words.every(_INVENTING)):
        lead = found.before[-12:]
        if lead.find(r"(?:(?<! a )not|no|never|stop|(?<!would )like|than|did you)(?: [^,.!? ]+){0,3}$"):
            continue
        if found[0].fits(_INVENTING) or lead.find(
            rf"(?:{_MAKING}|turn|retell|rewrite|switch|as|into|how about)(?: [^.!? ]+){{0,10}}$",
            r"(?:^|[.!?,] )(?:now )?an?(?: \S+){0,4}$|(?:what if|should|could|can|imagine|suppose)(?: [^.!? ]+){1,7}$",
        ):
            return not lead.find(
                r"^(?:we (?!could|should|can|want|need|would)\w+|she|he|they|it was|i (?:was|had|\w+ed))"
            )
        if not lead.without("now|just|please|[,.!?]"):
            return True
    return False


def _requested(words: Words) -> bool:
    return bool(
        words.find(
            rf"{_MAKING} (?:me |us |(?:my|the) (?:\w+ )?{KIN} )?(?:about |around |roughly )?"
            r"(?:an?|some|another|one|\d+ words?)"
            rf" (?:(?!chapter|scene|outline|to |in |for )\S+ ){{0,6}}{_TALE}",
            rf"(?:^|[.!?,] |(?:how|what) about )(?:an? |another )?(?:(?!the |is |of |my |our )\S+ ){{0,5}}{_TALE}"
            r" (?:about|starring|featuring|where|in which|with|set|please|for)",
            rf"{_MAKING} (?:me |us )?(?:the {_TALE} of|something(?: \w+){{0,2}} about|(?:\d+ words )?about (?:an?"
            r"|this|him|her|\d+))",
            rf"(?:turn|make|put) (?:\S+ ){{1,3}}(?:into|in) an? (?:\S+ ){{0,3}}{_TALE}|(?:her|him) an? (?:\w+"
            rf" )?{_TALE}",
            rf"^(?:an? |another )(?:\S+ ){{0,3}}{_TALE}(?: [.!?])*$|^{_TALE} about|^outline an? (?:\S+ ){{0,3}}{_TALE}",
            _IN_STAGES,
        )
    )


def is_request(words: Words) -> bool:
    return _requested(words) or _invented(words)


def may_be_premise(words: Words) -> bool:
    """Nothing in it speaks of real events or of photos."""
    return len(words) > 2 and not words.find(_TRUE, _TO_COME, rf"{PICTURE}s?|^(?:the story|it|this) is about")


def saved_characters(words: Words) -> list[Wish]:
    """As in "a story about my characters Ada and Ben"."""
    found = words.find(r"(?:(?:my|our) (?:saved )?|the saved )characters? (?:, )?(?P<names>\w+(?: (?:,|and) \w+)*)")
    names = [one[0] for one in found["names"].every(r"(?!and )\w+")] if found else []
    return [call("persona", action="use", name=name.said) for name in names if is_name(name)]


def one_go(words: Words, at: Situation) -> Wish:
    """Every stage, or as many as the message asks for. On a fiction that is written, they replace what is there."""
    wishes = words.typed.strip()
    anew = (
        at.written
        or (at.together and not at.story.album())
        or (at.under_way and bool(words.find(rf"(?:new|another|different) (?:\w+ )?{_TALE}")))
    )
    first = call("imagine", wishes=wishes, again=anew)
    if words.find(_IN_STAGES):
        return first
    parts = call("outline", beats=list(at.beats))
    writing = () if words.find(_NOT_YET) else (call("draft"),)
    return replace(first, also=(call("persona"), stage("plot"), parts, *writing))
