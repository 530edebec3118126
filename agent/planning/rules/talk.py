"""Small talk, questions, and requests that leave the text alone."""

from agent.planning.clauses import Clause
from agent.planning.vocabulary import BE, COLOUR, COUNT, DEGREE, PHOTO, THAT, number
from agent.planning.wish import Wish, answer, revise
from agent.planning.words import Words

_PRAISE = (
    r"(?:great|perfect|lovely|nice|good|better|brilliant|wonderful|beautiful|awesome|amazing|excellent|fantastic|cool"
    r"|fine|fab|spot on|okay|sweet|superb|gorgeous|right|wow|yay|neat|ace)"
)
_THANKS = (
    rf"(?:(?:{THAT} )?(?:{BE}|looks?|reads?|sounds?) )?(?:{DEGREE} |absolutely )*{_PRAISE}(?: (?:job|work|one|stuff"
    r"|now))?|(?:many )?thanks?(?: you)?(?: (?:so|very) much| a \w+)?(?: for .*)?|cheers|ta|well done|(?:i"
    rf" )?(?:{DEGREE} )?(?:love|like|adore) {THAT}|i am (?:{DEGREE} )?(?:happy|pleased|fine|okay) with {THAT}|(?:\w+"
    rf" ){{1,2}}(?:will|is going to) love {THAT}|i will (?:come back|be back|finish|carry on).*|(?:good ?)?bye|good"
    r" night|see you(?: \w+)?|(?:ha)+|lol|that (?:is all|will do)|mate"
)
_GREETING = (
    r"(?:hi+|hello+|he+y+a?|hiya|howdy|yo|greetings|(?:good )?(?:morning|afternoon|evening))(?: there| again|"
    r" talewright)?"
)
_LANGUAGE = (
    r"(?:french|spanish|german|italian|portuguese|dutch|polish|russian|chinese|mandarin|japanese|korean|arabic|hindi"
    r"|swedish|norwegian|danish|finnish|turkish|greek|welsh|irish|ukrainian|czech|hebrew|vietnamese|thai|urdu|romanian"
    r"|hungarian|español|espanol|français|francais|deutsch|italiano|(?:another|other|a different) languages?)"
)
_UNSUPPORTED = (
    r"powerpoint|slideshow|^(?:e?mail|share|post|publish)|^(?:paint|draw|sketch|crop|sharpen"
    rf"|colou?ri[sz]e|upscale|photoshop)|^send {THAT} to (?:my|me)|^(?:generate|create|make|add)(?: me)? (?:an?"
    rf"|some) (?:\w+ )?(?:{PHOTO}|drawing|painting|video|cover|map)s?|^add (?:some |background )*music$|font"
)
_TOPICS = {
    "privacy": (
        r"priva(?:te|cy)|the (?:cloud|internet)|offline|(?:my|our) data|(?:uploaded|stored|sent|shared)"
        r" (?:any|some)\w+|leaves? (?:my|this|the) (?:computer|machine|laptop|device|pc)|servers?|who"
        r" (?:else )?(?:can |gets to )?(?:see|read)s?|any(?:one|body) (?:else )?(?:see|read|look)"
        r"|(?:upload\w*|stor(?:e|ed|ing)|send\w*|shar(?:e|ing)|train\w*(?: on)?|keep\w*) (?:my|STORY)|STORY"
        r" (?:safe|stored|go|sent|uploaded|kept)"
    ),
    "shares": (
        r"how (?:much|many words) (?:\S+ ){0,4}(?:(?:did|have) i writ\w+|is (?:mine|my own))|(?:share|percent\w*)"
        r" (?:\S+ ){0,5}"
        r"(?:i writ\w+|i wrote|mine)|how many suggestions"
    ),
    "length": (
        rf"how many words|word ?count|how long {BE} {THAT}|(?:longest|shortest)|(?:longer|shorter) than|number of"
        r" words|how many"
        rf" (?:passages|{PHOTO}s)"
    ),
    "checks": (
        r"(?:you|was|were|been|got) (?:\w+ )?(?:check|verif|fact check)\w*|the checks|(?:what|which)"
        r" (?:\w+ ){1,4}(?:removed?|take out|taken out|left out|leave out)|(?:make|made) (?:\w+ ){0,2}up|invent\w*"
        r"|hallucinat\w+|accurate|true$"
    ),
    "changes": (
        r"what (?:\w+ ){0,3}(?:changed?|changes|different|edit(?:ed)?)|the (?:changes|diff|difference)|what did you"
        r" (?:just )?do|(?:did|has|have) (?:you|the|PART|STORY|it|anything) (?:\w+ )?(?:change|alter|edit|touch"
        r"|delete|move)e?d?"
    ),
    "story": (
        r"^(?:show|read|display|see|view|let me (?:see|read))(?: me)?"
        r" (?:STORY|it|PART|what (?:we|you) have)(?: (?:so far|again|back|to me|now))*$|what is the"
        r" (?:current )?title|what is STORY called|what (?:do|have) we (?:have|got)|what does (?:PART|STORY) say$"
    ),
    "help": (
        r"^help(?: me)?$|what (?:else |things |all )?(?:can|do|should) (?:you|i) (?:do|say|ask|type)|how"
        r" (?:do|can|would|should) (?:i|you)|how does (?:this|it)|(?:who|what) are you|commands|^how to|^i need"
        r" (?:some )?help$|^instructions$|is there a way|^(?:can|will) i .*(?:later|afterwards|if i)|what does \w+"
        r" do$|what (?:would happen|happens|will happen) (?:if|when)"
    ),
}


