"""The one entry: what a message asks for."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from agent.planning import clauses, embedded, native, reading, references, replies, spelling
from agent.planning.book import commands as book_commands
from agent.planning.book import messages as book
from agent.planning.book.reading import TOOLS as BOOK_TOOLS
from agent.planning.clauses import Clause
from agent.planning.commands import COMMANDS, Command, listing
from agent.planning.fiction import messages, tales
from agent.planning.fiction.commands import by_command
from agent.planning.fiction.reading import requests
from agent.planning.fiction.situation import TOOLS, Situation
from agent.planning.focus import last_calls, latest_calls, photos_of
from agent.planning.guessing import is_premise
from agent.planning.plan import Plan
from agent.planning.rules import talk
from agent.planning.wish import Wish
from agent.planning.words import Word, Words
from story.photo import Photo
from story.turn import Choice, ToolCall, Turn
from tools.bench import Bench
from tools.suitability.requests import refusal

_COMMAND = re.compile(r"/([^\W\d_]+(?:_[a-z]+)?)(?:\s+|$)")
_BEFORE_TELLING = frozenset({"date", "place", "camera", "name", "narrator", "caption", "right", "degrees", "title"})
_WITHOUT_PHOTOS = ({"title"}, {"narrator"})


async def plan(bench: Bench, text: str, sent: Sequence[Photo], earlier: Sequence[Turn]) -> Plan:
    """`sent` are the message's photos, which `bench.story` already holds."""
    text, story = text.strip(), bench.story
    if refused := refusal(text, story):
        return Plan(question=refused)
    numbers = {photo.id: number for number, photo in enumerate(story.photos, 1)}
    uploads = tuple(numbers[photo.id] for photo in sent if photo.id in numbers)
    at = Situation(story, last_calls(earlier), uploads, latest=latest_calls(earlier), books=bench.store.shelves.books())
    command = _COMMAND.match(text)
    if bench.documents and (not command or command[1].lower() == "draft"):
        return messages.with_manuscript(text[command.end() if command else 0 :], at)
    if command:
        made = await _commanded(bench, command[1].lower(), text[command.end() :], at, earlier)
    else:
        made = messages.own_plot(text, at) or await book.understand(
            bench, text, at, earlier, lambda rest: _in_words(bench, rest, bool(sent), at, earlier)
        )
    return messages.in_place_of_telling(made, at)


async def _in_words(bench: Bench, text: str, sent: bool, at: Situation, earlier: Sequence[Turn]) -> Plan:
    story = bench.story
    words = spelling.read(text, story, spelling.MOST_WORDS)
    if words is None:
        return messages.too_long(text, at) or _unread(bench, text, sent)
    if not words:
        return _unread(bench, text, sent) if sent or not text else _call("answer", topic="other", text=text)
    marked = references.mark(words, story)
    parts, invented = clauses.split(marked), requests(words, at)
    if not sent and (
        answered := await _answered(bench, words, marked, earlier) or messages.answering(words, invented, at)
    ):
        return answered
    if sent or not (story.photos or story.fiction.begun):
        if invented:
            return await embedded.understand(bench, invented, earlier)
        return await _opening(bench, words, parts, at)
    if story.interviewing and not invented and (call := replies.in_interview(text, parts)):
        return Plan((call,))
    if not parts:
        return _call("answer", topic="other", text=text)
    certain = len(parts) == 1 and len(parts[0].words) < 3 and (invented or reading.by_rule(parts[0]))
    return (None if certain else await native.understand(bench, text, earlier)) or await embedded.understand(
        bench, invented or [(part, None) for part in parts], earlier
    )


def _call(name: str, **args: str) -> Plan:
    return Plan((ToolCall(name=name, args=dict(args)),))


def _unread(bench: Bench, text: str, with_photos: bool) -> Plan:
    """For a message without words, or with too many."""
    story = bench.story
    if with_photos or (text and not story.passages) or (not text and story.untold()):
        return _call("tell_album", wishes=text)
    if not text:
        return _call("answer", topic="help")
    if story.interviewing:
        return _call("interview", answer=text)
    ways = {
        "Write the story again from it": ToolCall(name="tell_album", args={"wishes": text, "afresh": True}),
        "Remember it as background": ToolCall(name="remember", args={"fact": text}),
        "Revise the story as it says": ToolCall(name="revise", args={"instruction": text}),
    }
    choices = tuple(Choice(label=label, calls=(call,)) for label, call in ways.items())
    return Plan(question="That is a long message. What should I do with it?", choices=choices)


