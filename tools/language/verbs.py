"""The finite verbs of a sentence, each with its subject.

A clause has one. So each piece of the sentence takes its likeliest candidate, and how likely that must be depends on
whether the piece has to be a clause at all.
"""

from dataclasses import dataclass, field

from tools.language.clauses import Piece, pieces
from tools.language.forms import AUXILIARIES, MODALS, Tense
from tools.language.lexicon import lemmas
from tools.language.narration import Word, at
from tools.language.subjects import NOMINATIVES, Subject, alone, is_preposition, subject_after, subject_in

_BEFORE_SUBJECT = frozenset("stand lie sit rise loom come hang go run stretch grow say ask whisper shout reply".split())
"""Verbs that may come first: "beyond the wall stood a tower"."""
_TAKE_OF = frozenset("smell taste speak think dream whisper tell talk consist".split())
_PLACED = frozenset(
    "nestle perch tuck park line dot surround fill cover frame flank bathe scatter huddle stack".split()
)
"""Their past forms mostly describe: "a town nestled in the hills"."""
_DIRECTIONS = frozenset("inside away back out off into onto toward towards closer forward aside".split())
_POSSIBLE, _LIKELY, _CERTAIN = 0, 3, 5


@dataclass(frozen=True)
class Verb:
    word: Word
    lemma: str
    tense: Tense | None
    """None where the form does not tell: "we put"."""
    subject: Subject
    clause: tuple[Word, ...] = ()
    """The words after it, to the end of its piece."""


def finite_verbs(sentence: list[Word]) -> list[Verb]:
    return _Reader(sentence).read()