def small_talk(clause: Clause) -> Wish | None:
    whole = clause.whole.without(r"[,.!?]|oh|ah|and|but")
    if whole.fits(rf"{_GREETING}(?: how are you(?: \w+)?)?|how are you(?: \w+)?"):
        return answer("greeting", clause.whole.said)
    if whole.fits(rf"(?:(?:{_THANKS}) ){{0,3}}(?:{_THANKS})") or clause.words.fits(_THANKS):
        return answer("thanks", clause.whole.said)
    return None if clause.words else answer("other", clause.whole.said)


def out_of_reach(words: Words) -> Wish | None:
    spoken = (
        rf"translat\w+|(?:in|into|to|speak|do|en|auf|write|know) {_LANGUAGE}(?!"
        rf" \w+s?(?<!please)(?<!instead)(?<!too)$)|^{_LANGUAGE}(?: version)?$"
    )
    if words.find(spoken, rf"{_LANGUAGE} (?:version|translation)") and not words.find(
        r"^(?:we|add|mention|she|he|they)"
    ):
        return answer("language", words.said)
    return answer("unsupported", words.said) if words.find(_UNSUPPORTED) else None


def question(clause: Clause) -> Wish | None:
    words = clause.words
    telling = words.find(
        r"^(?:tell|show|remind) me (?:\w+ )?(?:what|who|where|when|which|how|if|whether)|^(?:i )?wonder"
    )
    short = len(words) < 4 and words.find(r"^(?:word ?count|help|commands|privacy|instructions)")
    if not (
        clause.asks
        or telling
        or short
        or words.find(r"^(?:show|list|read|display|see|view|let me|i need (?:some )?help$)")
    ):
        return None
    for topic, cue in _TOPICS.items():
        if words.find(cue):
            return answer(topic, words.said)
    if not (clause.asks or telling):
        return None
    if words.find(
        r"alternatives?|(?:other|more) (?:options|versions|ways)|(?:better|other|different) titles?|title ideas"
    ):
        return revise("none", new_title=True) if words.find("titles?") else revise("one", alternatives=True)
    if words.find(
        r"(?:you|we) (?:think|reckon|like|write|wrote|say|said|choose|put|take out|remove)|too \w+|(?:so|bit) (?:long"
        r"|short)"
        r"|^should|shorter|longer|locked"
    ):
        return answer("other", words.said)
    seen = (
        rf"PART|{PHOTO}s?|colou?rs?|{COLOUR}|wearing|holding|see|tell|background|sign|^(?:is|are|was|were) there|how"
        r" many|what (?:kind|type|sort|breed)"
    )
    return ask(clause) if words.find(seen) else None


