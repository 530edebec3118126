"""What a row is given, and what it gives back."""

from pathlib import Path

from backends.profiles import SMALL_VISION
from story.base import Frozen
from story.text import word_count
from story.turn import Usage


class Job(Frozen):
    photos: tuple[Path, ...]
    brief: str = ""
    seed: int = 1
    model: str = SMALL_VISION
    """The weights that the rows share."""
    full_replies: bool = False
    """VIVID's replies run to their limits, even where the model would stop."""
    peer: str = ""
    peer_pid: int | None = None


class Result(Frozen):
    usage: Usage = Usage()
    tokens_cached: int | None = None
    """Of the tokens in, those that the peer did not have to read again."""
    passages: tuple[str, ...] = ()
    peak_bytes: int | None = None
    failure: str = ""

    @property
    def words(self) -> int:
        return sum(map(word_count, self.passages))
