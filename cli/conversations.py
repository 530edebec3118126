"""Finding the conversation that the user means."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from store.extras import server_extra
from store.home import home_folder
from store.site import STORAGE_VARIABLES, Site
from store.store import Store
from story.errors import NotFoundError, StoreError
from story.turn import Conversation

_NAMED = 5


@contextmanager
def open_store() -> Iterator[Store]:
    """The local one, or that of the server's account which `TALEWRIGHT_ACCOUNT` names."""
    if name := os.environ.get("TALEWRIGHT_ACCOUNT"):
        with closing(Site.from_environment(home_folder())) as site:
            with server_extra():
                from store.accounts import Accounts

            yield site.store(Accounts(site.database).existing(name))
    elif variable := server_variable():
        raise StoreError(
            f"{variable} is set, so this would act on a server. Set TALEWRIGHT_ACCOUNT to the account to act as, "
            f"or unset {variable} for this computer's own conversations."
        )
    else:
        with closing(Store(home_folder())) as store:
            yield store


def server_variable() -> str | None:
    """The first that is set, of those that say where a server keeps its data."""
    return next(filter(os.environ.get, STORAGE_VARIABLES), None)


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
