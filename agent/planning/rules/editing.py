"""Requests that name the very words to set, swap, add or take out."""

from dataclasses import replace

from pydantic import JsonValue

from agent.planning.rules.arranging import DELETE
from agent.planning.rules.style import style_of
from agent.planning.vocabulary import ARTICLE, BE, COUNT, DEGREE, ORDINAL, THAT, number, ordinal
from agent.planning.wish import Scope, Wish, remember, revise
from agent.planning.words import Words

_TITLE = (
    r"(?:(?:the|a|its|STORY 's) )?(?:story |book )?(?:title|heading|headline|name of STORY)(?: (?:of|for) (?:STORY"
    r"|it))?"
)
_PLACED = (
    r"(?:(?:in|to|into|from|for|on|at|of|out of|within) (?:PART|STORY)(?: and PART)*|STORY|somewhere|anywhere|in"
    r" there|there|here|in it|out of (?:this|it)|to it|from it|as well|too|instead|at all|entirely|completely|again"
    r"|any ?more|please)"
)
_OPTION = r"(?:option|version|alternative|variant|suggestion)"
_VAGUE = (
    r"(?:something|anything|(?:a |one )?(?:\w+er|more \w+|less \w+|new|different|better)(?: one)?$|be (?:\w+er|more"
    r"|less|something)|a bit)"
)


def titling(words: Words) -> Wish | None:
    found = words.fits(
        rf"(?:change|set|make|rename|update|switch) {_TITLE} (?:to be |to |as |into |say |read )?(?P<title>.+)",
        rf"{_TITLE} (?:should|could|can|must|will|needs to|to) (?:be|say|read) (?P<title>.+)",
        rf"(?:i (?:want|would like) {_TITLE} to be|use the title|give (?:it|STORY) the title|(?:for )?{_TITLE} (?:,"
        r" )?(?:use|how about)) (?P<title>.+)",
        r"(?:re ?title|title|entitle|call|name|rename) (?:it|STORY|this|(?<=call )PART(?= QUOTE))"
        r" (?:to |as )?(?P<title>.+?)(?: instead)?",
        r"(?:i (?:want|(?:would|should) like) )?(?:it|STORY) (?:should be |to be |is )?(?:called|titled|named)"
        r" (?P<title>.+)",
        rf"(?:use |make |go with |try |have |put |set |i (?:want|like|would like) )?(?P<title>.+?) (?:as|for) {_TITLE}",
        r"(?:.* )?title (?:like|such as|of) (?P<like>QUOTE)|(?:new )?(?:title|headline|heading)"
        r" (?:is |to )?(?P<title>(?!too|a bit|not)(?:QUOTE|\w+ .+))|the title is (?P<quoted>QUOTE)|re ?title"
        r" (?:to|as) (?P<other>.+)",
    )
    title = (found["title"] or found["quoted"] or found["like"] or found["other"]) if found else None
    if (
        title
        and not title.find(
            rf"^{_VAGUE}|^(?:think|come|give|suggest|any|ideas?|another|is|needs?|should|could|does|feels|sounds|seems)"
        )
        and not title.fits(r"(?:short|funny|catchy)")
    ):
        return revise("none", title=title.value)
    if words.find(r"re ?title|titles?|^rename (?:it|STORY)$|^(?:call|name) (?:it|STORY) something|name for STORY"):
        kept = words.find(
            r"^(?:keep|leave|do not change)|(?<!not )(?:love|like) the title|title is (?:good|great|fine|perfect)"
        )
        return Wish("answer", {"topic": "other", "text": words.said}) if kept else revise("none", new_title=True)
    return None


def own_text(words: Words) -> Wish | None:
    if caption := words.find(
        r"caption .*?(?:to|be|say|read|as|is|with) (?P<text>QUOTE)$",
        r"caption(?: \S+){0,3} (?P<text>QUOTE)$",
        r"^(?:change|set|make|fix|correct|update) .*?caption(?: (?:of|for|on) PART)? (?:to|say|read|as) (?P<text>.+)",
        r"caption(?: (?:of|for|on) PART)? should (?:be|say|read) (?P<text>.+)|^caption PART (?:as|with) (?P<other>.+)",
    ):
        return replace(
            remember("one", caption=(caption["text"] or caption["other"]).value),
            where=caption[0].references[:1] or None,
        )
    found = words.fits(
        r"(?:replace|change|set|make|rewrite|edit|swap|update) (?:the (?:text|wording) (?:of|in|for) )?(?:PART"
        r"|it)(?: 's)?(?: text)? (?:(?:with|to|as|for|by|so it|say|says|read|reads|this|exactly|the following|my"
        r" own|my|text|words|version) )*(?P<text>QUOTE)",
        r"(?:for )?PART (?:, )?(?:should|must|can) (?:just )?(?:say|read|be)(?: exactly| this)? (?P<text>QUOTE)",
        r"(?:for|in) PART (?:, )?(?:just )?(?:use|write|put)(?: \w+){0,3} (?P<text>QUOTE)",
        r"(?:use|put|write|here is)(?: \w+){1,4} (?:for|as|in) PART(?: instead)? (?P<text>QUOTE)|use"
        r" (?P<other>QUOTE) (?:for|as) PART",
    )
    return revise("one", text=(found["text"] or found["other"]).value) if found else None


