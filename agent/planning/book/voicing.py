"""Requests to write in the user's own voice, or to stop."""

from agent.planning.book.asking import Asked
from agent.planning.fiction.situation import Situation
from agent.planning.wish import Wish
from agent.planning.words import Words

_MINE = r"my (?:(?:very|own|usual|normal|real|personal|trained|writing) )*(?:voice|style)(?: of writing)?"
_AS_I_DO = (
    r"(?:(?:in )?the way(?: that)?|like|as|how) i (?:\w+ly )?(?:write|talk|would (?:write|say|tell|put) it)"
    r"|(?:like|as if|as though) i (?:(?:had|would) )?(?:wrote|written) it(?: myself)?"
)
_LIKE_ME = r"(?:(?:a (?:bit|little|lot)|much|more|just|exactly) )*like (?:me|myself)"
_SOUNDS = rf"(?:(?:so (?:that )?it|and make it|making it|that|to) )?(?:sounds?|sounding|reads?|feels?) {_LIKE_ME}"
LATER = r"from (?:now|here)(?: on)?|going forward|in (?:the )?future"
_FILLER = rf"{LATER}|please|again|instead|now|this time|too|as well|always|thanks|though|[,.!?]"
ASIDE = rf"(?:(?:written|told|all) )?(?:(?:in|into|with|using) {_MINE}|{_AS_I_DO})|{_SOUNDS}"
"""What any request for writing may begin or end with."""
_TEXT = (
    r"(?:(?:all|the rest) of )?(?:PART|STORY|it|this|that|these|those|them|everything|all|the rest)(?: all)?"
    r"(?: (?:and )?PART)*"
)
_WRITE = (
    r"(?:re)?(?:writ(?:e|ing)|tell(?:ing)?|do|make|put|word|phrase|draft)|say|try|have|keep(?: writing)?|change"
    r"|(?:i )?(?:want|need|would (?:like|love|prefer))(?: you to (?:re)?(?:write|tell))?"
)
_USE = r"use|try|(?:switch|change|go back|back) to|copy|imitate|match|mimic|follow|(?:turn|switch) on|apply|keep"
_STOP = r"stop|quit|no more|do not|no longer|enough|without|drop|forget|(?:turn|switch) off|ditch|lose|not|no|never"
_HEARD = (
    r"trembl(?:e|ing)|tremor|crack|catch|quiver|wobble|shake|edge|smile|laugh(?:ter)?|tears|fear|panic|worry|anger"
    r"|joy|pride|excitement|emotion|sadness|relief|warmth"
)


def is_content(before: Words, aside: Words) -> bool:
    """What looks like an `ASIDE` ends a thing to be told: "a tremble in my voice", "a parrot that sounds like me"."""
    if not before or aside.find(r"^(?:,|and|but|(?:re)?(?:write|tell|make) it)"):
        return False
    if aside.find("^that") and not before.find("(?:story|tale|memoir|book|version|something|one|way)$"):
        return True
    return bool(
        before.find(
            rf"(?:{_HEARD})$",
            r"(?:who|which|that)(?: \w+)?(?<! day)(?<! night)$",
            r"^(?:add|mention|include) that|^(?:\w+ ){1,2}(?:title|name)(?: it)?(?: to)?$",
        )
    )


def voicing(asked: Asked, at: Situation) -> Wish | None:
    if asked.only_asks:
        return None
    said = asked.clause.words.without(_FILLER)
    # A reference can swallow part of the request: "my own writing style".
    plain = asked.words.without(_FILLER)
    if plain.fits(rf"(?:(?:(?:do not|never) )?(?:change|keep)|(?:do not|never) (?:lose|drop|forget)|not) {_MINE}"):
        return None  # About what is written.
    if plain.fits(
        rf"(?:{_STOP})(?: (?:of|use|using|try|trying|to|copying|imitating|make|making|{_WRITE}|{_TEXT}|the story))*"
        rf" (?:{ASIDE}|{_MINE}|{_LIKE_ME})(?: any ?more)?",
        rf"(?:(?:turn|switch) )?{_MINE} off",
        rf"(?:make {_TEXT} )?(?:sound )?less like me",
    ):
        return Wish("borrow", {"stop": True})
    forms = (
        rf"(?:(?:{_WRITE}) )?(?:{_TEXT} (?:(?:to|should|must) )?(?:be )?)?(?:{ASIDE}|{_MINE})",
        rf"(?:(?:re)?(?:write|tell)|make) (?:{_TEXT} )?{_LIKE_ME}|more like me",
        rf"(?:{_USE}) {_MINE}(?: (?:for|in|on|to) {_TEXT})?",
    )
    if not (said.fits(*forms) or plain.fits(*forms)):
        return None
    if at.story.passages and plain.find("the rest|^keep"):
        return Wish("borrow", {"own_voice": True, "later": True})
    return Wish("borrow", {"own_voice": True}, "named", asked.named("voice|style"))
