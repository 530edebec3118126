"""The book."""

import asyncio
from functools import partial
from typing import Annotated

from langchain_core.tools import tool
from pydantic import Field
from rich.filesize import decimal

from store.handouts import page_of
from story.base import new_id
from story.edition import ENDINGS, ON_PAPER, PAPERS, Format, Handout, Paper, Quality
from story.errors import StoreError
from story.story import Story
from story.text import counted
from story.turn import Choice, ToolCall
from tools.bench import Bench, OnBench, Outcome
from tools.exporting.book import book_of
from tools.exporting.choosing import unwritten, with_choices
from tools.exporting.formats import write_book
from tools.exporting.names import file_name
from tools.picking import picked_one

_OFFERS: dict[str, tuple[Format, Quality]] = {
    "A PDF to send": ("pdf", "email"),
    "A PDF for a print shop": ("pdf", "print"),
    "An e-book (EPUB)": ("epub", "email"),
    "A web page (HTML)": ("html", "email"),
    "A Word document": ("docx", "email"),
    "Markdown with its pictures": ("markdown", "email"),
    "Read aloud (MP3)": ("audio", "email"),
}
_CALLED: dict[Format, str] = {
    "pdf": "a PDF",
    "epub": "an e-book",
    "html": "a web page in one file",
    "markdown": "Markdown, in a ZIP with any pictures",
    "docx": "a Word document",
    "audio": "a recording",
}


@tool
async def export(
    bench: OnBench,
    format: Annotated[Format | None, "Leave out to record only the other choices, or to offer the formats."] = None,
    paper: Annotated[Paper | None, "For a PDF or a DOCX."] = None,
    quality: Annotated[Quality, "For a PDF. 'print' has full resolution and bleed."] = "email",
    cover: Annotated[int | None, Field(ge=0, description="The passage whose picture it shows. 0: any.")] = None,
    dedication: Annotated[str | None, "In the user's exact words: 'For Ana'. An empty one takes it away."] = None,
) -> Outcome:
    """Hand over the story as a book or read aloud, or set the book's cover, dedication or paper."""
    if cover:
        cover = bench.story.number(picked_one(bench, [cover]).id)
    bench.change(with_choices(bench.story, paper, cover, dedication))
    format = format or ("pdf" if quality == "print" else None)
    noted = _noted(bench.story, None if format in ON_PAPER else paper, cover, dedication)
    if noted and not format:
        return Outcome(noted)
    if not any(passage.text.strip() for passage in bench.story.passages):
        return Outcome(f"{noted} There is no story to export yet. {_first_step(bench.story)}".strip())
    if not format:
        return Outcome("How would you like it?", choices=tuple(map(_choice, _OFFERS)))
    return Outcome("\n".join(filter(None, [noted, *await _hand_over(bench, format, quality)])))


async def _hand_over(bench: Bench, format: Format, quality: Quality) -> list[str]:
    """Gives the lines of the reply."""
    story, handouts, id_ = bench.story, bench.store.handouts, new_id()
    book = await asyncio.to_thread(book_of, story, bench.store.files)
    path = handouts.prepare(bench.conversation, id_)
    try:
        written = await write_book(book, format, path, story.edition.paper, quality, bench.emit, partial(page_of, path))
    except BaseException as error:
        handouts.discard(bench.conversation, id_)
        if isinstance(error, OSError):
            raise StoreError(f"Cannot save the book in {bench.store.home}: {error.strerror or error}.") from error
        raise
    name = file_name(book.title, ".zip" if format == "markdown" else ENDINGS[format])
    size = path.stat().st_size
    await asyncio.to_thread(handouts.finish, bench.conversation, id_, [one.id for one in bench.files])
    bench.files += (
        Handout(id=id_, name=name, format=format, size=size, pages=written.pages, previews=written.previews),
    )
    for_print = quality == "print"
    facts = [
        counted(written.pages, "page") if written.pages else "",
        PAPERS[story.edition.paper] if format in ON_PAPER else "",
        "for print" if for_print and format == "pdf" else "",
        decimal(size),
    ]
    return [
        f"Here is “{book.title}” as {_CALLED[format]} ({', '.join(filter(None, facts))}).",
        "Only a PDF comes in print quality." if for_print and format != "pdf" else "",
        unwritten(story),
        *written.warnings,
    ]


def _noted(story: Story, paper: Paper | None, cover: int | None, dedication: str | None) -> str:
    said = []
    if cover is not None:
        said.append(f"The cover has the picture of passage {cover}." if cover else "I will pick the cover.")
    if dedication is not None:
        text = story.edition.dedication
        said.append(f"The dedication reads: “{text}”" if text else "The book has no dedication.")
    if paper:
        said.append(f"A PDF or a Word document will have {PAPERS[paper]} pages.")
    return "\n".join(said)


def _first_step(story: Story) -> str:
    if story.fiction.begun or story.photos:
        return 'Say "write it", and then ask me again.'
    return "Add some photos, or tell me what to make up, and then ask me again."


def _choice(label: str) -> Choice:
    format, quality = _OFFERS[label]
    return Choice(label=label, calls=(ToolCall(name="export", args={"format": format, "quality": quality}),))
