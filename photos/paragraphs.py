"""From plain text or Markdown, however it is laid out, to paragraphs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from story.errors import PhotoError
from story.limits import MARKDOWN_MARKS
from story.manuscript import HEADING, LONGEST_HEADING, is_chapter_line

_UNPRINTED = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ -].+\n)*)+---\n|<!--(?s:.{0,2000}?)-->")
_INDENT = re.compile(r"\n[ \t]+(?=\S)")
_ENDS = re.compile(r"""[.!?…:—]["”’')]*$""")
_LONGEST_BLOCK = 40
"""Lines, on average. Past this, blank lines are not what parts the paragraphs."""


def paragraphs_of(text: str, *, lists: bool) -> Iterator[str]:
    """Without `lists`, a dash at the start of a line stays, as it may open a speech."""
    if sum(map(text.count, "[*_`")) > MARKDOWN_MARKS:
        raise PhotoError(f"it has more than the limit of {MARKDOWN_MARKS:,} of Markdown's marks [ * _ and `")
    text = _UNPRINTED.sub("", "\n".join(text.splitlines()))
    if len(_INDENT.findall(text)) <= len(re.findall(r"\n\S", text)):  # Otherwise the indent is a margin.
        text = _INDENT.sub("\n\n", text)
    blocks = list(_blocks(text, lists))
    broken = [line for block in blocks for line in block[:-1] if not is_chapter_line(line)]
    wrapped = sum(not _ENDS.search(line) for line in broken) * 2 > len(broken)
    bodies = [block for block in blocks if len(block) > 1 or _ENDS.search(block[0])]
    spaced = len(bodies) > 1 and len(broken) < _LONGEST_BLOCK * len(bodies)
    width = max(map(len, broken), default=0)
    for block in blocks:
        if not wrapped:
            yield from block
        else:
            yield from _unwrapped(block, 0 if spaced else width)


def _blocks(text: str, lists: bool) -> Iterator[list[str]]:
    """The lines of each stretch between blank lines, without marks."""
    unmarked = ["code"] if lists else ["code", "list"]  # Indented text is prose here.
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable(unmarked)
    for before, token in pairwise(parser.parse(text)):
        pieces = [
            "\n" if child.type.endswith("break") else child.content
            for child in token.children or ()
            if child.type != "image"
        ]
        plain = token.content if token.type == "fence" else "".join(pieces)
        if lines := [line.strip() for line in plain.split("\n") if line.strip()]:
            is_heading = before.type == "heading_open" and len(lines) == 1 and len(plain) <= LONGEST_HEADING
            yield [HEADING + lines[0]] if is_heading else lines


def _unwrapped(lines: Sequence[str], width: int) -> Iterator[str]:
    """With a `width`, a sentence that ends where the next word would have fitted ends a paragraph."""
    start = 0
    for end, (line, following) in enumerate(pairwise(lines), 1):
        stops_short = _ENDS.search(line) and len(f"{line} {following.split()[0]}") <= width
        if stops_short or is_chapter_line(line) or is_chapter_line(following):
            yield " ".join(lines[start:end])
            start = end
    yield " ".join(lines[start:])
