"""The forms of a verb, by dictionary."""

from functools import lru_cache
from typing import Literal

from tools.language.lexicon import lemmas

Tense = Literal["past", "present"]
Agreement = Literal["I", "one", "many"]
"""Which form a subject takes: "am", "is" or "are"."""

_AUXILIARY_ROWS: tuple[tuple[str, Tense, str], ...] = (
    ("be", "present", "am is are 'm 's 're isn't aren't"),
    ("be", "past", "was were wasn't weren't"),
    ("have", "present", "have has 've hasn't haven't"),
    ("have", "past", "had 'd hadn't"),
    ("do", "present", "do does doesn't don't"),
    ("do", "past", "did didn't"),
    ("can", "present", "can can't cannot"),
    ("can", "past", "could couldn't"),
    ("will", "present", "will won't 'll"),
    ("will", "past", "would wouldn't"),
    ("may", "present", "may"),
    ("may", "past", "might"),
    ("must", "present", "must mustn't should shouldn't shall ought"),
)
AUXILIARIES = {word: (lemma, tense) for lemma, tense, row in _AUXILIARY_ROWS for word in row.split()}
"""With lemma and tense."""
MODALS = frozenset({"can", "will", "may", "must"})

_FIXED = {
    "be": {"present": "am is are", "past": "was was were"},
    "have": {"present": "have has have", "past": "had had had"},
    "do": {"present": "do does do", "past": "did did did"},
    "can": {"present": "can can can", "past": "could could could"},
    "will": {"present": "will will will", "past": "would would would"},
    "may": {"present": "may may may", "past": "might might might"},
}
_NEGATIVE = {"am": "am not", "can": "can't", "will": "won't"}
_CLITIC = {"am": "'m", "is": "'s", "are": "'re", "has": "'s", "have": "'ve", "had": "'d", "will": "'ll", "would": "'d"}
_USUAL_PAST = {"weave": "wove", "wind": "wound", "shine": "shone", "light": "lit", "bear": "bore"}
"""Where the dictionary's first past form belongs to a rarer sense."""


@lru_cache(maxsize=20_000)
def _inflections(lemma: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllInflections  # Imported late: it loads NumPy.

    return dict(getAllInflections(lemma, "VERB"))


@lru_cache(maxsize=50_000)
def readings(word: str) -> dict[str, str]:
    """The lemma for each Penn Treebank verb tag that the word can have."""
    found: dict[str, str] = {}
    for lemma in lemmas(word).get("VERB", ()):
        forms = _inflections(lemma)
        for tag in ("VB", "VBZ", "VBD", "VBN", "VBG"):
            if word in forms.get(tag, forms.get("VBD", ()) if tag == "VBN" else ()):
                found.setdefault(tag, lemma)
    return found


def conjugated(lemma: str, tense: Tense, agreement: Agreement) -> str:
    if lemma in _FIXED:
        return _FIXED[lemma][tense].split()[("I", "one", "many").index(agreement)]
    if tense == "past":
        return _USUAL_PAST.get(lemma) or _inflections(lemma).get("VBD", (lemma,))[0]
    return _inflections(lemma).get("VBZ", (lemma,))[0] if agreement == "one" else lemma


def written_like(old: str, form: str, contract: bool = True) -> str:
    """The form in place of `old`, with its negation, contraction, apostrophe and capital."""
    plain = old.lower().replace("’", "'")
    if plain == "cannot":
        form = "cannot" if form == "can" else f"{form} not"
    elif plain.endswith("n't"):
        form = _NEGATIVE.get(form, f"{form}n't")
    elif plain.startswith("'"):
        form = _CLITIC[form] if contract and form in _CLITIC else f" {form}"
    if "’" in old:
        form = form.replace("'", "’")
    return form[:1].upper() + form[1:] if old[:1].isupper() else form
