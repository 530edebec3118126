"""The rows of turns."""

from collections.abc import Iterator

from sqlalchemy import Connection, insert, select, update

from store import search, versions
from store.schema import turns
from story.story import Story
from story.turn import Turn


def read_turns(connection: Connection, conversation_id: str) -> list[Turn]:
    query = select(turns.c.body).where(turns.c.conversation == conversation_id).order_by(turns.c.number)
    return [Turn.model_validate_json(body) for body in connection.scalars(query)]


def read_story(connection: Connection, turn: Turn) -> Story:
    # Through the row, because a running turn moves on from the version that the caller saw.
    return versions.read(connection, turn.conversation, _version_of(connection, turn))


def read_stories(connection: Connection, conversation_id: str) -> Iterator[Story]:
    query = select(turns.c.version).filter_by(conversation=conversation_id).order_by(turns.c.number)
    return (versions.read(connection, conversation_id, version) for version in connection.scalars(query).all())


def _version_of(connection: Connection, turn: Turn) -> str:
    query = select(turns.c.version).filter_by(conversation=turn.conversation, number=turn.number)
    return str(connection.execute(query).scalar_one())


def append_turn(connection: Connection, turn: Turn) -> None:
    row = {"conversation": turn.conversation, "number": turn.number, "version": turn.version}
    connection.execute(insert(turns).values(**row, body=turn.model_dump_json()))
    search.index(connection, turn.conversation, f"message {turn.number}", turn.text)


def update_turn(connection: Connection, turn: Turn) -> None:
    """Also drops the draft of the story that it pointed to before."""
    key = {"conversation": turn.conversation, "number": turn.number}
    draft = _version_of(connection, turn)
    connection.execute(update(turns).filter_by(**key).values(version=turn.version, body=turn.model_dump_json()))
    if draft != turn.version:
        versions.drop_if_unused(connection, turn.conversation, draft)


def settled(turn: Turn) -> Turn:
    """As it reads where no process works on it."""
    return turn.but(status="stopped") if turn.status == "running" else turn
