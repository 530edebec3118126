"""Finding the conversation that the user means."""

from contextlib import closing

from store.home import home_folder
from store.store import Store
from story.errors import NotFoundError
from story.turn import Conversation

_NAMED = 5


def open_store() -> closing[Store]:
    return closing(Store(home_folder()))


def find(store: Store, start: str) -> Conversation:
    """The conversation with this id, or the only one whose id starts so."""
    matches = store.conversations(id_start=start) if start else []
    matches = [found for found in matches if found.id == start] or matches
    if not matches:
        raise NotFoundError(f"There is no conversation {start!r}. `talewright list` shows the ids.")
    if len(matches) > 1:
        ids = ", ".join(found.id for found in matches[:_NAMED]) + (", ..." if len(matches) > _NAMED else "")
        raise NotFoundError(f"{len(matches)} conversations start with {start!r}: {ids}. Give more of the id.")
    return matches[0]


def how_to_continue(conversation_id: str) -> str:
    return f"To carry on: talewright say continue --to {conversation_id}"
