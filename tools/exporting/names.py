"""Names for the files that a book becomes."""

import os
from itertools import chain, count
from pathlib import Path

from pathvalidate import sanitize_filename

from story.text import words

_LONGEST_BYTES = 100


def file_name(title: str, ending: str) -> str:
    """The title's words, in any script, with nothing that a shell or a file system would take amiss."""
    stem = "-".join(words(title.replace("'", "").replace("’", "")))
    stem = stem.encode()[:_LONGEST_BYTES].decode(errors="ignore").rstrip("-")
    return sanitize_filename(stem or "Story") + ending  # Windows keeps "Con" and the like for devices.


def unused(wanted: Path) -> Path:
    """That name or, if something has it, the name with -2, -3 and so on."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    return next(path for path in chain([wanted], numbered) if not os.path.lexists(path))
