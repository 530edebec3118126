"""The rows of turns, and of the versions of the story that they point to."""

from collections.abc import Collection, Iterator
from hashlib import sha256

from sqlalchemy import Connection, delete, exists, insert, literal, select, update

from store import search
from store.schema import turns, versions
from story.story import Story
from story.turn import Turn


def read_turns(connection: Connection, conversation_id: str) -> list[Turn]:
    query = select(turns.c.body).where(turns.c.conversation == conversation_id).order_by(turns.c.number)
    return [Turn.model_validate_json(body) for body in connection.scalars(query)]


def read_story(connection: Connection, turn: Turn) -> Story:
    # Through the row, because a running turn moves on from the version that the caller saw.
    current = select(turns.c.version).filter_by(conversation=turn.conversation, number=turn.number)
    query = select(versions.c.body).filter_by(conversation=turn.conversation, id=current.scalar_subquery())
    return Story.model_validate_json(connection.execute(query).scalar_one())


def read_stories(connection: Connection, conversation_id: str) -> Iterator[Story]:
    pointed_to = (versions.c.conversation == turns.c.conversation) & (versions.c.id == turns.c.version)
    query = select(versions.c.body).join_from(turns, versions, pointed_to)
    query = query.where(turns.c.conversation == conversation_id).order_by(turns.c.number)
    return map(Story.model_validate_json, connection.scalars(query))


def add_version(connection: Connection, conversation_id: str, story: Story) -> str:
    """Gives its id. Equal stories are kept once."""
    body = story.model_dump_json(exclude_defaults=True)
    version = sha256(body.encode()).hexdigest()[:24]
    if not connection.scalar(
        select(exists().where(versions.c.conversation == conversation_id, versions.c.id == version))
    ):
        connection.execute(insert(versions).values(conversation=conversation_id, id=version, body=body))
    return version


def copy_versions(connection: Connection, source: str, target: str, wanted: Collection[str]) -> None:
    for version in wanted:
        row = select(literal(target), versions.c.id, versions.c.body).where(
            versions.c.conversation == source, versions.c.id == version
        )
        connection.execute(insert(versions).from_select(["conversation", "id", "body"], row))


def append_turn(connection: Connection, turn: Turn) -> None:
    row = {"conversation": turn.conversation, "number": turn.number, "version": turn.version}
    connection.execute(insert(turns).values(**row, body=turn.model_dump_json()))
    search.index(connection, turn.conversation, f"message {turn.number}", turn.text)


def update_turn(connection: Connection, turn: Turn) -> None:
    """Also drops the draft of the story that it pointed to before."""
    key = {"conversation": turn.conversation, "number": turn.number}
    draft = connection.scalar(select(turns.c.version).filter_by(**key))
    connection.execute(update(turns).filter_by(**key).values(version=turn.version, body=turn.model_dump_json()))
    if draft != turn.version:
        in_use = select(turns.c.number).filter_by(conversation=turn.conversation, version=draft).exists()
        connection.execute(delete(versions).filter_by(conversation=turn.conversation, id=draft).where(~in_use))


def settled(turn: Turn) -> Turn:
    """As it reads where no process works on it."""
    return turn.but(status="stopped") if turn.status == "running" else turn
