"""The files that `export`, `tell --out` and `say` write."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cli.output import note
from cli.render import as_record, as_text
from photos.kinds import HEAD_BYTES, Kind, recognise
from store import archive
from store.atomic import replacing
from store.store import Store
from story.edition import ENDINGS, Format, Handout
from story.errors import PhotoError, TalewrightError
from story.photo import Upload
from story.story import Story
from tools.exporting.options import BookOptions

_BOOKS = {ending: format for format, ending in ENDINGS.items()}
_ENDINGS = (*_BOOKS, ".txt", ".json", archive.ENDING)
_ZIPS = (ENDINGS["epub"], ENDINGS["docx"], archive.ENDING)
FILE_HELP = f"{', '.join(_ENDINGS[:-1])} for the story; {archive.ENDING} for the whole conversation"
_ARCHIVE_WARNING = (
    "An archive holds every turn and the original photos, with their GPS positions and other metadata."
    " To share the story without them, export a .pdf or an .html."
)


def check_target(path: Path, options: BookOptions, inputs: Sequence[Upload] = ()) -> None:
    """Refuses, before any work is done, a place where the story cannot or must not go. Changes nothing."""
    ending = path.suffix.lower()
    if ending not in _ENDINGS:
        raise TalewrightError(f"Cannot write {path}: the name must end in {', '.join(_ENDINGS)}.")
    options.check(_BOOKS.get(ending))
    with _writing(path):
        if not path.exists():
            real = path.resolve()
            real.touch(exist_ok=False)
            real.unlink()
        elif not path.is_file():
            raise TalewrightError(f"Cannot write {path}: it is not a file.")
        elif _kind(path) not in (None, "ZIP" if ending in _ZIPS else None) or _is_among(path, inputs):
            raise TalewrightError(f"Will not write over {path}: it is a photo or one of the inputs.")
        else:
            path.open("ab").close()


def write_story(store: Store, conversation_id: str, path: Path, options: BookOptions) -> tuple[str, ...]:
    """Gives the warnings, which it has also printed."""
    warnings = _write(store, conversation_id, path, options)
    for warning in warnings:
        note(warning)
    return warnings


def _write(store: Store, conversation_id: str, path: Path, options: BookOptions) -> tuple[str, ...]:
    ending = path.suffix.lower()
    if ending == archive.ENDING:
        archive.export_conversation(store, conversation_id, path)
        return (_ARCHIVE_WARNING,)
    turns = store.turns(conversation_id)
    story = store.story(turns[-1])
    if not any(passage.text.strip() for passage in story.passages):
        raise TalewrightError(f"Nothing was written: conversation {conversation_id} has no story yet.")
    with _writing(path):
        if ending in _BOOKS:
            return _write_book(store, story, _BOOKS[ending], path, options)
        record = as_record(turns[-1], story, turns)
        with replacing(path) as file:
            text = as_text(story) if ending == ".txt" else json.dumps(record, ensure_ascii=False, indent=2)
            file.write(f"{text}\n".encode())
    return ()


def _write_book(store: Store, story: Story, format: Format, path: Path, options: BookOptions) -> tuple[str, ...]:
    import asyncio

    from cli.progress import watching
    from story.events import Event, Progress

    with watching() as show:

        def emit(event: Event) -> None:
            if isinstance(event, Progress):
                show(event)

        return asyncio.run(options.write(store, story, format, path, emit))


def hand_over(store: Store, conversation_id: str, handout: Handout, folder: Path) -> Path:
    """Copies a file of a reply into the folder, under a name that nothing there has."""
    from tools.exporting.names import unused

    with _writing(folder / handout.name):
        path = unused(folder.absolute() / handout.name)
        with store.handouts.file(conversation_id, handout.id).open("rb") as source, replacing(path) as file:
            shutil.copyfileobj(source, file)
    return path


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
        # Markdown has a folder of pictures too.
        taken = f" ({error.filename})" if isinstance(error, FileExistsError) else ""
        raise TalewrightError(f"Cannot write {path}: {error.strerror or error}{taken}.") from error
