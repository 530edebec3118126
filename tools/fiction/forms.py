"""Having the writer fill in labelled lines.

Every plan of a fiction is such a form. A local model is given each label as it gets there, and is sent back from a line
that will not do. An endpoint is asked again for the lines that it missed.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from backends.base import Cue, Model, Reply, Request
from story.declining import declines
from story.text import as_sentence, capitalised, in_quotation, is_whole, sentences, word_count
from tools.asking import ask
from tools.bench import Bench
from tools.checking.wording import overlap
from tools.fiction.briefing import particulars
from tools.fiction.replies import declined
from tools.fiction.rules import PlanRules

_ROUNDS = 3
_TRIES = 2
_LINE_TOKENS = 30
_SAME = 0.6
_ENCLOSED = re.compile(r'^[("“]([^()"“”]*)[)"”]\.?$')


@dataclass(frozen=True)
class Blank:
    label: str
    hint: str = ""
    """What a strong writer is to put there."""
    lead: str = ""
    """The words with which a small one starts."""
    heading: str = ""
    """A line that stands before it."""
    words: range = range(4, 42)
    holds: Callable[[str], object] = bool


@dataclass
class Form:
    job: str
    blanks: Sequence[Blank]
    variables: dict[str, object] = field(default_factory=dict)
    temperature: float = 0.6
    new_names: bool = False
    answers: dict[str, str] = field(default_factory=dict)
    """By label. A line that never came out right has none."""
    likelihood: float = 0

    def __getitem__(self, label: str) -> str:
        return self.answers.get(label, "")

    def left(self) -> list[Blank]:
        return [blank for blank in self.blanks if blank.label not in self.answers]


async def fill(bench: Bench, forms: Sequence[Form], rounds: int = _ROUNDS, enough: int | None = None) -> None:
    """Of rivals, it is `enough` that so many are complete."""
    writer = (await bench.roles()).writer
    for _ in range(rounds):
        if enough and sum(not form.left() for form in forms) >= enough:
            return
        sheets = [_Sheet(bench, writer, form) for form in forms if form.left()]
        for sheet, reply in zip(sheets, await bench.write(writer, [one.request for one in sheets]), strict=True):
            if not sheet.request.primer and declines(reply.text):
                raise declined(writer)
            sheet.take_down(reply)
            sheet.form.likelihood = sheet.form.likelihood or reply.likelihood or 0


async def fill_side_by_side(bench: Bench, forms: Sequence[Form], rows: Sequence[int], rounds: int = _ROUNDS) -> None:
    """A writer that batches does each form in pieces, all at once. `rows` are the lines at which new pieces start."""
    if await rivals(bench, 2) == 1:
        return await fill(bench, forms, rounds)
    pieces = [
        (form, replace(form, blanks=form.blanks[start:end], answers=dict(form.answers)))
        for form in forms
        for start, end in pairwise([0, *rows, len(form.blanks)])
    ]
    await fill(bench, [piece for _, piece in pieces], rounds)
    for form, piece in pieces:
        form.answers |= piece.answers
    return None


async def rivals(bench: Bench, count: int) -> int:
    """How many to write of a thing that is then ranked."""
    return count if (await bench.roles()).writer.abilities.batching else 1


class _Sheet:
    """One request for the lines of a form that are left."""

    def __init__(self, bench: Bench, writer: Model, form: Form) -> None:
        self.form = form
        self._blanks = form.left()
        self._led = writer.abilities.priming and not writer.abilities.strong
        self._tries: Counter[str] = Counter()
        done = [_line(blank, form[blank.label]) for blank in form.blanks if form[blank.label]]
        # A local batch holds only so many tokens, so a small model gets no more than it usually needs.
        each = _LINE_TOKENS if self._led else 3 * _LINE_TOKENS
        tokens = each + sum(min(3 * b.words.stop, each) + writer.count_tokens(self._start(b)) for b in self._blanks)
        how = Request(
            primer="\n".join([*done, self._start(self._blanks[0])]),
            max_tokens=(tokens := min(tokens, writer.abilities.context // 2)),
            min_tokens=tokens,
            temperature=form.temperature,
            seed=bench.seed(),
            watch=self._watch,
            spare_tokens=tokens * (_TRIES + 2),
            enough=self._is_complete,
            loop=8,
        )
        variables = particulars(bench.story) | form.variables
        self.request = ask(writer, form.job, how, blanks=self._blanks, done=done, led=self._led, **variables)
        given = f"{self.request.prompt} {how.primer} {' '.join(blank.heading for blank in form.blanks)}"
        models = " ".join(reply for _, reply in self.request.examples)
        self._rules = PlanRules(bench.story, None if form.new_names or not self._led else given, models)

    def take_down(self, reply: Reply) -> None:
        primed = bool(self.request.primer)
        for blank, text in self._lines(reply.text if primed else self._tidied(reply.text)):
            answer = " ".join(sentences(_ENCLOSED.sub(r"\1", text.strip("*_ ")))[: 1 if self._led else 3])
            # Without a full stop, a sentence may have been cut off. A few words need none.
            was_cut = reply.cut_short and reply.text.endswith(text)
            answer = as_sentence(answer) if (blank.words.start < 3 if primed else not was_cut) else answer
            if blank.label not in self.form.answers and self._will_do(blank, answer, list(self.form.answers.values())):
                self.form.answers[blank.label] = capitalised(answer)

    def _tidied(self, reply: str) -> str:
        """With each answer on the line of its label, where the label was made a heading."""
        labels = "|".join(re.escape(blank.label) for blank in self._blanks)
        return re.sub(
            rf"^[\W\d]*({labels})[*_: \t]*\n\s*(?![\W\d]*(?:{labels})\W*(?::|$))", r"\1: ", reply, flags=re.I | re.M
        )

    def _start(self, blank: Blank) -> str:
        return _line(blank, blank.lead if self._led else "")

    def _lines(self, reply: str) -> list[tuple[Blank, str]]:
        text = self.request.primer + reply
        pattern = r"^[\W\d]*{}[*_ ]*:[*_ ]*(.*)"
        found = [(b, re.search(pattern.format(re.escape(b.label)), text, re.I | re.M)) for b in self._blanks]
        return [(blank, line[1]) for blank, line in found if line]

    def _will_do(self, blank: Blank, text: str, earlier: Sequence[str]) -> bool:
        return (
            is_whole(text)
            and blank.words.start <= word_count(text) < blank.words.stop * (1 if self._led else 2)
            and bool(blank.holds(text))
            and all(overlap(text, other) < _SAME for other in earlier)
            and not any(self._rules.faults(text))
        )

    def _has_ended(self, blank: Blank, text: str, reply: str) -> bool:
        whole = is_whole(text) and not in_quotation(text)
        return whole or self._has_left(text, reply) or word_count(text) >= blank.words.stop

    def _has_left(self, text: str, reply: str) -> bool:
        return "\n" in reply and not (self.request.primer + reply).endswith(text)

    def _watch(self, reply: str) -> Cue | None:
        *earlier, (blank, text) = self._lines(reply)
        if not self._has_ended(blank, text, reply):
            return None
        end = reply.rindex("\n") if self._has_left(text, reply) else len(reply)
        others = [*self.form.answers.values(), *(line for _, line in earlier)]
        weak = self._led and self._rules.is_weak(text)
        if self._tries[blank.label] < _TRIES and (weak or not self._will_do(blank, text, others)):
            self._tries[blank.label] += 1
            own = len(text) - len(blank.lead if self._led else "")
            return Cue(max(end - own - (not (self._led and blank.lead)), 0))
        following = self._blanks[len(earlier) + 1 :]
        return Cue(end, f"\n{self._start(following[0])}") if following else None

    def _is_complete(self, reply: str) -> bool:
        # An endpoint is not given the first label, so its reply starts with no line.
        return any(
            blank is self._blanks[-1] and self._has_ended(blank, text, reply) for blank, text in self._lines(reply)
        )


def _line(blank: Blank, text: str) -> str:
    return f"{blank.heading}\n{blank.label}: {text}".strip()
