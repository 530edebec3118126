"""Wishes about length, tone, voice and audience. One clause may hold several."""

from dataclasses import replace

from pydantic import JsonValue

from agent.planning.vocabulary import BE, COUNT, DEGREE, KIN, ORDINAL, THAT, TONES, number, ordinal
from agent.planning.wish import Wish, revise
from agent.planning.words import Words
from tools.briefing import spurned

Args = dict[str, JsonValue]

_WORDS_A_SENTENCE = 16
_PRONOUNS = {"i": "first", "we": "first", "you": "second", "he": "third", "she": "third", "they": "third"}
_TOO = (
    r"(?:too|overly|so|a (?:little |wee )?(?:bit|little|tad|touch)|rather|quite|kind of|sort of|pretty|very|really"
    rf"|{BE}|feels?|seems?|sounds?|reads?)(?: on the)?"
)
_LESS = r"(?:less|not (?:be |make \S+ |sound )?(?:quite |nearly )?(?:so|as|too|that)|fewer)"
_LONG = (
    r"(?:long|lengthy|wordy|verbose|long ?winded|rambl[yi]\w*|waffl[yi]\w*|bloated|padded|drawn out|slow|repetitive"
    r"|detailed)"
)
_SHORT = r"(?:short|brief|thin|sparse|skimpy|terse|abrupt\w*|rushed|bare|curt)"
_AMOUNT = r"(?:details?|words|text|descriptions?|sentences|lines|depth|content|information|info|length|meat|substance)"
_SHORTER = (
    r"shorter|shorten\w*|briefer|tighter|snappier|trim\w*|condens\w+|tighten\w*|shrink|abridge|compress"
    rf"|summari[sz]e|halve|concise|succinct|to the point|{_TOO} {_LONG}|{_LESS} {_LONG}"
    rf"|(?:less|fewer|too much|too many|so much) {_AMOUNT}|reduce|(?:cut|cutting|pare|slim|boil|chop|whittle|strip"
    rf"|edit) (?:\S+ ){{0,3}}(?:down|back|in half|by)|cut {THAT} (?:a|to)|^cut (?:a bit|some|half)|(?:knock|shave"
    r"|take|chop|lop|cut|lose|drop) (?:\S+ ){1,3}(?:words|lines|sentences|bit|some|length|half|third|quarter)(?: off?"
    r"| from| out|$)"
    r"|overlong|prune|brevity|wordy|verbose|long ?winded|drag(?:s|ging)|rambles|waffles|goes on|half"
    r" (?:as long|the (?:length|size))|(?:keep|make) \S+ (?:\w+ )?(?:short|brief)|(?:say|write) less|tl dr|tldr"
)
_LONGER = (
    r"longer|lengthen\w*|expand\w*|extend\w*|elaborat\w+|fuller|(?:increase|up|boost) the"
    r" (?:length|word count|detail)|^(?:i )?(?:want|need) more$|(?:flesh|pad|fill|bulk|beef|stretch)\w*"
    rf" (?:\S+ ){{0,3}}(?:out|up)|{_TOO} {_SHORT}|{_LESS} {_SHORT}|(?:more|extra|not enough|lacks|some) {_AMOUNT}"
    r"|more (?:detailed|descriptive|about|on)|not (?:long|detailed) enough|(?:say|write|add|tell me|needs?|want)"
    rf" (?:{DEGREE} |some )*more(?! \w+(?<!to)(?<!in)(?<!for)(?<!here))|twice (?:as (?:long|much)|the \w+)|double"
    r"|(?:another|a few|a couple(?: of)?|one more) (?:more )?(?:sentence|line)s?|make \S+ long"
    r"|(?:deserves?|needs?|warrants?) more (?:than|space|room|attention|time)|^add (?:about |another )?\d+"
    r" (?:more )?words|^add details?|^describe .* more"
)
_TONE = (
    f"(?:{'|'.join(sorted(TONES))}|light hearted|tongue in cheek|matter of fact|down to earth|grown up|over the top)"
)
_DULL = r"(?:boring|dull|flat|bland|lifeless|dry|generic|tedious|meh|plain|stale)"
_QUALITIES = {
    "funnier": r"humou?r|jokes?|wit|comedy|laughs?|puns?|giggles?",
    "more dramatic": r"drama|suspense|tension|excitement|action",
    "warmer": r"warmth|heart|feelings?|emotions?|soul",
    "livelier": r"life|energy|personality|pizzazz|oomph|flair|punch|spark|sparkle",
    "more poetic": r"poetry|imagery",
    "more nostalgic": r"nostalgia",
    "more romantic": r"romance",
    "more mysterious": r"mystery",
    "more sarcastic": r"sarcasm",
}
_PHRASES = {
    "livelier": r"(?:spice|jazz|liven|punch|pep) (?:\S+ )?up",
    "lighter": r"lighten",
    "more cheerful": r"(?:cheer|brighten) (?:\S+ )?up",
    "plainer": r"(?:tone|dial|rein) (?:\S+ )?(?:down|back|in)|plain english|too many adjectives",
    "simpler": r"simplify|dumb (?:\S+ )?down|easier (?:to \w+|words|language)",
    "warmer": r"warm \S+ up",
    "softer": r"soften",
}
READER = (
    rf"(?:(?:an?|my|our|the) )?(?:little |young |small |older |elderly )?(?:{COUNT} (?:years? olds?|yo)(?: {KIN})?"
    rf"|{KIN}|teen(?:ager)?s?|adults?|grown ups|grandchildren|preschoolers?|little ones"
    r"|(?:\w+ )?(?:audience|readers?)|\w+ graders?)"
)
_GENRE = (
    r"(?:fairy ?tale|fantasy|fable|(?:ghost|adventure|detective|horror|pirate|spy|mystery) (?:story|tale)|sci fi"
    r"|science fiction|thriller|murder mystery)"
)
_AGAIN = (
    r"^(?:re ?write|re ?do|retry|reword|rephrase|regenerate|rework|redraft|retell|reroll)|(?:try|write|do|tell)"
    r" (?:\S+ )?(?:again|over|differently)|(?:another|fresh|different|new)"
    r" (?:go|try|attempt|shot|stab|crack|take|version|pass)|from scratch|start (?:\S+ )?(?:over|again|afresh)|one"
    r" more (?:time|try|go)|^PART again$|^i (?:am not (?:loving|keen on|happy with|a fan of|feeling|sold on)|(?:do"
    r" not|did not) (?:really )?like|hate|dislike) (?:PART|STORY|it|that|this)$|(?:needs|be|use) (?:a )?(?:rewrit"
    r"|redo|rework|reword)\w*"
)


