"""The rows of a story's versions.

Kept whole, a story that gains a page a turn would take room by the square of its turns. So the version of turn N is
kept as its difference from that of the turn whose number is N without its lowest binary one: 13 from 12, 12 from 8,
and 8 whole. A version is then a few rows from a whole one, and leans only on turns that are over.

A row's body is the story as a JSON object, or a JSON list: the id of the base, and then the pieces of the story's JSON,
each a text or the start and end of a stretch of the base's.
"""

import json
import re
from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import accumulate

from sqlalchemy import Connection, delete, exists, insert, literal, select

from store.schema import turns, versions
from story.story import Story
from story.turn import Turn

_Piece = str | tuple[int, int]
_SHORTEST_STRETCH = 16
"""Characters. A shorter one takes less room as text."""


def read(connection: Connection, conversation_id: str, version: str) -> Story:
    return Story.model_validate_json(_text(connection, conversation_id, version))


def add(connection: Connection, turn: Turn, story: Story) -> str:
    """Gives its id. Equal stories are kept once."""
    body = story.model_dump_json(exclude_defaults=True)
    version = sha256(body.encode()).hexdigest()[:24]
    if connection.scalar(
        select(exists().where(versions.c.conversation == turn.conversation, versions.c.id == version))
    ):
        return version
    earlier = select(turns.c.version).filter_by(conversation=turn.conversation, number=turn.number & (turn.number - 1))
    if base := connection.scalar(earlier):
        pieces = _difference(_text(connection, turn.conversation, base), body)
        body = min(body, json.dumps([base, *pieces], ensure_ascii=False, separators=(",", ":")), key=len)
    connection.execute(insert(versions).values(conversation=turn.conversation, id=version, body=body))
    return version


def copy(connection: Connection, source: str, target: str, wanted: Collection[str]) -> None:
    """`wanted` must be the versions of all the turns up to some number, which include their bases."""
    for version in wanted:
        row = select(literal(target), versions.c.id, versions.c.body).where(
            versions.c.conversation == source, versions.c.id == version
        )
        connection.execute(insert(versions).from_select(["conversation", "id", "body"], row))


def drop_if_unused(connection: Connection, conversation_id: str, version: str) -> None:
    in_use = select(turns.c.number).filter_by(conversation=conversation_id, version=version).exists()
    connection.execute(delete(versions).filter_by(conversation=conversation_id, id=version).where(~in_use))


def _text(connection: Connection, conversation_id: str, version: str) -> str:
    query = select(versions.c.body).filter_by(conversation=conversation_id)
    differences: list[list[_Piece]] = []
    while (text := str(connection.execute(query.filter_by(id=version)).scalar_one())).startswith("["):
        version, *pieces = json.loads(text)
        differences.append(pieces)
    for pieces in reversed(differences):
        text = "".join([piece if isinstance(piece, str) else text[piece[0] : piece[1]] for piece in pieces])
    return text


def _difference(base: str, text: str) -> Iterator[_Piece]:
    """Clause by clause, in one pass. A stretch goes on while it can, and a passage that moved is found where it was."""
    known = _clauses(base)
    places = dict(zip(known, accumulate(map(len, known), initial=0), strict=False))
    own: list[str] = []
    start = end = 0
    for clause in _clauses(text):
        if start < end and base.startswith(clause, end):
            end += len(clause)
            continue
        if start < end:
            yield start, end
            start = end
        if len(clause) >= _SHORTEST_STRETCH and clause in places:
            if own:
                yield "".join(own)
                own = []
            start, end = places[clause], places[clause] + len(clause)
        else:
            own.append(clause)
    yield (start, end) if start < end else "".join(own)


def _clauses(text: str) -> list[str]:
    return re.findall(r"[^,.]+[,.]*|[,.]+", text)
