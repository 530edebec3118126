"""A server's log: one JSON object a line on standard error, which holds nothing that a user or a model gave."""

import inspect
import json
import logging
import sys
import threading
from datetime import UTC, datetime
from traceback import walk_tb
from typing import Any

_MOST_CAUSES = 10

_ours = logging.getLogger("talewright")


def note(event: str, **facts: str | float) -> None:
    """The facts are written as they are, so they must be numbers or the code's own words."""
    _ours.info(event, extra={"talewright_facts": {"event": event, **facts}}, stacklevel=2)


def log_as_json() -> None:
    """For the whole process, libraries included. Call it once they are imported, as some add handlers."""
    logging.setLogRecordFactory(_Discreet)
    for logger in logging.root.manager.loggerDict.values():
        if isinstance(logger, logging.Logger):
            logger.handlers, logger.propagate = [], True
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_AsJson())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    _ours.setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: _uncaught(error)
    threading.excepthook = lambda thrown: _uncaught(thrown.exc_value)
    sys.unraisablehook = lambda thrown: _uncaught(thrown.exc_value)


def _uncaught(error: BaseException | None) -> None:
    _ours.error("Nothing caught an exception", exc_info=error)


class _Discreet(logging.LogRecord):
    """The text is dropped as the record is made, so a handler that a library adds later does not get it either."""

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        self.errors = _errors(self.exc_info[1] if self.exc_info else None)
        self.msg = self.msg if self._is_literal() else f"{self.module}.{self.funcName}"
        self.args = self.exc_info = self.stack_info = None

    def _is_literal(self) -> bool:
        """A message that stands in the source of the function that logs it can quote nobody."""
        frame = inspect.currentframe()
        while frame and (frame.f_code.co_filename, frame.f_lineno) != (self.pathname, self.lineno):
            frame = frame.f_back
        return type(self.msg) is str and frame is not None and self.msg in frame.f_code.co_consts


def _errors(error: BaseException | None) -> list[dict[str, Any]]:
    """It and its causes, without their messages: those of pydantic, KeyError and the database quote their input."""
    found: list[dict[str, Any]] = []
    pending = [error]
    while pending and len(found) < _MOST_CAUSES:
        if (one := pending.pop(0)) is not None:
            frames = [f"{at.f_code.co_filename}:{line} {at.f_code.co_name}" for at, line in walk_tb(one.__traceback__)]
            found.append({"type": type(one).__name__, "frames": frames})
            pending += [
                *(one.exceptions if isinstance(one, BaseExceptionGroup) else ()),
                one.__cause__ or one.__context__,
            ]
    return found


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        facts = getattr(record, "talewright_facts", {"event": record.msg, "at": f"{record.filename}:{record.lineno}"})
        errors = getattr(record, "errors", None)
        return json.dumps(line | facts | ({"errors": errors} if errors else {}))
