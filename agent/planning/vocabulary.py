"""Word lists and pieces of patterns that several rules share."""

from tools.language.kin import OWN_IF_POSSESSED, RELATIVES

NUMBERS = {
    word: number
    for number, word in enumerate(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
        " eighteen nineteen twenty".split(),
        2,
    )
} | {word: 10 * n for n, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), 3)}
"""Without "one", which is mostly a pronoun."""
ORDINALS = {
    word: number
    for number, word in enumerate(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(), 1
    )
}
SHORT_FORMS = {
    short: full
    for full, shorts in {
        "please": "pls plz plse pleas pleez",
        "thanks": "thx thanx thnx ty tysm thankyou thks",
        "you": "u ya",
        "your": "ur",
        "are": "r",
        "and": "& + n nd adn",
        "with": "w/ w wiv wit",
        "without": "w/o",
        "to": "-> => →",
        "is": "=",
        "number": "# no. nr. nr num",
        "photo": "pic. foto img",
        "paragraph": "para. para",
        "about": "approx. approx abt bout c. circa",
        "percent": "%",
        "degrees": "° deg degree",
        "hours": "h hr hrs",
        "years": "yr yrs",
        "words": "wds wrds",
        "minutes": "mins",
        "before": "b4",
        "because": "cos coz cuz bc",
        "though": "tho",
        "through": "thru",
        "really": "rly",
        "something": "smth sth",
        "what": "wat wht wot",
        "the": "teh th",
        "okay": "ok k kk okey",
        "never mind": "nvm nevermind",
        "a bit": "abit",
        "a lot": "alot",
        "little": "lil",
        "as well": "aswell",
        "kind of": "kinda",
        "sort of": "sorta",
        "want to": "wanna",
        "going to": "gonna",
        "give me": "gimme",
        "let me": "lemme",
        "i do not know": "idk dunno",
        "do not": "dont",
        "does not": "doesnt",
        "did not": "didnt",
        "is not": "isnt ain't aint",
        "are not": "arent",
        "was not": "wasnt",
        "were not": "werent",
        "have not": "havent",
        "should not": "shouldnt",
        "would not": "wouldnt",
        "could not": "couldnt",
        "can not": "cant can't cannot",
        "will not": "wont won't",
        "that is": "thats",
        "what is": "whats",
        "who is": "whos",
        "there is": "theres",
        "where is": "wheres",
        "here is": "heres",
        "she is": "shes",
        "he is": "hes",
        "they are": "theyre",
        "you are": "youre",
        "i am": "im",
        "i have": "ive",
        "i would": "id",
        "let us": "lets let's",
        "anticlockwise": "counterclockwise ccw acw",
        "clockwise": "cw",
    }.items()
    for short in shorts.split()
}
VERBS = frozenset(
    "make shorten lengthen expand extend trim cut condense tighten rewrite redo retry reword rephrase regenerate"
    " revise rework retell rename retitle change replace swap switch call title name add mention include insert remove"
    " delete drop lose ditch scrap erase omit skip take get leave keep move put shift bring send stick place rotate"
    " turn flip lock unlock freeze unfreeze protect star unstar sort order reorder reverse undo revert restore describe"
    " caption recaption tell write give show use try set remember note interview ask fix correct say stop start begin"
    " end finish tone lighten simplify elaborate flesh pad spice jazz liven cheer mark go look export print translate"
    " aim pick choose avoid bin chop slim bump push shrink beef dial pin let do suggest think come narrate".split()
)
"""What a request may open with."""
TONES = frozenset(
    "funny funnier humorous humourous silly sillier witty wittier playful jokey comic comical comedic amusing fun"
    " lighthearted lighter whimsical quirky goofy cheeky sarcastic snarky ironic sad sadder somber sombre melancholy"
    " melancholic wistful solemn mournful gloomy bleak depressing dark darker moody poetic lyrical dreamy flowery"
    " literary elegant dramatic melodramatic epic exciting thrilling suspenseful tense adventurous spooky spookier"
    " scary scarier creepy creepier eerie mysterious warm warmer tender heartfelt romantic sentimental nostalgic"
    " emotional touching moving personal intimate loving affectionate sweet sweeter cosy cozy cosier cozier cheerful"
    " cheery cheerier upbeat joyful happy happier positive optimistic uplifting hopeful brighter jolly plain plainer"
    " factual formal informal serious professional casual relaxed chatty conversational friendly friendlier natural"
    " simple simpler clearer straightforward neutral gentle gentler softer calm calmer peaceful reflective thoughtful"
    " lively livelier vivid punchy punchier energetic engaging interesting colourful colorful atmospheric magical"
    " cheesy corny soppy sappy mushy twee cutesy cringe cringey cringy gushing gushy saccharine pretentious pompous"
    " stiff stuffy robotic cold fancy posh childish cliched clichéd sugary syrupy schmaltzy purple respectful grim"
    " dry drier sassy edgy cinematic evocative understated sober grounded human authentic cute cuter".split()
)

THAT = r"(?:PART|STORY|it|that|this|them|these|those)"
PHOTO = r"(?:photo(?:graph)?|pic(?:ture)?|image|shot|snap(?:shot)?|scan|selfie)"
PIECE = r"(?:passage|paragraph|part|bit|section|chapter|page|scene|entry|piece|text|one|segment|stuff|chunk|blurb)"
UNIT = rf"(?:{PHOTO}|{PIECE})"
ORDINAL = rf"(?:{'|'.join(ORDINALS)}|\d{{1,4}}(?:st|nd|rd|th))"
COUNT = r"(?:\d{1,5}|one)"
BE = r"(?:is|was|are|were|'s)"
ARTICLE = r"(?:a|an|the|my|our|some|his|her|their|any)"
DEGREE = (
    r"(?:a (?:little |tiny |wee |fair |good )?(?:bit|little|tad|touch|lot|smidge)|slightly|much|way|far|even|somewhat"
    r"|really|very|rather|quite|kind of|sort of|pretty|still|just|loads|lots|super|all|so)"
)
KIN = (
    rf"(?:{'|'.join(sorted(word for word in {*RELATIVES, *OWN_IF_POSSESSED} if word.isalpha()))}|children|mate|nan"
    r"|grandkid|inlaw)s?"
)
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
COLOUR = r"(?:red|orange|yellow|green|blue|purple|pink|brown|black|white|gr[ae]y|navy|beige|stripes|striped)"
ASKING = (
    r"(?:what|who|whose|whom|where|when|which|how|why|is|are|was|were|does|did|has|am|will|any|anything|anyone"
    r"|(?:do|have|can|could|should|would) (?:you|i|we|they|my|the|any\w*|other))"
)
"""How a question opens."""


def ordinal(word: str) -> int:
    return ORDINALS.get(word) or int(word[:-2])


def number(word: str) -> int:
    return int(word) if word.isdecimal() else {"couple": 2, "twice": 2, "few": 3}.get(word, 1)
