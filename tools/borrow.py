"""Sentences from a shelf of books, as examples of style or as a collage; or the user's own voice."""

import re
from collections.abc import Sequence
from typing import Annotated

from langchain_core.tools import tool
from pydantic import Field

from story.errors import ModelError, RequestError
from story.photo import Photo
from story.story import OWN_VOICE
from story.text import listed
from story.turn import Choice, ToolCall
from tools.bench import Bench, OnBench, Outcome
from tools.borrowing.choosing import meant
from tools.borrowing.collage import make_collage
from tools.borrowing.indexing import embed_shelf
from tools.borrowing.starter import STARTER, fetch_shelves
from tools.borrowing.styling import in_style
from tools.picking import Numbers, picked

_HOW = 'Add books or your own writing (text, Markdown, EPUB or Word) with "talewright library add PATH --genre NAME".'
_TRAIN = 'I have no trained voice of yours. To teach me, run "talewright train voice FOLDER" on your own writing.'
_USERS = re.compile(r"\b(?:my (?!books$)|(?:me|mine|own|diary|diaries|journals?)\b)")
"""In the name of a shelf of their own writing. "My books" is where any single file goes."""
_MOST_CHOICES = 8


@tool
async def borrow(
    bench: OnBench,
    photos: Numbers = None,
    shelf: Annotated[str, Field(max_length=200, description='Its genre, or an author on it: "fairy tale".')] = "",
    collage: Annotated[bool, "Piece the passages together from the books' own sentences."] = False,
    stop: Annotated[bool, "Stop following the shelf or voice."] = False,
    starter: Annotated[bool, "First download the starter shelves. Only if the user asks for that."] = False,
    own_voice: Annotated[bool, "In the user's own voice."] = False,
    later: Annotated[bool, "Leave what is written."] = False,
) -> Outcome:
    """Write in the style of a shelf of books, or make a collage of its sentences."""
    if stop:
        return Outcome(_stop(bench))
    if own_voice:
        return await _in_own_voice(bench, photos, later)
    remarks = [await fetch_shelves(bench)] if starter else []
    asked: dict[str, object] = {"photos": photos, "shelf": shelf, "collage": collage, "later": later}
    if not (genres := bench.store.shelves.genres()):
        return Outcome(
            f"There are no books to borrow from yet. {_HOW} Or I can download {STARTER}.",
            choices=(_choice("Download the starter shelves", asked | {"starter": True}),),
        )
    scope = picked(bench, photos) if collage else _scope(bench, photos, later)
    following = [bench.story.brief.shelf] if bench.story.brief.shelf in genres else []
    found = meant(bench.store.shelves.books(), shelf) if shelf.strip() else following or ([""] if collage else genres)
    if len(found) != 1:
        return _which(remarks, found or genres, asked, missing=not found)
    await embed_shelf(bench, found[0])
    remarks.append(await (make_collage if collage else in_style)(bench, scope, found[0]))
    return Outcome(" ".join(remarks))


def _scope(bench: Bench, photos: Numbers, later: bool) -> list[Photo]:
    return [] if later else picked(bench, photos) if photos else list(bench.story.photos)


async def _in_own_voice(bench: Bench, photos: Numbers, later: bool) -> Outcome:
    """Without one that is trained, a shelf of the user's writing comes nearest."""
    scope = _scope(bench, photos, later)
    try:
        tuned = await bench.tuned("own_voice")
        why = "A trained voice cannot be used on a shared server." if bench.is_shared else _TRAIN
    except ModelError as error:
        tuned, why = None, str(error)
    if tuned:
        return Outcome(await in_style(bench, scope, OWN_VOICE))
    genres = bench.store.shelves.genres()
    if len(own := [genre for genre in genres if _USERS.search(genre)]) == 1:
        await embed_shelf(bench, own[0])
        return Outcome(f"{why} {await in_style(bench, scope, own[0])}")
    if not genres:
        return Outcome(why)
    return _which([why, "I can follow a shelf instead."], own or genres, {"photos": photos, "later": later}, False)


def _stop(bench: Bench) -> str:
    if not (genre := bench.story.brief.shelf):
        raise RequestError("I am not following a shelf or your voice.")
    bench.change(bench.story.but(brief=bench.story.brief.but(shelf="")))
    what = "write in your voice" if genre == OWN_VOICE else f"follow the {genre} shelf"
    return f'I no longer {what}. What is written stays; say "rewrite it" for new passages.'


def _which(remarks: Sequence[str], genres: list[str], asked: dict[str, object], missing: bool) -> Outcome:
    names = listed(genres[:30])
    question = f"There is no such shelf. You have {names}. {_HOW}" if missing else f"Which shelf? You have {names}."
    choices = tuple(_choice(genre, asked | {"shelf": genre}) for genre in genres[:_MOST_CHOICES])
    return Outcome(" ".join([*remarks, question]), choices=choices)


def _choice(label: str, arguments: dict[str, object]) -> Choice:
    given = {name: value for name, value in arguments.items() if value}
    return Choice(label=label, calls=(ToolCall(name="borrow", args=given),))
