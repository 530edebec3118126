"""Which conversations use which photos. A photo stays for as long as one does."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select

from store.schema import conversations, photo_uses, results


def add(connection: Connection, conversation_id: str, photo_id: str) -> None:
    use = {"conversation": conversation_id, "photo": photo_id}
    if connection.execute(select(photo_uses).filter_by(**use)).first() is None:
        connection.execute(insert(photo_uses).values(use))


def end(connection: Connection, conversation_id: str, kept: Collection[str]) -> set[str]:
    """Ends the conversation's use of all but the kept photos. Gives those now unused, and forgets their results."""
    mine = photo_uses.c.conversation == conversation_id
    ended = select(photo_uses.c.photo).where(mine, photo_uses.c.photo.not_in(kept))
    unused = set(connection.scalars(ended.where(photo_uses.c.photo.not_in(select(photo_uses.c.photo).where(~mine)))))
    connection.execute(delete(results).where(results.c.photo.in_(unused)))
    connection.execute(delete(photo_uses).where(mine, photo_uses.c.photo.not_in(kept)))
    return unused


def is_owned(connection: Connection, owner: str, photo_id: str) -> bool:
    mine = select(photo_uses).join(conversations).where(conversations.c.owner == owner)
    return connection.execute(mine.where(photo_uses.c.photo == photo_id).limit(1)).first() is not None


def without_turns(connection: Connection, owner: str) -> list[str]:
    """Conversations that hold photos and no turn: they are just taking them in, or their process died doing so."""
    query = select(conversations.c.id).filter_by(owner=owner, turns=0).join(photo_uses).distinct()
    return list(connection.scalars(query))
