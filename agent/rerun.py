"""A conversation's messages, made ready to be sent again as a new one."""

from store.store import Store
from story.errors import NotFoundError
from story.history import line
from story.photo import Upload
from story.turn import Message, Turn


def messages_again(store: Store, conversation_id: str, seed: int | None = None) -> list[Message]:
    """Those of the current branch. What was typed is planned anew, and what a button sent keeps its calls."""
    messages = []
    cut_short: Turn | None = None
    for turn in line(store.turns(conversation_id)):
        calls = () if turn.planned else turn.calls
        if (turn.text.strip() or turn.photos or calls) and not _only_carries_on(turn, cut_short):
            uploads = tuple(Upload(store.files.original(photo.id), photo.name) for photo in turn.photos)
            messages.append(Message(turn.text, uploads, calls=calls, seed=seed))
        cut_short = None if turn.status == "done" else turn
    if not messages:
        raise NotFoundError("This conversation has no message to send again.")
    return messages


def _only_carries_on(turn: Turn, cut_short: Turn | None) -> bool:
    """Sent again, the turn before will run to its end, and this one would do its work a second time."""
    return bool(cut_short and turn.calls and not turn.photos and turn.calls == cut_short.calls[cut_short.calls_done :])
