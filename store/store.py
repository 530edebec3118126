"""The only history: conversations, their turns, the story after each, and their photos."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Delete, RowMapping, delete, exists, insert, select, update

from store.database import Database
from store.home import private_folder
from store.photo_files import PhotoFiles
from store.results import Results
from store.schema import conversations, photo_uses, results, turns, versions
from story.base import new_id
from story.errors import BusyError, NotFoundError
from story.photo import Photo
from story.story import Story
from story.text import counted
from story.turn import LOCAL_OWNER, Conversation, Turn

_TITLE_LENGTH = 80


class Store:
    """One owner's view of a data folder. What belongs to others is not found."""

    def __init__(self, home: Path, owner: str = LOCAL_OWNER) -> None:
        self.home = private_folder(home)
        self.owner = owner
        self._database = Database(home / "talewright.db")
        self._locks = private_folder(home / "locks")
        self.files = PhotoFiles(home / "photos")
        self.results = Results(self._database)

    def close(self) -> None:
        self._database.close()

    def verify(self) -> None:
        self._database.verify()

    # Conversations

    def open_conversation(self, conversation_id: str | None = None) -> str:
        """Creates the conversation unless it exists, and gives its id."""
        conversation_id = conversation_id or new_id()
        with self._database.writing() as connection:
            if not connection.scalar(select(exists().where(conversations.c.id == conversation_id))):
                now = _now()
                row = {"id": conversation_id, "owner": self.owner, "created": now, "updated": now}
                connection.execute(insert(conversations).values(**row, title="", title_by_user=0, turns=0))
            self._owned(connection, conversation_id)
        return conversation_id

    def conversation(self, conversation_id: str) -> Conversation:
        with self._database.reading() as connection:
            return _conversation(self._owned(connection, conversation_id))

    def conversations(self, search: str = "") -> list[Conversation]:
        """Those with a turn in them, the latest first."""
        query = select(conversations).where(conversations.c.owner == self.owner, conversations.c.turns > 0)
        if search:
            query = query.where(conversations.c.title.icontains(search, autoescape=True))
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(conversations.c.updated.desc())).mappings()
            return [_conversation(row) for row in rows]

    def rename(self, conversation_id: str, title: str) -> None:
        """From now on the conversation keeps this name, whatever the story's title."""
        with self._database.writing() as connection:
            self._owned(connection, conversation_id)
            change = update(conversations).where(conversations.c.id == conversation_id)
            connection.execute(change.values(title=title, title_by_user=1))

    def delete(self, conversation_id: str) -> None:
        """Also deletes the photos, and the results about them, that no other conversation uses."""
        with self.turn_lock(conversation_id):
            self._let_go(conversation_id, (), delete(conversations).where(conversations.c.id == conversation_id))
        self._database.erase_log()

    # Turns

    @contextmanager
    def turn_lock(self, conversation_id: str, wait: float = 1) -> Iterator[None]:
        """Held while a turn runs. The system frees it when its process dies."""
        lock = FileLock(self._locks / sha256(conversation_id.encode()).hexdigest()[:32], thread_local=False)
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise BusyError("Another turn is running in this conversation. Wait for it, or stop it.") from None
        try:
            yield
        finally:
            lock.release()

    def turns(self, conversation_id: str) -> list[Turn]:
        """Every turn, on every branch, by number. One whose process died reads as stopped."""
        found = self._turns(conversation_id)
        alive = found[-1].number if found else None
        if found and found[-1].status == "running":
            with suppress(BusyError), self.turn_lock(conversation_id, wait=0):
                found, alive = self._turns(conversation_id), None
        return [t.but(status="stopped") if t.status == "running" and t.number != alive else t for t in found]

    def _turns(self, conversation_id: str) -> list[Turn]:
        with self._database.reading() as connection:
            self._owned(connection, conversation_id)
            query = select(turns.c.body).where(turns.c.conversation == conversation_id).order_by(turns.c.number)
            return [Turn.model_validate_json(body) for body in connection.scalars(query)]

    def story(self, turn: Turn) -> Story:
        """The story as the turn left it."""
        with self._database.reading() as connection:
            self._owned(connection, turn.conversation)
            # Through the row, because a running turn moves on from the version that the caller saw.
            current = select(turns.c.version).where(
                turns.c.conversation == turn.conversation, turns.c.number == turn.number
            )
            query = select(versions.c.body).where(
                versions.c.conversation == turn.conversation, versions.c.id == current.scalar_subquery()
            )
            return Story.model_validate_json(connection.execute(query).scalar_one())

    def save(self, turn: Turn, story: Story) -> Turn:
        """Appends the next turn, or brings the running one up to date. Call it under `turn_lock`."""
        body = story.model_dump_json(exclude_defaults=True)
        turn = turn.but(version=sha256(body.encode()).hexdigest()[:24])
        own_versions = versions.c.conversation == turn.conversation
        own_turns = turns.c.conversation == turn.conversation
        with self._database.writing() as connection:
            conversation = self._owned(connection, turn.conversation)
            if not connection.scalar(select(exists().where(own_versions, versions.c.id == turn.version))):
                connection.execute(insert(versions).values(conversation=turn.conversation, id=turn.version, body=body))
            row = {"version": turn.version, "body": turn.model_dump_json()}
            if turn.number == conversation["turns"]:
                connection.execute(update(turns).where(own_turns, turns.c.number == turn.number).values(row))
                in_use = select(turns.c.version).where(own_turns)
                connection.execute(delete(versions).where(own_versions, versions.c.id.not_in(in_use)))
            else:
                connection.execute(insert(turns).values(conversation=turn.conversation, number=turn.number, **row))
            title = conversation["title"]
            if not conversation["title_by_user"]:
                title = story.title or title or " ".join(turn.text.split())[:_TITLE_LENGTH] or _named_by_photos(turn)
            change = update(conversations).where(conversations.c.id == turn.conversation)
            connection.execute(change.values(turns=turn.number, updated=_now(), title=title))
        return turn

    # Photos

    def keep_photo(self, conversation_id: str, photo: Photo, original: Path, preview: bytes) -> None:
        with self._photos_lock():
            with self._database.writing() as connection:
                self._owned(connection, conversation_id)
                use = {"conversation": conversation_id, "photo": photo.id}
                if connection.execute(select(photo_uses).filter_by(**use)).first() is None:
                    connection.execute(insert(photo_uses).values(use))
            self.files.add(photo.id, original, preview)

    def keep_only_photos(self, conversation_id: str, photo_ids: Collection[str]) -> None:
        """Lets go of the photos of a message that was refused halfway."""
        mine = photo_uses.c.conversation == conversation_id
        self._let_go(conversation_id, photo_ids, delete(photo_uses).where(mine, photo_uses.c.photo.not_in(photo_ids)))

    def _let_go(self, conversation_id: str, kept: Collection[str], removal: Delete) -> None:
        """Runs a removal that ends the conversation's use of all but the kept photos, and deletes those now unused."""
        with self._photos_lock():
            with self._database.writing() as connection:
                self._owned(connection, conversation_id)
                mine = select(photo_uses.c.photo).where(photo_uses.c.conversation == conversation_id)
                others = select(photo_uses.c.photo).where(photo_uses.c.conversation != conversation_id)
                unused = set(connection.scalars(mine.where(photo_uses.c.photo.not_in(others)))).difference(kept)
                connection.execute(delete(results).where(results.c.photo.in_(unused)))
                connection.execute(removal)
            for photo_id in unused:
                self.files.remove(photo_id)
            self.files.remove_unfinished()

    def owns_photo(self, photo_id: str) -> bool:
        mine = select(photo_uses).join(conversations).where(conversations.c.owner == self.owner)
        with self._database.reading() as connection:
            return connection.execute(mine.where(photo_uses.c.photo == photo_id).limit(1)).first() is not None

    def _photos_lock(self) -> FileLock:
        """Keeps a delete from removing a file that another conversation is just taking in."""
        return FileLock(self._locks / "photos")

    def _owned(self, connection: Connection, conversation_id: str) -> RowMapping:
        query = select(conversations).filter_by(id=conversation_id, owner=self.owner)
        row = connection.execute(query).mappings().first()
        if row is None:
            raise NotFoundError(f"There is no conversation {conversation_id!r}.")
        return row


def _conversation(row: RowMapping) -> Conversation:
    return Conversation.model_validate({name: row[name] for name in Conversation.model_fields})


def _named_by_photos(turn: Turn) -> str:
    return counted(len(turn.photos), "photo") if turn.photos else ""


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