def alternatives(words: Words) -> Wish | None:
    if picked := words.find(rf"{_OPTION} (?:number )?(?P<n>{COUNT})|(?P<nth>{ORDINAL}) {_OPTION}"):
        return revise("one", choose=ordinal(picked["nth"].text) if picked["nth"] else number(picked["n"].text))
    offered = rf"alternatives?|{_OPTION}s|variations|choices|(?:other|different|few) (?:ways|takes|wordings)"
    return revise("one", alternatives=True) if words.find(offered) else None


def sentences(words: Words) -> Wish | None:
    lines = [word.reference for word in words.items if word.text == "LINES" and word.reference]
    if not lines:
        return None
    numbers: list[JsonValue] = list(lines[0].numbers)
    where = tuple(found for found in words.references if found.kind != "rest")
    if words.find(r"^(?:keep|leave) (?:only |just )LINES|^only keep") or (
        words.find(DELETE) and words.find("^keep|but|except")
    ):
        wish = revise("one", instruction=words.said)
    elif not words.find("^leave out") and words.find(
        r"(?:keep|leave|love|(?<!not )like) (?:\w+ )?LINES(?! out| \w+ PART out)"
        r"|(?:but|except|apart from|other than|after)(?: for| keep)? LINES|LINES (?:is|are) (?:good|fine|great|perfect)"
    ):
        wish = revise("one", keep=numbers)
    elif words.find(rf"{DELETE}|^(?:cut|chop)(?! .*down)|LINES (?:\w+ PART )?(?:out|(?:can|should) go)|do not need"):
        wish = revise("one", drop=numbers)
    else:
        wish = revise("one", sentences=numbers, **(style_of(words) or {"rewrite": True}))
    return replace(wish, where=where)


def renaming(words: Words) -> Wish | None:
    bare = _unplaced(words)
    found = bare.fits(
        r"(?:rename|change|switch|correct|fix|update) (?:the (?:name|word) |every |all )?(?P<old>.+?)(?: 's name)?"
        r" (?:to|into|as|for|with) (?P<new>.+)",
        r"(?:replace|swap|substitute|swap out) (?:the (?:name|word) |every |all )?(?P<old>.+?) (?:with|for|by|to)"
        r" (?P<new>.+)",
        r"(?:use|say|write|put|call (?:her|him|them|it)|spell it) (?:(?:the )?(?:name|word) )?(?P<new>.+?)"
        r"(?<! can)(?<! do)(?<! does)(?<! did)(?<! is)(?<! was)(?<! could)(?<! would)"
        r" (?:, )?(?:instead of|rather than|in place of|not) (?P<old>.+)",
        r"do not (?:call (?:her|him|them|it)|say|use|write) (?P<old>.+?)"
        r" (?:[,.] )?(?:call (?:her|him|them|it)|say|use|write) (?P<new>.+)",
        r"(?:STORY|where|wherever|when|whenever) (?:it says|you (?:say|wrote|put)) (?P<old>.+?)"
        r" (?:, )?(?:it should (?:say|be)|put|say|use|write|change it to) (?P<new>.+)",
        r"(?:you (?:have )?(?:mis)?(?:spel+(?:ed|t)|got)) (?P<old>\w+)(?: 's name)?(?: wrong)? [,.] it"
        r" (?:is|should be) (?P<new>\w+)",
        r"(?P<old>\w+) (?:goes by|prefers(?: to be called)?|likes to be called|is known as) (?P<new>\w+)",
        r"(?:i would (?:sooner|rather) you |i prefer )(?:said |used |wrote |put )?(?P<new>\w+) (?:than|to)"
        r" (?P<old>\w+)",
        r"for (?P<old>QUOTE) (?:, )?(?:read|put|say|use) (?P<new>QUOTE)",
        r"instead of (?P<old>.+?) (?:, )?(?:use|say|write|put|call (?:her|him)) (?P<new>.+)",
        r"(?:(?:her|his|my|the|their|.+ 's) name is|(?:it|she|he) is (?:spel+(?:ed|t)|called))"
        r" (?:actually |spel+(?:ed|t) )?(?P<new>\S+) (?:, )?(?:with .+ )?not (?P<old>\S+)",
        r"(?P<old>\w+)(?: 's name)? (?:should be (?:called|spel+(?:ed|t)|named|renamed(?: to)?)|is (?:actually "
        r"|really )?(?:spel+(?:ed|t)|called)) (?P<new>\w+)",
        r"(?:call|rename|refer to) (?P<old>(?!her|him)(?:my |the )?\w+) (?:as )?(?P<new>\w+|QUOTE)",
    )
    if not found and (
        spelt := bare.fits(
            r"(?:.*name is(?: spel+(?:ed|t))?|(?:it|she|he) is(?: spel+(?:ed|t)|(?= \w+ with (?:an?|one|\d|double)"
            r" \w\w?$))|spell (?:it|\w+ name)) (?:actually )?(?P<new>\w+)(?: with .+)?"
        )
    ):
        return None if bare.find("^my name") else revise("named", new=spelt["new"].said)
    if not found and (plain := bare.fits(r"(?P<old>\w+|QUOTE) (?:should be|to|is(?= \w+$)) (?P<new>\w+|QUOTE)")):
        found = plain if all(tag in {"", "NN", "NNP"} for tag in (plain["old"] + plain["new"]).tags) else None
    if not found or found["old"].find(
        rf"^(?:it|this|them)|^{THAT}$|PART|STORY|tone|tense|person|mood|style|voice|audience|length|date|year"
        r"|narrator|view|perspective|pov|mode|order|^(?:me|i|back)$"
    ):
        return None
    old, new = found["old"], found["new"]
    if old.find(f"^{ARTICLE}") and new.find(f"^{ARTICLE}"):
        old, new = old[1:], new[1:]
    old = old.without(r"'s (?:\w+ )?name$")
    if style_of(new) and not new.find("QUOTE") and not old.tags[0].startswith("JJ"):
        return None
    return revise("named", old=old.value, new=new.value) if old and new else None