def styling(words: Words) -> Wish | None:
    args = {} if words.find("^i am not (?:loving|happy)") else style_of(words)
    if not args:
        return revise(rewrite=True) if words.find(_AGAIN) else None
    if args.get("mode") == "fiction" and words.find("with|about|where|starring"):
        args["instruction"] = words.said
    passing = args.keys() & {"length", "tone"} and not words.find(r"from now on|in general")
    counted = "words" in args and not words.find(r"total|in all|altogether|each")
    wish = revise("follows" if (passing or counted) and not args.keys() & {"mode", "audience"} else "named", **args)
    # In "for my son" and "like a pirate", the nouns name no passage.
    return replace(wish, where=words.references) if args.keys() & {"mode", "audience"} else wish


def style_of(words: Words) -> Args:
    args = _voice(words) | _audience(words) | (_count(words) or _length(words))
    rest = words.without(
        rf"(?:past|present) tense|the tense|tense(?= .*(?:past|present))|{_LESS} (?:{_LONG}|{_SHORT})"
        r"|(?:kid|child|family) friendly"
    )
    tone = _tone(rest, bool(args))
    return args | ({"tone": tone} if tone else {})


def _count(words: Words) -> Args:
    found = words.find(
        r"(?:(?P<least>\d\d+) (?:-|to|or|and) )?(?P<n>\d{1,6}|(?:a|one|\d) thousand) (?:ish |or so )?words?",
        r"(?:word (?:count|limit|budget|target)|length) (?:\w+ ){0,3}(?P<n>\d{2,6})|^(?:cut|trim|shorten|get|bring)"
        r" .*to"
        r" (?:about |around )?(?P<m>\d{2,4})$",
        rf"(?:(?:to|in|{THAT}|just|only|be) |^)(?P<lines>{COUNT}|a single|a couple of) (?:sentence|line)s?",
    )
    if not found or words.find(
        r"by (?:about )?\d+|(?:^add|^cut|^lose|^shave|^knock|^take|^chop|^drop|another) (?:about )?\d+ words|\d+"
        r" words off|\d+ words (?:shorter|longer)"
    ):
        return {}
    said = (found["n"] or found["m"] or found["lines"]).text.replace("a couple", "2").split()
    count = number(said[0]) * (_WORDS_A_SENTENCE if found["lines"] else 1000 if said[-1] == "thousand" else 1)
    if found["least"] and not found.before.find("from$"):
        count = (count + number(found["least"].text)) // 2
    each = words.find(r"each|apiece|per|no (?:passage|paragraph|part)|a (?:photo|passage|picture)") or any(
        word.text == "STORY" and word.plain.startswith(("each", "every ")) for word in words.items
    )
    return {"words": count} | ({"each": True} if each else {}) if count else {}


