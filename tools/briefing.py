"""Reading the standing wishes out of what the user wrote."""

import re

from story.story import CHILD, SOMBRE, Brief
from story.text import as_sentence
from tools.language.lexicon import lemmas
from tools.language.swapping import bare
from tools.people import with_people

_TONES = {
    "funny and light-hearted": r"funn(?:y|ier)|humou?r(?:ous)?|silly|witty|comic\w*|jok\w+|light-?hearted|playful",
    SOMBRE: r"sad(?:der)?|somb(?:re|er)|melanchol\w+|grie\w+|funeral|passed away|(?:he|she|mum|mom|dad"
    r"|\w*(?:mother|father)|grand\w+|husband|wife|dog|cat) died|in memory of|solemn"
    r"|(?:hard|difficult|terrible|awful|tough|rough|worst) (?:day|week|month|year|time)|lost (?:our|my|everything)",
    "poetic": r"poetic|lyrical|dreamy",
    "dramatic": r"dramatic|epic|exciting|thrilling|suspense\w*",
    "spooky": r"spooky|scary|creepy|eerie",
    "warm and tender": r"warmer|tender|heartfelt|romantic|sentimental|nostalgic",
    "cheerful": r"cheerful|upbeat|joyful|happier",
    "plain and factual": r"factual|matter.of.fact|plain(?:er)?|down.to.earth",
    "formal and serious": r"formal|serious",
    "casual and chatty": r"casual|chatty|informal|conversational",
}
_TALE = r"(?:fairy.?tale|bedtime story|fantasy|fable|ghost story|made.up story|(?<!non-)(?<!science )fiction(?:al)?)"
# Fiction turns the checks off, so "the castle was like a fairy tale" must not count as asking for it.
_FICTION = (
    rf"(?:(?:write|tell|make|turn|want|give|spin|do)\b(?:(?! like)[^.!?]){{0,30}} |as an? (?:\w+ ){{0,2}}"
    rf"|(?<![^.!?,] )(?<!\S)(?:an? (?:\w+,? ){{0,3}})?){_TALE}(?! (?:castle|museum|festival|land|park|village))"
    r"|make (?:something|it|one|a story) up"
)
_TRUE = r"(?:memoir|true story|non.?fiction)"
_KIDS = r"(?:a |my |our |the )?(?:little |young |small )?(?:\w+.years?.old|kids?|child(?:ren)?|toddlers?)"
_CHILD = (
    rf"bedtime story|(?:story|tale|book|it|this|written|write|suitable|simple) for {_KIDS}|children's (?:story|book)"
)
_LEAVE_OUT = re.compile(
    r"\b(?:(?:don't|do not|never) (?:mention|include|talk about)|leave out|no mention of"
    r"|without mentioning) ([\w' -]{2,40}?)"
    r"(?=[,.;!?]| and | please|$)",
    re.IGNORECASE,
)
_WORDS = re.compile(r"\b(\d[\d,]{1,6})[ -]words?\b( (?:each|per|for each|a photo|a passage))?", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|no|less|never|don't|nothing)\b(?: \w+){0,3} $", re.IGNORECASE)
_LANGUAGES = (
    "french|spanish|german|italian|portuguese|dutch|polish|russian|swedish|turkish|greek|chinese|mandarin|japanese"
    "|korean|arabic|hindi|hebrew|ukrainian|czech|danish|norwegian|finnish|vietnamese"
)

ENGLISH_ONLY = "I write in English only, because that is the language in which I can check a story."


def spurned(kinds: str) -> str:
    """A pattern for a kind of story that is named only to be left: "not a fable", "turn the fable into"."""
    one = rf"(?:as )?(?:(?:an?|any|the|this|that|my|our) )?(?:{kinds}|{_TRUE})"
    return (
        rf"(?:(?<!why )not|no|without|instead of|rather than|less of) {one}|from {one}(?= (?:back )?(?:in)?to )"
        rf"|(?:the|this|that|my|our) {one}(?= (?:back )?into )"
    )


def with_wishes(brief: Brief, text: str, passages: int) -> Brief:
    """The brief after this message, for a story of that many passages."""
    if not (text := " ".join(text.split())):
        return brief

    plain = text.replace("’", "'")
    wanted = re.sub(rf"\b(?:{spurned(_TALE)})\b", "", plain, flags=re.IGNORECASE)

    def has(pattern: str) -> bool:
        return any(
            not _NEGATION.search(wanted, max(0, found.start() - 40), found.start())
            for found in re.finditer(rf"\b(?:{pattern})\b", wanted, re.IGNORECASE)
        )

    return with_people(brief, text).but(
        about=brief.about if text in brief.about else f"{as_sentence(brief.about)} {text}".strip(),
        mode="fiction" if has(_FICTION) else "memoir" if has(_TRUE) else brief.mode,
        tone=next((tone for tone, pattern in _TONES.items() if has(pattern)), brief.tone),
        audience=CHILD if has(_CHILD) else "adults" if has("for (?:adults|grown.?ups)") else brief.audience,
        person=next((p for p in ("first", "second", "third") if has(f"{p}.person")), brief.person),
        tense=next((tense for tense in ("past", "present") if has(f"{tense}.tense")), brief.tense),
        words=_length(text, passages) or brief.words,
        avoid=tuple(dict.fromkeys([*brief.avoid, *map(bare, _LEAVE_OUT.findall(plain))])),
    )


def total_words(text: str) -> int | None:
    """The length that is asked for the whole story, as against for each passage."""
    found = _WORDS.search(text)
    if not found or found[2] or re.search(r"\b(?:each|every) (?:passage|photo|part|picture)", text, re.IGNORECASE):
        return None
    return int(found[1].replace(",", ""))


def _length(text: str, passages: int) -> int | None:
    if found := _WORDS.search(text):
        count = int(found[1].replace(",", ""))
        return min(max(count // max(passages, 1) if total_words(text) else count, 12), 300)
    told = r"(?:story|passages?|one|version)"
    if re.search(rf"\b(?:(?:keep|make) (?:it|them) (?:\w+ )?(?:short|brief)|(?:very short|brief) {told})", text, re.I):
        return 30
    return 110 if re.search(rf"\b(?:make (?:it|them) long|(?:long|detailed) {told})", text, re.I) else None


def tone_of(phrase: str) -> str:
    """From "funnier" or "less flowery" to words that finish "the tone is ..."."""
    phrase = " ".join(phrase.lower().split())
    less = re.match(r"(?:a bit |much )?(?:less|not (?:so|as|too)|not|too) (.*)", phrase)
    word = less[1] if less else re.sub(r"^(?:a (?:bit|little|lot) |much |even )?(?:more )?", "", phrase)
    known = next((tone for tone, pattern in _TONES.items() if re.search(rf"\b(?:{pattern})\b", word)), None)
    if less:
        opposites = {
            SOMBRE: "cheerful",
            "formal and serious": "casual and chatty",
            "spooky": "warm and tender",
        }
        dull = re.search("boring|dull|dry|flat|bland|plain|stiff", word)
        return "lively and vivid" if dull else opposites.get(known or "", "plain and factual")
    return known or lemmas(word).get("ADJ", (word,))[0]


def audience_of(phrase: str) -> str:
    phrase = " ".join(phrase.split()).removeprefix("for ")
    age = re.search(r"\d+", phrase)
    young = re.search(rf"\b(?:bedtime|{_KIDS})\b", phrase, re.IGNORECASE)
    return CHILD if young and not (age and int(age[0]) > 10) else phrase


def wants_another_language(text: str) -> bool:
    asks = rf"\b(?:in|into|to) (?:{_LANGUAGES})\b(?! (?!please|and|for)[a-z])"
    asks += r"|\b(?:en français|en español|auf deutsch|in italiano)"
    return re.search(asks, text, re.IGNORECASE) is not None
