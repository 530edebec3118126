"""A trained continuation scorer: a small language model, its adapter, and weights that turn its reading into odds."""

from pathlib import Path
from typing import Protocol

from pydantic import FiniteFloat

from backends.base import Model, Reply
from story.base import Frozen
from story.errors import ModelError

RECORD = "scorer.json"


class Record(Frozen):
    """Lies beside the adapter."""

    base: str
    """A hub name or a folder."""
    weights: tuple[FiniteFloat, ...]


class Scorer(Protocol):
    @property
    def tuned(self) -> Model:
        """Reads a text after the one before it."""

    @property
    def plain(self) -> Model:
        """Reads it alone."""

    def probability(self, after: Reply, alone: Reply) -> float:
        """That the text follows, where a misplaced one was as likely beforehand."""


def read_record(folder: Path) -> Record:
    try:
        return Record.model_validate_json((folder / RECORD).read_bytes())
    except (OSError, ValueError) as error:
        cause = f"There is no scorer in {folder}." if isinstance(error, OSError) else f"{folder / RECORD} is damaged."
        raise ModelError(
            f"{cause} Train it again, or switch it off with: talewright models --role scorer --model none"
        ) from error
