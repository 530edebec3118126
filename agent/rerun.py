"""A conversation's messages, made ready to be sent again as a new one."""

from collections.abc import Sequence
from dataclasses import dataclass

from store.store import Store
from story.errors import NotFoundError
from story.history import line, requests
from story.photo import Document, Upload
from story.turn import Message, Turn


@dataclass(frozen=True)
class _Resent(Message):
    documents: tuple[Document, ...] = ()
    """Only their text is kept, so there is no file to upload."""


def documents_again(message: Message, turns: Sequence[Turn]) -> tuple[Document, ...]:
    """Those of the turn that the message repeats, or that it is an edit of. `turns` is all of them."""
    if isinstance(message, _Resent):
        return message.documents
    # Only a message on the current branch can be edited, and the edit follows what that one followed.
    return next((turn.documents for turn in line(turns) if (turn.parent or 0) == message.after), ())


def messages_again(store: Store, conversation_id: str, seed: int | None = None) -> list[Message]:
    """Those of the current branch. What was typed is planned anew, and what a button sent keeps its calls."""
    messages: list[Message] = []
    # Sent again, a turn that was cut short will run to its end, and its "continue" would do the work a second time.
    for turn in requests(line(store.turns(conversation_id))):
        calls = () if turn.planned else turn.calls
        if turn.text.strip() or turn.photos or turn.documents or calls:
            uploads = tuple(Upload(store.files.original(photo.id), photo.name) for photo in turn.photos)
            messages.append(_Resent(turn.text, uploads, calls=calls, seed=seed, documents=turn.documents))
    if not messages:
        raise NotFoundError("This conversation has no message to send again.")
    return messages
