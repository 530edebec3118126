"""Telling a model's refusal from the text that it was asked for."""

import re

CANNOT = r"I(?: can(?:no|['’])t| won['’]t(?: be able to)?| will not|(?:['’]m| am) (?:unable|not able) to)"
APOLOGY = r"(?:(?:I(?:['’]m| am) (?:\w+ )?)?sorry|I apologi[sz]e)"
_DECLINED = re.compile(
    rf"{APOLOGY},? (?:but )?{CANNOT} |(?:[^\"“\n.!?]{{0,80}}[.!?]\s+)?[^\"“\n.!?]{{0,60}}\b(?:I (?:must|have to) "
    rf"decline (?:this|that|your|to write)|{CANNOT} (?:(?:help|assist|comply)(?: you)? with|(?:assist|comply)\."
    r"|(?:(?:re)?write|continue|create|generate|produce|provide|fulfil+) (?:that|this|such|content|a story|stories)))",
    re.IGNORECASE,
)


def refusal_in(reply: str) -> str:
    """Its opening, as far as the words that decline. Empty if it does not decline."""
    found = _DECLINED.match(reply.strip())
    return found[0] if found else ""


def declines(reply: str) -> bool:
    return bool(refusal_in(reply))