@dataclass
class _Reader:
    words: list[Word]
    verbs: list[Verb] = field(default_factory=list)
    waiting: Subject | None = None
    """A subject whose verb is still to come: "the path, which was steep, ..."."""
    main: Verb | None = None

    def read(self) -> list[Verb]:
        ahead = pieces(self.words)
        while ahead:
            piece = ahead.pop(0)
            verb = self._verb_of(piece, ahead)
            while not verb and ahead and self._runs_on(piece, ahead[0]):
                piece.end = ahead.pop(0).end
                verb = self._verb_of(piece, ahead)
            if verb:
                self._take(verb, piece)
            elif self._needs_verb(piece) and not (self.waiting and piece.opening == "comma"):
                self.waiting = subject_in(self.words[piece.start : piece.end]) or self.waiting
        return self.verbs

    def _runs_on(self, piece: Piece, following: Piece) -> bool:
        """Whether the two are one phrase: "Ana | and I", "the tower | before us"."""
        if following.opening not in {"and", "preposition"}:
            return False
        first = at(self.words, following.start)
        if first.lower == "i" and following.opening == "and":
            mine = any(word.lower == "my" for word in self.words[piece.start : piece.end])
            return not self.verbs or mine or at(self.words, piece.end - 1).tag == "NNP"
        return first.lower not in NOMINATIVES and piece.start < piece.end

    def _needs_verb(self, piece: Piece) -> bool:
        return piece.opening in {"main", "but", "subordinate", "relative"} or (
            piece.opening == "comma" and self.main is None
        )

    def _take(self, verb: Verb, piece: Piece) -> None:
        self.verbs.append(verb)
        dependent = piece.opening in {"subordinate", "relative", "preposition"}
        coordinated = len(self.verbs) > 1 and verb.subject is self.verbs[-2].subject
        if not dependent and not (coordinated and self.main is None):
            self.main, self.waiting = verb, None
        for index in range(self.words.index(verb.word) + 1, piece.end):
            if later := self._later_verb(index, piece):
                self.verbs.append(later)
                self.main, self.waiting = later, None

    def _later_verb(self, index: int, piece: Piece) -> Verb | None:
        """A second verb in a piece: "the road we took | led"."""
        rest = self.words[self.words.index(self.verbs[-1].word) + 1 : index]
        if self.words[0].lower == "what" and self.main is None:
            self.waiting = alone(self.words[0])
        subject = self.waiting or subject_in(rest) or self.verbs[-1].subject
        if self._is_auxiliary(index):
            return self._verb(index, subject, piece)
        after_auxiliary = self._before(index).tag in {"MD", "TO"}
        if self.waiting and not after_auxiliary and (self._before(index).tag[0] == "V" or self._ends_phrase(index)):
            verb = self._verb(index, subject, piece)
            return verb if verb and self._score(index, verb) >= _LIKELY else None
        return None

    def _verb_of(self, piece: Piece, ahead: list[Piece]) -> Verb | None:
        first = next((i for i in range(piece.start, piece.end) if not self.words[i].is_adverb), piece.end)
        if first < piece.end and (verb := self._opening_verb(first, piece, ahead)):
            return verb
        best, needed = None, self._needed(piece, ahead)
        for index in range(first + 1, piece.end):
            subject = self._subject(index, piece)
            verb = self._verb(index, subject, piece) if subject else None
            if verb is None:
                continue
            if self._is_auxiliary(index) or self._follows_its_pronoun(index, verb):
                return verb
            if best and best.tense != "present" and verb.tense == "present" and not self._may_describe(best):
                continue
            score = self._score(index, verb)
            if score >= needed + self._doubt(verb, piece):
                best, needed = verb, score + 1
        return best

    def _may_describe(self, verb: Verb) -> bool:
        """As in "a street lined with trees"."""
        return "VBN" in verb.word.forms and is_preposition(at(list(verb.clause), 0))

    def _needed(self, piece: Piece, ahead: list[Piece]) -> int:
        if piece.opening in {"main", "comma"} and self.main is None:
            # "Our bags packed, we left."
            goes_on = ahead and ahead[0].opening == "comma" and at(self.words, ahead[0].start).lower in NOMINATIVES
            return _CERTAIN - 1 if goes_on else _POSSIBLE
        if self._needs_verb(piece):
            return _LIKELY - 1 if piece.opening == "but" else _POSSIBLE
        if piece.opening == "and" and not at(self.words, piece.opener - 1).tag.startswith("NN"):
            return _POSSIBLE + 1
        return _CERTAIN - 1 if piece.opening == "comma" else _LIKELY

    def _doubt(self, verb: Verb, piece: Piece) -> int:
        """After a past verb, "stone steps" is far likelier a thing than a slip into the present."""
        if verb.tense == "present" and self.verbs and self.verbs[-1].tense == "past":
            return _LIKELY if verb.word.can_be_noun or piece.opening == "and" else 0
        return -1 if verb.tense == "present" and self.verbs and piece.opening in {"and", "but"} else 0

    def _subject(self, index: int, piece: Piece) -> Subject | None:
        word, before = self.words[index], self._before(index)
        auxiliary = self._is_auxiliary(index)
        if not auxiliary and not (word.forms and self._ends_phrase(index)):
            return None
        after = subject_after(self.words[index + 1 : piece.end])
        if before.lower in {"there", "here"} and at(self.words, index - 2).tag not in {"NN", "NNS", "VBG"}:
            return after or alone(before)
        lead = self.words[piece.start : self.words.index(before) + 1] if before.text else []
        subject = subject_in(lead)
        if self.waiting and piece.opening == "and" and self.verbs and at(lead, 0).tag == "JJ" and len(lead) == 1:
            return self.waiting
        if subject is None and (auxiliary or _BEFORE_SUBJECT & set(word.forms.values())):
            opens = at(self.words, index + 1).tag in {"DT", "CD"}
            return self.waiting or after or alone(before) if auxiliary else after if opens else None
        return subject

    def _opening_verb(self, index: int, piece: Piece, ahead: list[Piece]) -> Verb | None:
        """A verb with no subject in its own piece."""
        word = self.words[index]
        if piece.opening == "relative":
            antecedent = next((w for w in reversed(self.words[: piece.opener]) if w.text[0].isalnum()), None)
            is_thing = antecedent and (antecedent.can_be_noun or antecedent.tag in {"CD", "DT"})
            refers = is_thing and at(self.words, piece.opener).lower not in {"and", "but", "what"}
            verb = self._verb(index, alone(antecedent if antecedent and refers else self.words[piece.start - 1]), piece)
            rival = word.tag.startswith("NN") and self._is_auxiliary(index + 1)
            return None if rival else verb
        after = subject_after(self.words[index + 1 :])
        if self._is_auxiliary(index):
            asks = after and (after.head.lower in NOMINATIVES or self.words[-1].text == "?")
            known = self.waiting or (self._partner(piece).subject if self.verbs else None)
            return self._verb(index, (after if asks else known) or after or alone(word), piece)
        inverted = at(self.words, index - 1).text in {'"', "Then", "Now"} and _BEFORE_SUBJECT & set(word.forms.values())
        if inverted and after:
            return self._verb(index, after, piece)
        if self.waiting and piece.opening == "comma":
            verb = self._verb(index, self.waiting, piece)
            resumes = any(self._may_open_main(later) for later in ahead)
            return verb if verb and self._score(index, verb) >= (_CERTAIN if resumes else 1) else None
        if self.verbs and piece.opening in {"and", "but", "comma"}:
            return self._coordinated(index, piece, ahead)
        return None

    def _may_open_main(self, piece: Piece) -> bool:
        first = at(self.words, piece.start)
        return piece.opening == "comma" and (first.tag in {"MD", "VBD", "VBZ", "VBN", "NNP", "DT", "PRP", "EX"})

    def _partner(self, piece: Piece) -> Verb:
        """The verb that a piece after "and" goes on from."""
        return self.main if self.main and at(self.words, piece.opener).text == "," else self.verbs[-1]

    def _coordinated(self, index: int, piece: Piece, ahead: list[Piece]) -> Verb | None:
        partner = self._partner(piece)
        verb = self._verb(index, partner.subject, piece)
        if verb is None and self.main:
            partner = self.main
            verb = self._verb(index, partner.subject, piece)
        if verb is None or (verb.tense and partner.tense and verb.tense != partner.tense and verb.word.can_be_noun):
            return None
        if piece.opening == "comma" and self._before(index).text == "," and at(self.words, index - 1).lower != "then":
            series = next((later for later in ahead if later.opening != "comma"), None)
            last = series and series.opening in {"and", "but"} and at(self.words, series.start)
            listed = last and last.forms.keys() & verb.word.forms.keys() & {"VB", "VBZ", "VBD"}
            if not listed or at(self.words, index + 1).lower in {"by", "with"}:
                return None
        between = self.words[self.words.index(partner.word) + 1 : piece.opener]
        goes_on = self._past_goes_on if verb.tense == "past" else self._present_goes_on
        return verb if goes_on(index, partner, between) else None

    def _past_goes_on(self, index: int, partner: Verb, between: list[Word]) -> bool:
        word, after = self.words[index], at(self.words, index + 1)
        if "VBN" not in word.forms:
            return not (word.can_be_noun and after.tag.startswith("NN") and word.tag != "VBD")
        helped = next((other for other in between if not other.is_adverb), word)
        if partner.lemma == "have" and helped is not word and "VBN" in helped.forms:
            return False
        if after.opens_noun_phrase:
            return True
        last = at(between, len(between) - 1)
        if last.tag == "VBN" or (last.tag == "VBD" and "VBN" in last.forms) or after.lower == "by":
            return False
        describes = after.tag.startswith("NN") and (last.can_be_noun or last.tag == "JJ")
        quality = last.tag == "JJ" and at(between, len(between) - 2).tag not in {"DT", "PRP$"}
        if word.tag == "VBD":
            return not (quality and partner.lemma == "be" and not after.text.isalpha())
        return not (describes or partner.lemma == "be" or (quality and not is_preposition(after)))

    def _present_goes_on(self, index: int, partner: Verb, between: list[Word]) -> bool:
        word, after = self.words[index], at(self.words, index + 1)
        last = at(between, len(between) - 1)
        if "VB" in word.forms:
            infinitive = any(
                (other.tag == "TO" and "VB" in at(between, place + 1).forms and at(between, place + 1).tag != "NN")
                or other.tag in {"VB", "VBP"}
                for place, other in enumerate(between)
            )
            if infinitive or partner.lemma in MODALS | {"do"} or (partner.tense == "past" and "VBD" not in word.forms):
                return False
        if not word.can_be_noun and "ADJ" not in lemmas(word.lower):
            return True
        if (after.opens_noun_phrase and after.lower not in NOMINATIVES) or after.lower in _DIRECTIONS:
            return True
        if after.lower == "of" or last.tag == "JJ" or self._is_auxiliary(index + 1):
            return False
        if last.tag.startswith("NN") or last.tag == "VBZ":
            return word.tag in {"VB", "VBP"} or (word.tag == "VBZ" and last.tag in {"NN", "NNP"} and bool(after.text))
        return not after.tag.startswith("V") or after.tag == "VBG"

    def _before(self, index: int) -> Word:
        """The word before, adverbs aside."""
        index -= 1
        while at(self.words, index).is_adverb and index > 0:
            index -= 1
        return at(self.words, index)

    def _ends_phrase(self, index: int) -> bool:
        """Whether a subject could end before this word."""
        before = self._before(index)
        if before.tag in {"JJ", "VBG", "VBD", "VBN"} and before is at(self.words, index - 1):
            article = at(self.words, self.words.index(before) - 1)
            is_noun = before.can_be_noun and article.tag in {"DT", "PRP$", "JJ", "POS", "VBD", "VBN", "IN"}
            if article.tag in {"VBD", "VBN", "IN"} and at(self.words, index + 1).tag in {"NN", "NNS"}:
                return False
            return is_noun and (before.tag == "VBG" or self.words[index].tag[0] == "V")
        if before.lower in {"above", "below", "outside", "inside", "beyond", "nearby", "around"}:
            follows_noun = at(self.words, self.words.index(before) - 1).can_be_noun
            is_verb = self.words[index].tag[0] == "V" or "VBD" in self.words[index].forms
            return follows_noun and is_verb and at(self.words, index + 1).tag not in {"NN", "NNS"}
        pronoun = before.tag in {"PRP", "CD", "EX"} or before.lower in {"this", "that", "these", "those", "some"}
        return (
            before.can_be_noun
            or (pronoun and (before.tag != "DT" or self.words[index].tag[0] == "V"))
            or (before.tag in {"RB", "JJ"} and before.lower not in {"very", "so", "too"})
        )

    def _is_auxiliary(self, index: int) -> bool:
        word, before = at(self.words, index), self._before(index)
        if word.tag != "MD" or word.lower not in AUXILIARIES:
            return False
        if word.lower == "had":
            return before.tag != "MD" and before.lower not in {"have", "having"}
        if word.lower in {"can", "will", "might", "must", "may"}:
            following = next((other for other in self.words[index + 1 :] if not other.is_adverb), word)
            as_noun = before.tag in {"JJ", "PRP$", "POS"} or before.lower in {"a", "the"}
            bare = "VB" in following.forms or following.lower in {"be", "have", "do"} or following.tag in {"RB", "PRP"}
            return not as_noun and (before.tag == "PRP" or (following is not word and bare))
        return word.lower != "am" or before.tag != "CD"

    def _follows_its_pronoun(self, index: int, verb: Verb) -> bool:
        head = verb.subject.head
        return head is self._before(index) and head.lower in NOMINATIVES | {"it", "you"}

    def _verb(self, index: int, subject: Subject, piece: Piece) -> Verb | None:
        """The word as that subject's verb, if it has a form that fits."""
        word, clause = self.words[index], tuple(self.words[index + 1 : piece.end])
        if self._is_auxiliary(index):
            lemma, tense = AUXILIARIES[word.lower]
            helped = next((other for other in clause if not other.is_adverb), word)
            if word.lower == "'s" and helped.lower in {"been", "got", "had", "become", "taken", "seen", "come"}:
                lemma = "have"
            if word.lower == "'d" and ("VBN" not in helped.forms or helped.tag == "VB") and helped.lower != "been":
                lemma = "will"
            return Verb(word, lemma, tense, subject, clause)
        forms = {} if word.tag == "MD" or word.lower == "be" else word.forms
        present = forms.get("VBZ" if subject.agreement == "one" else "VB")
        if past := forms.get("VBD"):
            return Verb(word, past, None if present == past else "past", subject, clause)
        return Verb(word, present, "present", subject, clause) if present else None

    def _score(self, index: int, verb: Verb) -> int:
        word, after = self.words[index], at(self.words, index + 1)
        has_object = after.opens_noun_phrase and after.lower not in NOMINATIVES
        if verb.tense == "past" and "VBN" not in word.forms:
            return 1 if word.can_be_noun and after.tag.startswith("NN") else _CERTAIN + 1
        if verb.tense == "past":
            never_passive = verb.lemma in {"stand", "sit", "seem", "sleep", "glow", "loom", "happen", "appear"}
            acts = word.tag == "VBD" and verb.lemma not in _PLACED
            score = _CERTAIN if never_passive else _LIKELY if acts else 1
            return score + 3 * has_object - (after.lower in {"by", "with"})
        if not word.can_be_noun and "ADJ" not in lemmas(word.lower):
            return _CERTAIN
        if word.tag == "JJ" and after.tag.startswith(("NN", "JJ")):
            return -1
        if after.lower == "of" and verb.lemma not in _TAKE_OF:
            return -1
        joins_nouns = after.lower == "and" and at(self.words, index + 2).tag in {"NN", "NNS", "JJ", "VBG"}
        rival = after.tag in {"MD", "VBD", "VBP", "VB"} or joins_nouns
        goes_on = is_preposition(after) or after.tag in {"RB", "JJ", "RP"}
        in_list = after.text == "," and at(self.words, index + 2).lower != "then"
        return 2 * (word.tag[0] == "V") + 3 * has_object + goes_on - 3 * rival - in_list
