"""The only history: conversations, their turns, the story after each, and their photos."""

from collections.abc import Callable, Collection, Generator, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from tempfile import gettempdir

from sqlalchemy import Connection, delete

from store import catalogue, records, uses, versions
from store.allowance import Allowance
from store.characters import Characters
from store.ground import Ground
from store.handouts import Handouts
from store.home import private_folder
from store.keeper import Keeper
from store.library import Library
from store.litter import clear_stale
from store.locks import Locks
from store.photo_files import PhotoFiles
from store.results import Results
from store.schema import conversations
from store.scratch import clear_crashed
from store.shelves import Shelves
from story.base import new_id
from story.errors import BusyError, NotFoundError
from story.photo import UNPACKED, Photo
from story.story import Story
from story.text import counted
from story.turn import LOCAL_OWNER, Conversation, Turn


class Store:
    """One owner's view of a data folder or of a server. What belongs to others is not found."""

    def __init__(self, home: Path, owner: str = LOCAL_OWNER, shared: Ground | None = None) -> None:
        self.home = private_folder(home)
        self.owner = owner
        ground = shared or Ground.local(home)
        self._own_ground = None if shared else ground
        self._database = ground.database.of(owner)
        self._locks = Locks(ground.locks, owner, ground.most_turns)
        self._allowance = Allowance(owner, ground.most_bytes)
        folder = private_folder(ground.folder(owner))
        self.files = PhotoFiles(folder / "photos", ground.remote)
        self.handouts = Handouts(folder / "handouts", ground.remote, self._database, self._allowance)
        self.results = Results(self._database, owner)
        self._keeper = Keeper(self._database, self._locks, self.files, self._allowance, owner)
        self.characters = Characters(self._database, self._keeper, self._allowance, owner)
        self.library = Library(self._database, self._keeper, owner)
        self.shelves = Shelves(self._database, self._allowance, owner)

    def close(self) -> None:
        self.shelves.index.close()
        self.library.close()
        if self._own_ground:
            self._own_ground.close()

    def bytes_used(self) -> int:
        """As a server counts them against its limit."""
        with self._database.reading() as connection:
            return self._allowance.used(connection)

    def verify(self) -> None:
        self._database.verify()

    # Conversations

    def open_conversation(self, conversation_id: str | None = None) -> str:
        """Creates the conversation unless it exists, and gives its id."""
        with self._database.writing() as connection:
            return catalogue.ensure(connection, self.owner, conversation_id or new_id()).id

    def conversation(self, conversation_id: str) -> catalogue.Entry:
        with self._database.reading() as connection:
            return self._owned(connection, conversation_id)

    def conversations(self, search: str = "", id_start: str = "") -> list[Conversation]:
        """Those with a turn, the latest first. A search looks in the title, the messages, the story and its cast."""
        with self._database.reading() as connection:
            return catalogue.listed(connection, self.owner, search, id_start)

    def rename(self, conversation_id: str, title: str) -> None:
        """From now on the conversation keeps this name, whatever the story's title."""
        with self._database.writing() as connection:
            catalogue.name(connection, self._owned(connection, conversation_id).id, title, by_user=True)
            self._allowance.check(connection)

    def branch(self, conversation_id: str, number: int) -> str:
        """A new conversation that holds turns 1 to `number` of this one, and shares their photos."""
        with self._database.writing() as connection:
            source = self._owned(connection, conversation_id)
            if not 1 <= number <= source.turns:
                raise NotFoundError(f"There is no turn {number}: the conversation has {counted(source.turns, 'turn')}.")
            turns = records.read_turns(connection, source.id)[:number]
            target = catalogue.ensure(connection, self.owner, new_id()).id
            versions.copy(connection, source.id, target, {turn.version for turn in turns})
            for photo_id in {photo.id for turn in turns for photo in turn.pictures}:
                uses.add(connection, target, photo_id)
            title = source.title if source.title_by_user else catalogue.title_from(turns[0])
            self._fill(connection, target, title, source.title_by_user, turns)
        return target

    def restore(
        self, conversation_id: str, title: str, by_user: bool, turns: Iterable[Turn], story_of: Callable[[str], Story]
    ) -> None:
        """Gives an empty conversation all its turns, or none. `story_of` is asked once for each `Turn.version`."""
        with self._database.writing() as connection:
            self._owned(connection, conversation_id)
            added: dict[str, str] = {}

            def with_version(turn: Turn) -> Turn:
                if turn.version not in added:
                    own = turn.but(conversation=conversation_id)
                    added[turn.version] = versions.add(connection, own, story_of(turn.version))
                return turn.but(version=added[turn.version])

            self._fill(connection, conversation_id, title, by_user, map(with_version, turns))

    def _fill(self, connection: Connection, target: str, title: str, by_user: bool, turns: Iterable[Turn]) -> None:
        catalogue.name(connection, target, title, by_user=by_user)
        for turn in turns:
            last = records.settled(turn).but(conversation=target)
            records.append_turn(connection, last)
            catalogue.note_rating(connection, last)
        catalogue.advance(connection, self._owned(connection, target), last, records.read_story(connection, last))
        self._allowance.check(connection)

    def delete(self, conversation_id: str) -> None:
        """Also deletes the photos that nothing else uses, and what models said about any of its photos."""
        with self.turn_lock(conversation_id):
            self.handouts.remove(self.conversation(conversation_id).id)
            self._let_go(conversation_id, None)
        self.clear_unfinished()
        clear_crashed(self.home)
        self._database.erase_log()

    def clear_unfinished(self) -> None:
        """What a killed import or first message left behind is in no list, and would keep its photos for ever."""
        with suppress(FileNotFoundError):  # On a full disk, no folder passes for the temporary one.
            clear_stale(Path(gettempdir()), f"{UNPACKED}*")
        with self._database.reading() as connection:
            unfinished = uses.without_turns(connection, self.owner)
        for other in unfinished:
            with suppress(BusyError, NotFoundError), self.turn_lock(other, wait=0):
                if not self.conversation(other).turns:
                    self._let_go(other, None)

    def _owned(self, connection: Connection, conversation_id: str) -> catalogue.Entry:
        return catalogue.owned(connection, self.owner, conversation_id)

    # Turns

    def turn_lock(self, conversation_id: str, wait: float = 1) -> AbstractContextManager[None]:
        """Held while a turn runs."""
        return self._locks.turn(conversation_id, wait)

    def turn_place(self) -> AbstractContextManager[None]:
        """Also held while a turn runs. Raises `BusyError` if the owner has as many running as the server allows."""
        return self._locks.place()

    def turns(self, conversation_id: str) -> list[Turn]:
        """Every turn, on every branch, by number. One whose process died reads as stopped."""
        found = self._turns(conversation_id)
        alive = found[-1].number if found else None
        if found and found[-1].status == "running":
            with suppress(BusyError), self.turn_lock(conversation_id, wait=0):
                found, alive = self._turns(conversation_id), None
        return [turn if turn.number == alive else records.settled(turn) for turn in found]

    def _turns(self, conversation_id: str) -> list[Turn]:
        with self._database.reading() as connection:
            return records.read_turns(connection, self._owned(connection, conversation_id).id)

    def story(self, turn: Turn) -> Story:
        """The story as the turn left it."""
        with self._database.reading() as connection:
            self._owned(connection, turn.conversation)
            return records.read_story(connection, turn)

    def stories(self, conversation_id: str) -> Generator[Story, None, None]:
        """As each turn left it, by number, and one at a time. Close it, or read it to its end."""
        with self._database.reading() as connection:
            yield from records.read_stories(connection, self._owned(connection, conversation_id).id)

    def save(self, turn: Turn, story: Story) -> Turn:
        """Appends the next turn, or brings the running one up to date. Call it under `turn_lock`."""
        with self._database.writing() as connection:
            entry = self._owned(connection, turn.conversation)
            turn = turn.but(version=versions.add(connection, turn, story))
            (records.update_turn if turn.number == entry.turns else records.append_turn)(connection, turn)
            catalogue.advance(connection, entry, turn, story)
            if turn.number != entry.turns:  # A turn that has begun is never cut short for lack of room.
                self._allowance.check(connection, message=True)
        return turn

    # Photos

    def keep_photo(self, conversation_id: str, photo: Photo, original: Path, preview: bytes) -> None:
        with self._keeper.using_then_adding(photo.id, original, preview) as connection:
            uses.add(connection, self._owned(connection, conversation_id).id, photo.id)

    def held_photos(self, conversation_id: str) -> set[str]:
        with self._database.reading() as connection:
            return uses.held(connection, self._owned(connection, conversation_id).id)

    def keep_only_photos(self, conversation_id: str, photo_ids: Collection[str]) -> None:
        """Lets go of the photos of a message that was refused halfway, or of pictures that were not used."""
        if self.held_photos(conversation_id).difference(photo_ids):
            self._let_go(conversation_id, photo_ids)

    def owns_photo(self, photo_id: str) -> bool:
        with self._database.reading() as connection:
            return uses.is_owned(connection, self.owner, photo_id)

    def _let_go(self, conversation_id: str, kept: Collection[str] | None) -> None:
        """Of all but the kept photos; with None, of the conversation itself too."""
        with self._keeper.changing() as (connection, released):
            released |= uses.end(connection, self._owned(connection, conversation_id).id, kept or ())
            if kept is None:
                # Of shared photos too: a model that was asked about one may have repeated this conversation's words.
                uses.forget_results(connection, self.owner, released)
                connection.execute(delete(conversations).filter_by(id=conversation_id))
