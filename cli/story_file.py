"""The files that `tell --out` and `export` write."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cli.render import as_markdown, as_record, as_text
from photos.kinds import HEAD_BYTES, Kind, recognise
from story.errors import PhotoError, TalewrightError
from story.photo import Upload
from story.story import Story
from story.turn import Turn

_FORMATS: dict[str, Callable[[Turn, Story], str]] = {
    ".md": lambda _, story: as_markdown(story),
    ".txt": lambda _, story: as_text(story),
    ".json": lambda turn, story: json.dumps(as_record(turn, story), ensure_ascii=False, indent=2),
}


def check_target(path: Path, inputs: Sequence[Upload] = (), archive: str | None = None) -> None:
    """Refuses, before any work is done, a place where the story cannot or must not go. Changes nothing.

    `archive` is one more ending to allow, for a file that is a ZIP.
    """
    ending, endings = path.suffix.lower(), [*_FORMATS, *filter(None, [archive])]
    if ending not in endings:
        raise TalewrightError(f"Cannot write {path}: the name must end in {', '.join(endings)}.")
    with _writing(path):
        if not path.exists():
            real = path.resolve()
            real.touch(exist_ok=False)
            real.unlink()
        elif not path.is_file():
            raise TalewrightError(f"Cannot write {path}: it is not a file.")
        elif _kind(path) not in (None, "ZIP" if ending == archive else None) or _is_among(path, inputs):
            raise TalewrightError(f"Will not write over {path}: it is a photo or one of the inputs.")
        else:
            path.open("ab").close()


def write_story(path: Path, turn: Turn, story: Story) -> None:
    with _writing(path):
        path.write_text(_FORMATS[path.suffix.lower()](turn, story) + "\n", encoding="utf-8")


def _is_among(path: Path, inputs: Sequence[Upload]) -> bool:
    return any(given.path.exists() and given.path.samefile(path) for given in inputs)


def _kind(path: Path) -> Kind | None:
    """By content, which also finds a link to a photo that lies deep in an input folder."""
    with path.open("rb") as file:
        try:
            return recognise(file.read(HEAD_BYTES), path.name)
        except PhotoError:
            return None


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TalewrightError(f"Cannot write {path}: {error.strerror}.") from error