async def _opening(bench: Bench, whole: Words, parts: Sequence[Clause], at: Situation) -> Plan:
    """For a message that brings photos, which needs no model, or that comes before any."""
    text, new = whole.typed, sorted(at.uploads)
    telling = ToolCall(name="tell_album", args={"wishes": text})
    wishes = [(reading.by_rule(part) or (talk.ask(part) if part.asks else None), part.words) for part in parts]
    read = [
        (wish, words)
        for wish, words in wishes
        if wish and wish.args.get("topic") not in ("greeting", "thanks", "other")
    ]
    idle = all(wish for wish, _ in wishes)
    if not new:
        aside = [wish for wish, _ in read or wishes if wish and wish.tool in {"answer", "undo", "redo"}]
        if idle and aside and len(aside) >= len(read):
            return Plan((ToolCall(name=aside[0].tool, args=aside[0].args),))
        asking = idle and all(
            wish.tool in {"ask_photo", "caption", "recaption", "arrange", "interview"}
            or wish.args.get("action") == "list"
            for wish, _ in read
        )
        if asking:
            return _call("answer", topic="other", text=text)
        if not bench.story.photos and tales.may_be_premise(whole) and await is_premise(bench, whole):
            return Plan(messages.calls_of(tales.one_go(whole, at)))
        early = [ToolCall(name=wish.tool, args=wish.args) for wish, _ in read if wish.args.keys() in _WITHOUT_PHOTOS]
        return Plan(tuple(early) if idle and len(early) == len(read) else (*early, telling))
    if (
        idle
        and read
        and all(wish.tool in {"ask_photo", "caption", "recaption"} for wish, _ in read)
        and not re.search(r"\bstory\b", text, re.I)
    ):
        looking = [
            (Wish(wish.tool, wish.args, "follows", tuple(r for r in words.references if r.kind == "numbers")), words)
            for wish, words in read
        ]
        return await embedded.bound(bench, looking, (), new)
    first = [(wish, words) for wish, words in read if wish.args.keys() & _BEFORE_TELLING or _stars(wish)]
    told = {number for number, photo in enumerate(bench.story.photos, 1) if bench.story.passage_of(photo.id)}
    later = [
        (wish, words)
        for wish, words in read
        if wish.tool in {"revise", "arrange", "choose_photos"} and words.find("PART") and (wish, words) not in first
    ]
    before, after = [
        (await embedded.bound(bench, some, (), new)).calls
        if some and all(r.kind != "content" for _, w in some for r in w.references)
        else ()
        for some in (first, later)
    ]
    return Plan((*before, telling, *(call for call in after if call.name != "revise" or told & set(photos_of(call)))))


def _stars(wish: Wish) -> bool:
    """A star counts when the photos are grouped."""
    return wish.args.get("action") == "star"


async def _answered(bench: Bench, words: Words, marked: Words, earlier: Sequence[Turn]) -> Plan | None:
    if calls := replies.chosen(words, marked, earlier):
        return Plan(calls)
    turn = earlier[-1] if earlier else None
    if turn is None or turn.calls or not turn.choices:
        return None
    if replies.is_yes(words):
        return Plan(question="Which of these?", choices=turn.choices)
    call = turn.choices[0].calls[-1]
    said = marked.without("[,.!?]|please|i mean|i meant")
    if said.fits("PART") and call.args.get("action") != "move" and turn.choices[0].label.startswith(("Photo", "Scene")):
        return await embedded.bound(bench, [(Wish("repeat", scope="some"), said)], [turn.but(calls=(call,))])
    if (
        call.args.get("action") == "move"
        and (wish := reading.by_command("move", said.after("it")))
        and (wish.beside or "to" in wish.args)
    ):
        return await embedded.bound(bench, [(wish, said)], (), photos_of(call))
    return None


async def _commanded(bench: Bench, name: str, rest: str, at: Situation, earlier: Sequence[Turn]) -> Plan:
    known = {command.name: command for command in COMMANDS}
    name = next((command.name for command in COMMANDS if name == command.tool and name in TOOLS), name)
    if name == "help":
        return _call("answer", topic="help", text=listing())
    if name not in known:
        near = get_close_matches(name, known, 1)
        hint = f"Did you mean /{near[0]}? " if near else ""
        return Plan(question=f"There is no command /{name[:40]}. {hint}/help lists them, and plain words work too.")
    if known[name].tool in TOOLS | BOOK_TOOLS:
        return await _for_its_tool(bench, known[name], rest, at, earlier)
    if name == "tell" and (not bench.story.passages or bench.story.untold()):
        return _call("tell_album", wishes=rest)
    if not (bench.story.photos or at.under_way) and name not in {"undo", "redo", "remember"}:
        return Plan(question=f"/{name} needs a story. Add some photos first.")
    words = spelling.read(rest, bench.story, spelling.MOST_WORDS)
    if words is None:
        return _call("remember", fact=rest) if name == "remember" else _unread(bench, rest, False)
    if name == "title" and rest:
        return _call("revise", title=words.value if words.text == "QUOTE" else rest)
    words = references.mark(words.after("undo") if name in {"undo", "redo"} else words, bench.story)
    wish = reading.by_command(name, words[1:] if name in {"undo", "redo"} else words)
    if wish is None or wish.tool not in {"revise", "arrange", known[name].tool}:
        return _usage(known[name])
    return await embedded.bound(bench, [(wish, words)], earlier, sorted(at.uploads))


async def _for_its_tool(bench: Bench, command: Command, rest: str, at: Situation, earlier: Sequence[Turn]) -> Plan:
    words = spelling.read(rest, bench.story, spelling.MOST_WORDS)
    if words is None:
        words = Words(rest, (Word("QUOTE", 0, len(rest)),))
    marked = references.mark(words, bench.story)
    wish = (
        by_command(command.tool, words, marked, at)
        if command.tool in TOOLS
        else book_commands.by_command(command.name, words, at)
    )
    return await embedded.bound(bench, [(wish, marked)], earlier) if wish else _usage(command)


def _usage(command: Command) -> Plan:
    return Plan(question=f"I could not read that. It goes like this: {command.example}")
