"""Replies that arrive as a success, and are not what was asked for."""

import re

from backends.base import Request
from backends.endpoint.answer import Answer
from backends.endpoint.messages import count_tokens
from story.declining import APOLOGY, CANNOT, refusal_in

_PROSE_TOKENS = 10
"""With fewer, a verdict is asked for, and its caller knows what to make of any other words."""
_SMALLEST_CONTEXT = 256
_FENCED = re.compile(r"\A\s*```[\w-]*[ \t]*\n(.*?)(?:\s*```\s*)?\Z", re.DOTALL)
_JSON = re.compile(r'\s*(?:<tool_call>|\{\s*["\'{}]|\[\s*["{])')
_NAMES_NOBODY = re.compile(
    rf"\A\s*(?:{APOLOGY},? (?:but )?)?(?:{CANNOT} (?:help (?:with )?)?(?:identify|recogni[sz]|tell who)"
    r"|I don['’]t know who)[^.!?:]*?(?:[.!?:]|, but)\s*"
    r"(?:(?:However, )?I can (?:describe|tell|help)[^.!?:]*[.!?:]\s*)?",
    re.IGNORECASE,
)
_NO_PICTURE = re.compile(
    rf"[^.!?]{{0,60}}\b(?:{CANNOT}|I do(?: not|n['’]t)) (?:see|view|describe|analy[sz]e|process) "
    r"(?:(?:an|any|the|this|that) )?(?:attached )?(?:image|photo|picture)s?(?:[.,]| attached| directly| in your)",
    re.IGNORECASE,
)


def prose(request: Request, answer: Answer) -> str:
    """The reply without a code fence, and without the remark that the people in a photo will not be named."""
    if not _wants_prose(request):
        return answer.text
    text = _FENCED.sub(r"\1", answer.text)
    return _NAMES_NOBODY.sub("", text) if request.picture else text


def flaw(request: Request, answer: Answer) -> str:
    """What the model did in place of answering, to stand after its name. Empty for a reply that can be used."""
    # A primer may already be a whole reply.
    if request.primer or answer.calls:
        return ""
    if not answer.text.strip():
        return "gave only its reasoning, twice." if answer.thought else "gave an empty reply, twice."
    if not _wants_prose(request):
        return ""
    text = prose(request, answer).strip()
    if not text or _declines(request, text):
        return f"declined: {answer.text}"
    if _JSON.match(text):
        return "answered in JSON, twice, where it was asked for plain text."
    if answer.finish == "length" and 2 * count_tokens(text) < request.max_tokens and not re.search(r"[.!?\n]", text):
        return "was stopped in its first sentence, twice. Raise the server's context size or its limit on a reply."
    return ""


def cut_to(request: Request, answer: Answer) -> int | None:
    """The tokens that the server read, if they are too few for the prompt: every word takes at least one."""
    read = answer.usage[0] if answer.usage else 0
    return read if _SMALLEST_CONTEXT <= read < len(f"{request.system} {request.prompt}".split()) else None


def _wants_prose(request: Request) -> bool:
    return request.max_tokens >= _PROSE_TOKENS and not (request.primer or request.tools)


def _declines(request: Request, text: str) -> bool:
    if request.picture and _NO_PICTURE.match(text):
        return True
    # A reply that ends with its first sentence has only the apology.
    said = text if re.fullmatch(rf"{APOLOGY}\.", text, re.IGNORECASE) else refusal_in(text)
    # A text that is being revised may have such words of its own.
    cannot = re.search(f"{CANNOT}.*", said, re.IGNORECASE)
    return bool(said) and (cannot[0] if cannot else said) not in request.prompt