def _length(words: Words) -> Args:
    if words.find(r"no longer(?! than)"):
        return {}
    if compared := words.find(rf"{BE} (?:{DEGREE} )*(?:(?P<long>longer)|shorter) than"):
        return {"length": "shorter" if compared["long"] else "longer"}
    shorter, longer = words.find(_SHORTER), words.find(_LONGER)
    if shorter and longer:
        # "Longer, not shorter", and "not long enough".
        refused = shorter.before.find("not$") or longer[0].find("^not") or longer.span() < shorter.span()
        return {"length": "longer" if refused and not longer.before.find("not$") else "shorter"}
    return {"length": "shorter"} if shorter else {"length": "longer"} if longer else {}


def _voice(words: Words) -> Args:
    wanted = words.without(
        r"(?:not(?: like| want| use)?|from|instead of|rather than|no more)"
        r" (?:in )?(?:the )?(?:past|present|\w+(?= person))(?: tense| person)?"
    )
    args: Args = {}
    if person := wanted.find(
        rf"(?P<nth>{ORDINAL}) person", r"^(?:use|try|go with|switch to) (?P<nth>first|second|third)$"
    ):
        args["person"] = {1: "first", 2: "second"}.get(ordinal(person["nth"].text), "third")
    elif said := words.find(
        r"(?:use|say|as|with|using) (?P<word>i|we|you|they|he|she)(?: (?:and |or )?(?:she|we|they|i))?(?:"
        r" (?:instead|rather|not).*)?$"
    ):
        args["person"] = _PRONOUNS[said["word"].text]
    elif (quoted := words.find(r"(?:as|with|using|in|use) QUOTE$")) and (
        pronoun := quoted[0][-1:].value.lower()
    ) in _PRONOUNS:
        args["person"] = _PRONOUNS[pronoun]
    if tense := wanted.find(
        r"(?P<t>past|present) tense",
        r"tense (?:\w+ ){1,3}(?P<t>past|present)",
        r"(?:in|to|into|it|use|tense) (?:the )?(?P<t>past|present)(?! the)",
        r"(?P<t>happening)(?: right)?(?: now|$)",
    ):
        args["tense"] = "past" if tense["t"].text == "past" else "present"
    kinds = words.without(spurned(f"{_GENRE}|fiction|bedtime story"))
    if kinds.find("memoir|non ?fiction|true story") or words.find(
        r"stick to (?:the facts|what|the truth|reality)|(?:stop|no|not|do not)"
        r" (?:mak\w+ \w+ up|invent\w*|fiction)|what (?:really|actually) happened"
    ):
        args["mode"] = "memoir"
    elif genre := kinds.find(
        _GENRE,
        r"fiction\w*|bedtime story|make (?:something|things|stuff|it|a story) up|made up story|invent"
        r" (?:a|things|freely)",
    ):
        only_sounds = genre[0].fits(_GENRE) and genre.before.find(r"(?:sound|read|feel)s? (?:\w+ ){0,3}like an?$")
        args |= ({} if only_sounds else {"mode": "fiction"}) | (
            {"tone": f"like a {genre[0].text}"} if genre[0].fits(_GENRE) else {}
        )
    return args


