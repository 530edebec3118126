"""What uses which photos. A photo stays for as long as a conversation, a saved character or a library does."""

from collections.abc import Collection

from sqlalchemy import Connection, Select, delete, insert, select

from store.schema import characters, conversations, library_pictures, photo_uses, results

_OWNED = (characters, library_pictures)


def add(connection: Connection, conversation_id: str, photo_id: str) -> None:
    use = {"conversation": conversation_id, "photo": photo_id}
    if connection.execute(select(photo_uses).filter_by(**use)).first() is None:
        connection.execute(insert(photo_uses).values(use))


def held(connection: Connection, conversation_id: str) -> set[str]:
    return set(connection.scalars(select(photo_uses.c.photo).filter_by(conversation=conversation_id)))


def end(connection: Connection, conversation_id: str, kept: Collection[str]) -> set[str]:
    """Ends the conversation's use of all but the kept photos, and gives them."""
    ended = held(connection, conversation_id).difference(kept)
    connection.execute(delete(photo_uses).filter_by(conversation=conversation_id).where(photo_uses.c.photo.in_(ended)))
    return ended


def forget_unused(connection: Connection, owner: str, photo_ids: Collection[str]) -> set[str]:
    """Gives those of the photos that nothing of the owner's uses, and forgets their results."""
    unused = set(photo_ids)
    for query in _used(owner):
        if unused:
            unused.difference_update(connection.scalars(query))
    forget_results(connection, owner, unused)
    return unused


def forget_results(connection: Connection, owner: str, photo_ids: Collection[str]) -> None:
    for photo_id in photo_ids:
        connection.execute(delete(results).filter_by(owner=owner, photo=photo_id))


def is_owned(connection: Connection, owner: str, photo_id: str) -> bool:
    queries = (query.where(query.selected_columns.photo == photo_id) for query in _used(owner))
    return any(connection.scalar(select(query.exists())) for query in queries)


def in_conversations(owner: str) -> Select[tuple[str]]:
    return select(photo_uses.c.photo).join(conversations).where(conversations.c.owner == owner)


def _used(owner: str) -> list[Select[tuple[str]]]:
    return [in_conversations(owner), *(select(table.c.photo).filter_by(owner=owner) for table in _OWNED)]


def without_turns(connection: Connection, owner: str) -> list[str]:
    """Conversations that hold photos and no turn: they are just taking them in, or their process died doing so."""
    query = select(conversations.c.id).filter_by(owner=owner, turns=0).join(photo_uses).distinct()
    return list(connection.scalars(query))
