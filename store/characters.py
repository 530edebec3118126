"""Characters that their owner has saved, for use in any conversation."""

import unicodedata

from sqlalchemy import Connection, delete, insert, select

from store import catalogue, uses
from store.allowance import Allowance
from store.database import Database
from store.keeper import Keeper
from store.schema import characters
from story.base import new_id
from story.cast import Character
from story.errors import NotFoundError, RequestError


class Characters:
    def __init__(self, database: Database, keeper: Keeper, allowance: Allowance, owner: str) -> None:
        self._database, self._keeper, self._allowance, self._owner = database, keeper, allowance, owner

    def save(self, character: Character) -> None:
        """In place of any of that name. Its ties and its history belong to one story, and are left there."""
        if not character.name.strip():
            raise RequestError("A character needs a name before it can be saved.")
        photo_id = character.picture.id if character.picture else None
        body = character.but(ties=(), history=()).model_dump_json()
        with self._keeper.changing() as (connection, released):
            if photo_id and not uses.is_owned(connection, self._owner, photo_id):
                raise NotFoundError(f"The picture of {character.name} is no longer there.")
            self._remove(connection, character.name, released)
            connection.execute(insert(characters).values(**self._key(character.name), photo=photo_id, body=body))
            self._allowance.check(connection)

    def all(self) -> list[Character]:
        """By name."""
        query = select(characters.c.folded_name, characters.c.body).filter_by(owner=self._owner)
        with self._database.reading() as connection:
            # Sorted here, because PostgreSQL's order depends on the locale that it was set up with.
            return [Character.model_validate_json(body) for _, body in sorted(connection.execute(query))]

    def forget(self, name: str) -> bool:
        """Whether there was one. Conversations keep their copies."""
        with self._keeper.changing() as (connection, released):
            found = self._remove(connection, name, released)
        self._database.erase_log()
        return found

    def use(self, name: str, conversation_id: str) -> Character | None:
        """A copy with an id of its own, whose picture the conversation now holds."""
        with self._database.writing() as connection:
            catalogue.owned(connection, self._owner, conversation_id)
            character = self._named(connection, name)
            if character and character.picture:
                uses.add(connection, conversation_id, character.picture.id)
        return character.but(id=new_id()) if character else None

    def _named(self, connection: Connection, name: str) -> Character | None:
        body = connection.scalar(select(characters.c.body).filter_by(**self._key(name)))
        return Character.model_validate_json(body) if body else None

    def _remove(self, connection: Connection, name: str, released: set[str]) -> bool:
        old = self._named(connection, name)
        connection.execute(delete(characters).filter_by(**self._key(name)))
        if old and old.picture:
            released.add(old.picture.id)
        return old is not None

    def _key(self, name: str) -> dict[str, str]:
        return {"owner": self._owner, "folded_name": unicodedata.normalize("NFC", " ".join(name.split()).casefold())}
