"""A passage while it is being written."""

from dataclasses import dataclass, field

from story.story import Brief, Check, Passage
from story.text import word_count
from tools.writing.beats import Beat
from tools.writing.voice import voiced


@dataclass(frozen=True)
class Length:
    """In words."""

    least: int
    aim: int
    most: int

    @classmethod
    def around(cls, words: int) -> "Length":
        return cls(round(words * 0.8), words, round(words * 1.2) + 2)

    def after(self, words: int) -> "Length":
        """For a passage in which so many words come first."""
        return Length(self.least + words, self.aim + words, self.most + words)

    @classmethod
    def of(cls, brief: Brief) -> "Length":
        return cls.around(brief.words) if brief.words else cls(40, 62, 90)


@dataclass
class Work:
    beat: Beat
    length: Length
    brief: Brief
    text: str = ""
    """Only sentences that passed the check."""
    given: str = ""
    """The start of `text` that was there before, and stays."""
    lead: str = ""
    """The first words of what comes after it."""
    manner: str = ""
    """What candidates are also ranked by: "funny"."""
    style: list[str] = field(default_factory=list)
    """Sentences from the brief's shelf."""
    taken: list[str] = field(default_factory=list)
    """Sentences that would be nothing new."""
    checks: list[Check] = field(default_factory=list)
    refused: str = ""
    """The latest draft, where the check took something out of it."""
    fresh_notes: str = ""
    """From the latest look at the photo."""
    looked_ahead: bool = False
    """The latest draft needs no further look: it had one while it was being checked, or names nothing new."""
    looked_for: set[str] = field(default_factory=set)
    """The things in the texts that have guided a look."""
    beginnings: list[str] = field(default_factory=list)
    ending: str = ""
    """Sentences about the occasion, for the story's first and last passage."""
    revision: bool = False
    """The photo has had a passage, so a small model has no more to see in it."""
    done: bool = False

    @property
    def words(self) -> int:
        return word_count(self.text)

    def wrong(self) -> list[str]:
        """What drafts have claimed that did not hold."""
        return list(dict.fromkeys(c.claim for c in self.checks if not c.passed and c.kind != "wording"))

    def written(self) -> str:
        """All that is new, in the brief's person and tense."""
        return voiced(self.text[len(self.given) :].strip(), self.brief)

    def passage(self) -> Passage:
        return Passage(photos=(self.beat.photo.id,), text=self.written(), checks=tuple(dict.fromkeys(self.checks)))