def _audience(words: Words) -> Args:
    found = words.find(
        r"(?:for|aimed at|(?:aim|pitch|target|gear|tailor) \S+ (?:at|to|towards?)|suits?|suitable for|read\w*"
        rf" (?:\S+ )?to|(?:audience|reader) is|audience to) (?P<who>{READER})(?! 's)",
        rf"(?P<who>{READER}) (?:can|could|will|would|(?:is|are) going to) (?:be )?(?:read|understand|follow|enjoy)\w*",
        r"(?:audience|readers?) (?:is|are|will be|should be|to) (?P<who>.+)",
        r"(?P<who>kid|child|family|toddler) (?:friendly|appropriate)|(?P<young>bedtime|(?:children|kids?)(?: 's)?"
        r" (?:book|story|version))",
    )
    if not found:
        return {}
    return {
        "audience": "a young child"
        if found["young"]
        else "children"
        if found[0].find("friendly|appropriate")
        else found["who"].said
    }


def _tone(words: Words, has_other: bool) -> str:
    if (
        like := words.find(
            r"(?P<how>in the (?:style|voice|manner) of .+)",
            r"(?:sound|read|write|written|tell|make|rewrite|more|talk)(?: \S+)?? (?P<how>(?:less )?like (?!it|this"
            r"|that|PART).+)",
            r"(?:write|rewrite|tell|make|turn|do) \S+ (?:as|into) (?P<how>an? (?:poem|letter|diary.*|news.*|\w+ (?:blog"
            r"|report|documentary)))",
        )
    ) and not words.find(_GENRE, "bedtime"):
        return like["how"].said
    if words.find(rf"{_TOO} {_DULL}") and not words.find("make|keep|should|be"):
        return "livelier"
    found = [_wording(match.before, match[0].text) for match in words.every(_TONE)]
    if found:
        return " and ".join(dict.fromkeys(found))
    for tone, cue in _QUALITIES.items():
        if wanted := words.find(
            r"(?:(?P<less>less|fewer|too much|too many|no)|more|some|add|needs?|lacks?|of|an?|with|few|enough)"
            rf" (?:{cue})"
        ):
            return f"less {wanted[0].text.split()[-1]}" if wanted["less"] else tone
    return next((tone for tone, cue in _PHRASES.items() if words.find(cue)), "") or _any_adjective(words, has_other)


def _wording(before: Words, adjective: str) -> str:
    if before.find(rf"(?:{_LESS}|too|overly|(?<!be )not|stop being(?: so)?|nothing)(?: \w+ and| \w+ or)?$"):
        return f"more {adjective}" if before.find(rf"{BE} not(?: that| so)?$|^not$") else f"less {adjective}"
    if before.find(r"not (?:very|really)$"):
        return f"more {adjective}"
    complaint = before.find(
        rf"(?:{BE}|sounds|feels|reads|seems|^a bit|^bit)(?: {DEGREE})*(?: \w+ and)?$"
    ) and not before.find("so|it (?:to|would)|if")
    if complaint and not adjective.endswith("er"):
        return f"less {adjective}"
    return f"more {adjective}" if before.find("more$") else adjective


def _any_adjective(words: Words, has_other: bool) -> str:
    named = words.find(
        r"(?:tone|mood|style|vibe|voice) (?:(?:of|in|for) \S+ )?(?:to|should be)"
        r" (?:be |something )?(?P<how>(?:more |less )?[a-z]+)",
        r"an? (?P<how>(?:more |less )?(?!different|new|better)[a-z]+) (?:tone|mood|style|vibe|feel|voice)",
    )
    if named:
        return named["how"].text
    for found in words.every(
        rf"(?:(?P<less>{_LESS}|too)|(?P<more>more)|(?:make {THAT}|be|sound|feel)(?: {DEGREE})*) (?P<how>[a-z]+)"
    ):
        how = found["how"]
        plain = how.fits(
            rf"{_LONG}|{_SHORT}|\w*(?:short|long|brief|tight|full|snappi)er|more|less|better|good|different|concise"
            r"|succinct|descriptive|much|many|suitable|appropriate|first|second|third|last|past|present|fiction\w*"
            r"|other|same|able"
        )
        shaded = ((found["more"] or found["less"]) and how.tags[0] in {"VBG", "VBN", ""}) or how.fits(
            r"\w{3,}(?:ing|ful|ous|ive|ic|al)"
        )
        describes = shaded or how.tags[0] in {"JJ", "JJR"} or how.fits(r"\w+(?:ish|esque|ier)")
        if describes and not plain and (found["less"] or found["more"] or not has_other):
            return f"{'less ' if found['less'] else 'more ' if found['more'] else ''}{how.text}"
    return ""