def removing(words: Words) -> Wish | None:
    mention = (
        r"(?:(?:all |any |every )?(?:of )?(?:the |that )?(?:mentions?|references?|talk|sentences?|lines?|stuff"
        r"|bits?|parts?|details?|anything|everything|STORY) (?:of|to|about|with) |the word |any |all (?:of )?)?"
    )
    found = _unplaced(words).fits(
        rf"(?:{DELETE}|cut|avoid|no more(?! than)|enough (?:about|of|with)|forget(?: about)?|(?:(?:could|can) do"
        r" )?without|no(?= mention))"
        rf" {mention}(?P<what>.+)",
        rf"(?:take|cut|leave|keep|edit|get) {mention}(?P<what>.+) out(?: of it)?",
        r"(?:do not|never|stop|quit|no need to|(?:you |it )?(?:should|need) not|i would rather you did not|i do not"
        r" want (?:you |it )?to) (?:ever |keep )?(?:mention|say|talk|go|bring|us|includ|refer|writ)\w*(?: on)?(?:"
        rf" about| up| to)? {mention}(?P<what>.+)",
        r".*(?:mention\w*|talk about|go on about) (?P<what>.+?) [,.?!]"
        r" (?:please |just )?(?:remove|delete|take|cut|lose|drop|get rid of) (?:it|that|them)(?: out)?",
        rf"i (?:do not want|would rather not have) {mention}(?P<what>.+?)(?: mentioned| in)?",
        rf"there {BE} (?:no|not an?|not any|never an?) (?P<what>.+?)(?: there)?",
        r"(?P<what>\w+) (?:does not want to|should not|would rather not) be (?:named|mentioned|included|in it)",
        r"i (?:really )?(?:do not like|hate|dislike) the (?:word|phrase|mention of) (?P<what>.+)",
        r"no (?P<what>(?!thanks|worries|changes|problem|idea|way|good|wait|need|sorry|not|no|more)[a-z]+)(?= *$)",
        r"(?:we|i) (?:did not|never) (?:see|saw|have|had) (?:any |an? )?(?P<what>.+)",
        r"(?P<what>the \w+(?: \w+)?) (?:should not be(?: mentioned| there| in)?|(?:can|should|must|(?:has|have"
        r"|needs?) to) go|(?:was|were) not there)",
    )
    if not found or found["what"].find(
        rf"^{THAT}(?: |$)|^{THAT}|^(?:down|back|about \d|\d)|words?$|^(?:a bit|some|half|a few)$|to \d+"
        r"|^(?:an?|one) (?:third|quarter)$|, (?:we|i|it|they|she|he|say|use)|^(?:we|i|you|they)$"
    ):
        return None
    what = found["what"]
    if what.find(
        r"(?:sentences?|lines?)(?: or 2)?$|waffle|fluff|padding|filler|fat|length|(?:some|the)"
        r" (?:details?|text|description)$"
    ):
        return revise(length="shorter")
    if what.find(r"jokes|humou?r|drama|clich[eé]s|adjectives|metaphors|language|sentiment\w*"):
        return revise(tone="plainer")
    scope: Scope = "follows" if words.find("(?:from|in) (?:it|there)") else "named"
    things = [thing[0] for thing in what.every(r"(?!and |, )\S+(?: (?!and the |and any |, )\S+)*")]
    named = [
        thing.value if thing.find("QUOTE") or thing.said != thing.said.lower() else thing.plain for thing in things
    ]
    return (
        replace(revise(scope, remove=named[0]), also=tuple(revise(scope, remove=thing) for thing in named[1:]))
        if named
        else None
    )


