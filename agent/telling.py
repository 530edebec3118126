"""Asking for the story of some photos outright, as `tell` and `batch` do."""

from collections.abc import Sequence

from photos.intake import read_uploads
from story.errors import PhotoError
from story.photo import Rejected, Upload
from story.turn import Message, ToolCall


class _Readable(Exception):
    """Ends the reading at the first good photo: the turn itself reads them all."""


def telling(brief: str, uploads: Sequence[Upload], seed: int | None) -> Message:
    # Not left to the planner, which might take the brief for a question.
    return Message(brief, tuple(uploads), calls=(ToolCall(name="tell_album", args={"wishes": brief}),), seed=seed)


def need_a_photo(uploads: Sequence[Upload]) -> None:
    def found(*_: object) -> None:
        raise _Readable

    try:
        rejected = read_uploads(uploads, keep=found).rejected
    except _Readable:
        return
    raise no_photo(rejected)


def no_photo(rejected: Sequence[Rejected]) -> PhotoError:
    return PhotoError(f"No photo could be read. {'; '.join(f'{file.name}: {file.cause}' for file in rejected)}.")