def ask(clause: Clause) -> Wish:
    asked = clause.words if not clause.whole.find(r"\?$") else clause.words + clause.whole[-1:]
    return Wish("ask_photo", {"question": asked.said}, "follows" if not clause.words.find("^which") else "none")


def looking(words: Words) -> Wish | None:
    if words.find(
        r"^recaption|^re ?(?:caption|describe|examine|check|scan)|^look"
        r" (?:at \S+ )?(?:again|closer|more \w+|harder)|(?:another|closer|second|fresh) look"
        r"|^(?:redo|rewrite|regenerate|refresh|update) (?:the |PART 's )?(?:caption|description)s?"
        r"|^(?:describe|caption|check) .*again|(?:new|better) captions?"
    ):
        return Wish("recaption", scope="follows")
    if words.find(
        r"^(?:describe|caption)(?! .*(?:more|less|QUOTE))|^(?:give me|write|get|have|want)"
        r" (?:an? |the |some )?(?:caption|description)s?|^captions"
    ):
        return Wish("caption", scope="follows" if words.find(THAT) else "named")
    return None


def history(words: Words) -> Wish | None:
    counted = words.find(
        rf"(?P<n>{COUNT}|couple|few) (?:of )?(?:times|steps?|changes|edits|things|turns|versions|revisions)|x"
        r" (?P<m>\d)",
        r"(?P<n>twice|\d{1,2})",
    )
    steps = max(number((counted["n"] or counted["m"]).text), 1) if counted else 1
    if words.fits("(?:undo|revert) PART") and words.items[1].plain.startswith("the last"):
        steps = len(words.references[0].numbers) or 1
    steps = len(words) if words.fits(r"undo(?: undo)+") else steps
    change = r"(?:that|it|this|(?:the|that|my|your|those) (?:last |previous )?(?:\w+ )?(?:change|edit|step|thing)s?)"
    if words.fits(
        r"re ?do(?: (?:that|twice|\w+ (?:times|steps?)|(?:the|that|my) (?:last )?(?:\w+ )?(?:change|edit)s?))?"
    ) or words.find(
        r"undo (?:the|that|my) undo|^un undo|^go forward|^re ?apply|(?:what|change|edit) (?:i|you) (?:just )?undid"
        r"|not (?:mean to undo|have undone)"
    ):
        return Wish("redo", {"steps": steps})
    old = r"(?:the )?(?:old|older|previous|original|earlier|other)(?: (?:one|version|text|wording|way|title))?"
    if words.find(
        r"^(?:undo|revert|roll ?back|ctrl (?:and )?z|(?:go|step) back(?! (?:to|and) (?!(?:the|how|what)))|back"
        rf" (?:one|a) step)|^(?:take|change|put|switch|set|roll|turn) (?:{change}|STORY|PART) back(?! (?:to|in)"
        rf" (?!how|the way|what))|^(?:cancel|scratch|scrap|forget|reverse) {change}$|(?:prefer\w*|liked?|want"
        rf"|restore|bring back|back to|give me|have) {old}(?: (?:back|better|more))?$|(?:better|prefer\w* \w+|liked"
        rf" \w+(?: more)?) (?:before|earlier|(?:how|the way|as) it was)|^{old} was (?:\w+ )?better|^(?:back to"
        r" )?(?:how|the way) it was"
    ):
        return Wish("undo", {"steps": steps})
    return None


def interview(words: Words) -> Wish | None:
    cue = r"interview|^(?:ask|quiz) me|^ask (?:\w+ ){0,2}questions"
    return (
        Wish("interview", scope="named") if words.find(cue) and not words.find("^(?:we|i had|stop|end)|job") else None
    )
