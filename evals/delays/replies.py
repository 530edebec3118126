"""What a sound model would answer to each of an album's prompts. Only the number and the order of calls matter."""

import re
from itertools import count
from typing import Literal

Drafts = Literal["pass", "one fails", "never settle"]

_SUBJECTS = "bridge church boat tower fountain bench lake gate barn statue windmill castle".split()
_WRONG = "A dog barked at a horse by the fence, and it would not stop for a long while."
_SENTENCES = (
    "The path bent around a low wall, and the trees leaned over it from both sides.",
    "Grass grew between the stones, and a few clouds drifted slowly across the sky.",
    "For a long moment we simply stood and looked, saying very little to each other.",
    "Something about the wall and its flowers made it surprisingly hard to move on again.",
    "It was quiet under the trees, and nobody seemed to be in any hurry at all.",
    "We were glad of the pause, and took our time over every stone of the path.",
)


class Replies:
    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._subjects: dict[str, str] = {}
        self._written = count()

    def to(self, prompt: str, picture: str) -> str:
        if "Answer yes or no" in prompt:
            return "No" if re.search(r"\b(?:dog|horse|fence)\b", prompt) else "Yes"
        if picture:
            subject = self._subjects.setdefault(picture, _SUBJECTS[len(self._subjects) % len(_SUBJECTS)])
            return f"An old {subject} stands by a stone path. Trees, grass and flowers grow along a low wall."
        if "Suggest a title" in prompt:
            return "A Quiet Walk"
        if joined := re.search(r"^This passage: (.*)", prompt, re.MULTILINE):
            return joined[1]
        notes = re.search(r"^Notes on this photo: (?:<data>)?An old (\w+)", prompt, re.MULTILINE)
        return self._passage(notes[1], prompt) if notes else "Ready."

    def _passage(self, subject: str, prompt: str) -> str:
        opening = f"We walked up to the old {subject} and stopped in front of it."
        if not (so_far := re.search(r"^The passage so far: (.*)", prompt, re.MULTILINE)):
            wrong = self._drafts == "one fails" and not next(self._written)
            return " ".join([opening, _WRONG, _SENTENCES[0]] if wrong else [opening, *_SENTENCES[:3]])
        if self._drafts == "never settle" or _SENTENCES[1] not in so_far[1]:
            return " ".join([opening, *(_SENTENCES[3:] if _SENTENCES[1] in so_far[1] else _SENTENCES[:3])])
        return so_far[1]