def adding(words: Words) -> Wish | None:
    lead = (
        r"(?:(?:in|that|something in|a (?:bit|line|sentence|note|mention|word|detail|little)(?: or 2)? (?:about|on"
        r"|of|saying|that|where)|something about|the fact that|saying|about) )*"
    )
    found = _unplaced(words).fits(
        rf"(?:(?:PART|it|STORY) (?:should|could|needs to|must) |(?:make|have) {THAT} |make sure (?:to|you|it) |(?:do"
        r" not forget|remember|be sure) to |you (?:forgot to|did not|never) )?(?:also )?(?:add|mentions?|include"
        r"|insert|say(?! (?:more|less|it (?:again|in|differently|another|better|with|like|more)|the same|a bit|a"
        r" little)\b)|(?:put|work|throw|weave|slip|bring|squeeze|fit|sneak|pop|stick|chuck|drop) in|talk"
        rf" about|introduce) (?:{_PLACED} )?{lead}(?P<what>.+?)(?: in)?",
        rf"(?:{THAT} )?(?:needs|could use|is missing) (?:a (?:mention|line|word|bit|sentence) (?:of|about|on)"
        r"|something about) (?P<what>.+)",
        r"(?:have|get) (?P<what>an? \w+(?: \w+)?)",
        r"there (?:should|could|needs to|must) be (?P<what>.+)",
        rf"(?:put|work|throw|weave|slip|stick) {lead}(?P<what>.+?) in",
        r"(?:you (?:forgot|missed|left out)|do not forget(?! to)|(?:PART|it) is missing|i (?:want|would like)"
        rf" (?=an? \w+$)) ?{lead}(?P<what>.+)",
    ) or words.fits(rf"(?:put|work|stick|weave) {lead}(?P<what>.+?) in(?:to)? (?:PART|STORY)")
    if found and found[0].find("^(?:have|get)") and not words.find("in (?:it|there|PART|STORY)"):
        return None
    if not found or found["what"].fits(rf"{THAT}|(?:more|these|some|another|the|new)(?: \w+)? (?:photo|pic|picture)s?"):
        return None
    what = found["what"]
    if style_of(what).keys() & {"person", "tense", "words"}:
        return None
    vague = what.fits(
        rf"(?:{DEGREE} |some |of |an? |few |couple |another |extra |\d+ )*(?:more|(?:more )?\w+)(?: (?:about|on) .*)?"
    )
    if (vague and style_of(words)) or what.fits(rf"(?:{DEGREE} |some )*more"):
        return None
    if what.find(rf"^(?:{DEGREE} )?more (?:about|on)") or (words.find("^put") and style_of(words)):
        return None
    inside = what.items[0].start, what.items[-1].end
    where = tuple(word.reference for word in words.items if word.reference and not inside[0] <= word.start < inside[1])
    return replace(
        revise("follows" if words.find("(?:to|in) (?:it|there)|t?here$") else "named", add=what.value),
        where=where or None,
    )


def _unplaced(words: Words) -> Words:
    """Without the words at either end that say where."""
    if lead := words.find(
        r"^(?:(?:in|for|on|to|from|at) (?:PART|STORY)|PART(?= ,| (?:add|mention|remove|change|replace|take"
        r"|drop)))(?: ,)?"
    ):
        words = lead.rest
    tail = words.find(rf"(?:, )?{_PLACED}(?: (?:, )?{_PLACED})*$")
    if not tail or len(tail.before) < 2:
        return words
    return (
        tail.before + tail[0][:1]
        if tail[0].find("^out") and tail.before.find("^(?:take|cut|leave|keep|edit|get)")
        else tail.before
    )
