"""A passage while it is being written."""

from dataclasses import dataclass, field

from story.story import Brief, Check, Passage
from story.text import word_count
from tools.writing.beats import Beat


@dataclass(frozen=True)
class Length:
    """In words."""

    least: int
    aim: int
    most: int

    @classmethod
    def around(cls, words: int) -> "Length":
        return cls(round(words * 0.8), words, round(words * 1.2) + 2)

    @classmethod
    def of(cls, brief: Brief) -> "Length":
        return cls.around(brief.words) if brief.words else cls(40, 58, 90)


@dataclass
class Work:
    beat: Beat
    length: Length
    text: str = ""
    """Only sentences that passed the check."""
    checks: list[Check] = field(default_factory=list)
    refused: str = ""
    """The latest draft, where the check took something out of it."""
    fresh_notes: str = ""
    """From the latest look at the photo."""
    done: bool = False

    @property
    def words(self) -> int:
        return word_count(self.text)

    def wrong(self) -> list[str]:
        """What drafts have claimed that did not hold."""
        return list(dict.fromkeys(c.claim for c in self.checks if not c.passed and c.kind != "wording"))

    def passage(self) -> Passage:
        return Passage(photos=(self.beat.photo.id,), text=self.text, checks=tuple(dict.fromkeys(self.checks)))
