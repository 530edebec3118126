"""Help, small talk, and questions about the story itself."""

from collections import Counter
from typing import Annotated, Literal

from langchain_core.tools import tool

from story.story import Passage
from story.text import counted, listed, word_count
from tools.asking import clipped
from tools.bench import Bench, OnBench, Outcome
from tools.briefing import ENGLISH_ONLY
from tools.changes import changes
from tools.picking import Numbers, picked
from tools.rate import shares

Topic = Literal[
    "help",
    "greeting",
    "thanks",
    "privacy",
    "length",
    "checks",
    "changes",
    "story",
    "shares",
    "shelves",
    "language",
    "unsupported",
    "other",
]

_START = (
    'Add some photos, and I will tell their story. Or ask me to make one up: "write a story about a fox". Or say'
    ' "let\'s write a story together".'
)
_STEER = (
    'Steer the story in your own words: "make the last one shorter", "that\'s a goat, not a dog", "move 3 to the end",'
    ' "interview me", "continue", "give me a PDF", "undo". /help lists more.'
)


@tool
async def answer(
    bench: OnBench,
    topic: Topic = "help",
    text: Annotated[str, "For help or other: what to say to the user."] = "",
    photos: Numbers = None,
) -> Outcome:
    """Small talk, help, or a question about length, checks, changes, the user's share or shelves. Changes nothing."""
    story = bench.story
    hint = _STEER if story.photos or story.fiction.begun else _START
    fixed = {
        "greeting": f"Hello. {hint}",
        "thanks": "You are welcome.",
        "privacy": bench.models_in_use(),
        "language": ENGLISH_ONLY,
        "unsupported": f"I cannot do this: “{clipped(text, 80)}”. {hint}" if text else f"I cannot do that. {hint}",
        "help": text if "\n" in text else hint,
        "other": f"I have changed nothing. {hint}",
    }
    if topic in fixed:
        return Outcome(fixed[topic])
    if topic == "shares":
        return Outcome(shares(bench))
    if topic == "shelves":
        return Outcome(_shelves(bench))
    chosen = [passage for photo in picked(bench, photos) if (passage := story.passage_of(photo.id))]
    return Outcome(_about_story(bench, topic, chosen))


def _shelves(bench: Bench) -> str:
    books = Counter(book.genre for book in bench.store.shelves.books())
    if not books:
        return 'There are no shelves yet. Add books with "talewright library add PATH --genre NAME".'
    shelves = [f"{genre} ({counted(count, 'book')})" for genre, count in books.items()]
    following = f" I am following {bench.story.brief.genre}." if bench.story.brief.genre else ""
    return f"Your shelves: {listed(shelves)}.{following}"


def _about_story(bench: Bench, topic: Topic, chosen: list[Passage]) -> str:
    story = bench.story
    if topic == "changes":
        before = bench.past.pointers(story)["undo_to"]
        changed = "" if before is None else changes(bench.past.story_at(before), story)
        return f"The last change was to {changed}." if changed else "Nothing has changed yet."
    if topic == "length":
        counts = [word_count(passage.text) for passage in chosen]
        each = f": {listed([str(count) for count in counts])}" if 1 < len(counts) <= 20 else ""
        return f"That is {counted(sum(counts), 'word')} in {counted(len(counts), 'passage')}{each}."
    lines = [f"{story.number(p.photos[0])}. {_checked(p) if topic == 'checks' else p.text}" for p in chosen]
    return "\n".join([story.title, *lines] if topic == "story" else lines).strip() or _START


def _checked(passage: Passage) -> str:
    seen, failed = (
        list(dict.fromkeys(c.claim for c in passage.checks if c.passed is passed and not c.unanswered))
        for passed in (True, False)
    )
    return f"Seen in the photo: {listed(seen) or 'nothing'}. Taken out: {listed(failed) or 'nothing'}."
