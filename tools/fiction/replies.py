"""What a writer that chats puts round its text."""

import re

from backends.base import Model
from story.errors import RequestError

_PREAMBLE = re.compile(
    r"\A\s*(?:(?:#+ .*|\*\*[^*\n]+\*\*|(?:sure|certainly|of course|okay|here(?: is|['’]s))\b.*:"
    r"|(?:scene|chapter) \d+.*)[ \t]*\n\s*)+",
    re.IGNORECASE,
)
_POSTSCRIPT = re.compile(
    r"\n\s*(?:[-*_]{3,}\s*)?(?:would you like|let me know|shall I|I hope (?:this|you)).*\s*\Z", re.I
)
_SINGLE_QUOTES = re.compile(r"(?<![\w’])‘((?:[^‘’\n]|(?<=\w)’(?=\w))+)’(?!\w)")


def declined(writer: Model) -> RequestError:
    return RequestError(f"{writer.name} declined to write this. Change what you asked for, or choose another writer.")


def plain(reply: str) -> str:
    """Without headings, remarks to the user or marks of emphasis, and with speech in double quotation marks."""
    text = _POSTSCRIPT.sub("", _PREAMBLE.sub("", reply))
    text = re.sub(r"(?<!\w)([*_]{1,2})(?=\S)(.+?)(?<=\S)\1(?!\w)", r"\2", text)
    return text if "“" in text or '"' in text else _SINGLE_QUOTES.sub(r"“\1”", text)
