"""Who is asking. Only the guard says so, and the tasks and threads that a request starts inherit it."""

import re
from contextvars import ContextVar

from store.home import home_folder
from story.turn import LOCAL_OWNER

visitor: ContextVar[str] = ContextVar("visitor")
"""The owner's id. It has no default, so that code which no request started reaches nobody's store."""

_PATH = r"(?<![\w:/.~-])(?:/|[A-Z]:\\)(?:[\w.@+-]+[/\\])+(?:[\w.@+-]*\w)?"
_HERE = re.compile(r"\b(on|beyond|Checking) this computer\b")
_MODELS_FOLDER = re.compile(r"(?<!\S)(?:/[\w.@+-]+)+/(?=[\w.@+-]+ (?:on this computer|at \S+ (?:looks|writes|paints)))")
_COMMAND = re.compile(r"\btalewright (models|library)\b")


def has_account() -> bool:
    """Whether the visitor uses a shared server, and so is neither at its computer nor in charge of it."""
    return visitor.get(LOCAL_OWNER) != LOCAL_OWNER


def placed(text: str) -> str:
    """For Talewright's own words, and never for a book."""
    return _HERE.sub(r"\1 this server", _MODELS_FOLDER.sub("", text)) if has_account() else text


def explained(cause: str) -> str:
    """An error as this visitor can use it."""
    if not has_account():
        return cause
    cause = re.sub(rf"{re.escape(str(home_folder()))}(?:\S*\w)?|{_PATH}", "the server's storage", cause)
    return _referred(placed(cause).replace("The terminal has", "The server's log has"))


def worded(reply: str, status: object) -> str:
    return explained(reply) if status == "failed" else _referred(placed(reply))


def _referred(text: str) -> str:
    is_for_operator = has_account() and _COMMAND.search(text)
    return f"{text}\nOnly whoever runs this server can give that command." if is_for_operator else text
