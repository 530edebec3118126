"""The list of conversations: whose each is, and what it is called."""

from datetime import UTC, datetime

from sqlalchemy import Connection, exists, func, insert, select, update

from store import search
from store.schema import conversations
from story.errors import NotFoundError
from story.story import Story
from story.text import counted
from story.turn import Conversation, Turn

_TITLE_LENGTH = 80


class Entry(Conversation):
    title_by_user: bool


def ensure(connection: Connection, owner: str, conversation_id: str) -> Entry:
    if not connection.scalar(select(exists().where(conversations.c.id == conversation_id))):
        now = _now()
        row = {"id": conversation_id, "owner": owner, "created": now, "updated": now}
        connection.execute(insert(conversations).values(**row, title="", title_by_user=0, turns=0))
    return owned(connection, owner, conversation_id)


def owned(connection: Connection, owner: str, conversation_id: str) -> Entry:
    row = connection.execute(select(conversations).filter_by(id=conversation_id, owner=owner)).mappings().first()
    if row is None:
        raise NotFoundError(f"There is no conversation {conversation_id!r}.")
    return Entry.model_validate(dict(row))


def listed(connection: Connection, owner: str, words: str, id_start: str) -> list[Conversation]:
    query = select(conversations).where(conversations.c.owner == owner, conversations.c.turns > 0)
    if id_start:  # LIKE would ignore case.
        start = id_start.encode(errors="replace").decode()
        query = query.where(func.substr(conversations.c.id, 1, len(start)) == start)
    rows = connection.execute(query.order_by(conversations.c.updated.desc())).mappings().all()
    found = search.narrowed(connection, owner, {row["id"] for row in rows}, words)
    return [Entry.model_validate(dict(row)) for row in rows if row["id"] in found]


def name(connection: Connection, conversation_id: str, title: str, *, by_user: bool) -> None:
    change = update(conversations).where(conversations.c.id == conversation_id)
    connection.execute(change.values(title=title, title_by_user=int(by_user)))
    search.index(connection, conversation_id, "title", title)


def advance(connection: Connection, entry: Entry, turn: Turn, story: Story) -> None:
    """Brings the entry up to its latest turn, and the story after it."""
    change = update(conversations).where(conversations.c.id == entry.id)
    connection.execute(change.values(turns=turn.number, updated=_now()))
    note_rating(connection, turn)
    texts = [story.title, *(passage.text for passage in story.passages), *(one.name for one in story.fiction.cast)]
    search.index(connection, entry.id, "story", "\n".join(texts))
    title = story.title or entry.title or title_from(turn)
    if title != entry.title and not entry.title_by_user:
        name(connection, entry.id, title, by_user=False)


def note_rating(connection: Connection, turn: Turn) -> None:
    if turn.rating:
        connection.execute(update(conversations).filter_by(id=turn.conversation).values(rating=turn.rating.mean))


def title_from(turn: Turn) -> str:
    """For a conversation whose story has no title yet."""
    return " ".join(turn.text.split())[:_TITLE_LENGTH] or (counted(len(turn.photos), "photo") if turn.photos else "")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
