"""A whole conversation in one file, to carry to another machine. docs/commands.md describes the format."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from store import archive_file
from store.archive_checks import check_story, check_turn
from store.archive_file import FORMAT, MANIFEST, README, Damage, Heading, Manifest, Members, open_members
from store.atomic import replacing
from store.records import settled
from store.store import Store
from story.errors import NotFoundError, StoreError
from story.photo import UNPACKED, Photo, Rejected, Upload
from story.story import Story
from story.turn import Turn

ENDING = ".talewright"

_FAILED = "This turn failed on the computer that it was exported from."
_README = """\
This is a Talewright conversation. Open it with: talewright import FILE

It carries the original photos, untouched, with all their metadata: where they were taken
(GPS), when, and with which camera. It also has every message, every rating and every
version of the story, including what was undone or removed.

To share only the story, export it as a book, such as a PDF or an EPUB. No book carries
that metadata.
"""


class _Intake(Protocol):
    @property
    def rejected(self) -> Sequence[Rejected]: ...


ReadPhotos = Callable[[Sequence[Upload], Callable[[Photo, Path, bytes], None]], _Intake]
"""As `photos.intake.read_uploads`, which the store may not import."""


def export_conversation(store: Store, conversation_id: str, path: Path) -> None:
    """Waits for no running turn: it raises `BusyError`."""
    with store.turn_lock(conversation_id):
        if not store.conversation(conversation_id).turns:
            raise NotFoundError("There is nothing in this conversation yet.")
        try:
            with replacing(path) as file, ZipFile(file, "w", strict_timestamps=False) as archive:
                _pack(store, conversation_id, archive)
        except OSError as error:
            raise StoreError(f"Cannot write {path}: {error.strerror}.") from error


def _pack(store: Store, conversation_id: str, archive: ZipFile) -> None:
    def add(name: str, text: str) -> None:
        archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)

    entry, turns = store.conversation(conversation_id), store.turns(conversation_id)
    manifest = Manifest(format=FORMAT, title=entry.title, title_by_user=entry.title_by_user, turns=len(turns))
    add(README, _README)
    add(MANIFEST, manifest.model_dump_json())
    for turn in turns:
        add(archive_file.turn_member(turn.number), _portable(turn, store.home).model_dump_json())
    for version, turn in {turn.version: turn for turn in turns}.items():
        add(archive_file.story_member(version), store.story(turn).model_dump_json())
    for photo in {photo.id: photo for turn in turns for photo in turn.pictures}.values():
        original = store.files.original(photo.id)
        if not original.is_file() or _hash(original) != photo.id:
            raise StoreError(f"Nothing was exported: the saved copy of {photo.name} is missing or damaged.")
        archive.write(original, archive_file.photo_member(photo.id))


def _portable(turn: Turn, home: Path) -> Turn:
    """The cause of a failure, or a notice about a model, may name this machine's folders and servers."""
    reply = _FAILED if turn.status == "failed" else turn.reply
    for folder in (home, Path.home()):
        reply = reply.replace(str(folder), "~") if folder.name else reply
    return settled(turn).but(reply=reply, files=())


def import_conversation(store: Store, path: Path, read_photos: ReadPhotos) -> str:
    """Gives the id of the new conversation. If it raises, the store is as it was."""
    try:
        with open_members(path) as members:
            return _take_in(store, members, read_photos)
    except Damage as damage:
        raise StoreError(f"Cannot import {path.name}: {damage}.") from damage
    except OSError as error:
        raise StoreError(f"Cannot import {path.name}: {error.strerror}.") from error


def _take_in(store: Store, members: Members, read_photos: ReadPhotos) -> str:
    if (found := members.record(MANIFEST, Heading).format) > FORMAT:
        raise Damage(f"a newer Talewright wrote it (format {found}). Upgrade to open it")
    manifest = members.record(MANIFEST, Manifest)

    def turns() -> Iterator[Turn]:
        for number in range(1, manifest.turns + 1):
            turn = members.record(archive_file.turn_member(number), Turn)
            check_turn(turn, number)
            yield turn.but(files=())

    def story_of(version: str) -> Story:
        return members.record(archive_file.story_member(version), Story)

    # All is read twice and not held: first to refuse a bad file before the store is touched or a photo decoded.
    names: dict[str, str] = {}
    versions: set[str] = set()
    for turn in turns():
        names |= {photo.id: photo.name for photo in turn.pictures}
        if turn.version not in versions:
            versions.add(turn.version)
            check_story(story_of(turn.version), names.keys(), turn.number)
    for photo_id, name in names.items():
        if members.hash(archive_file.photo_member(photo_id)) != photo_id:
            raise Damage(f"the photo {name} is not the one that was exported")

    store.clear_unfinished()
    conversation_id = store.open_conversation()
    try:
        with store.turn_lock(conversation_id), TemporaryDirectory(prefix=UNPACKED) as scratch:
            for photo_id, name in names.items():
                upload = Upload(Path(scratch) / "photo", name)
                members.unpack(archive_file.photo_member(photo_id), upload.path)
                _take_photo(store, conversation_id, photo_id, upload, read_photos)
            store.restore(conversation_id, manifest.title, manifest.title_by_user, turns(), story_of)
    except BaseException:
        with suppress(StoreError):  # On a full disk this fails too, and the first cause is the one to give.
            store.delete(conversation_id)
        raise
    return conversation_id


def _take_photo(store: Store, conversation_id: str, photo_id: str, upload: Upload, read_photos: ReadPhotos) -> None:
    def keep(photo: Photo, original: Path, preview: bytes) -> None:
        if photo.id != photo_id:
            raise Damage(f"the photo {upload.name} is a ZIP")
        store.keep_photo(conversation_id, photo, original, preview)

    if rejected := read_photos([upload], keep).rejected:
        raise Damage(f"the photo {upload.name} cannot be used ({rejected[0].cause})")


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
