"""What all the owners of a server share."""

import os
import shutil
import threading
from collections import OrderedDict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from sqlalchemy import delete

from store.extras import server_extra
from store.ground import Ground
from store.home import private_folder
from store.locks import Locks
from store.schema import metadata
from store.store import Store
from story.errors import StoreError
from story.turn import LOCAL_OWNER

STORAGE_VARIABLES = ("TALEWRIGHT_DATABASE_URL", "TALEWRIGHT_BUCKET", "TALEWRIGHT_PHOTOS")
"""They say where a server keeps its data."""
_OPEN_STORES = 200
"""Each may hold the search indexes of a library and of shelves in memory."""


class Site:
    def __init__(self, home: Path, ground: Ground) -> None:
        self.home, self.database, self._ground = home, ground.database, ground
        self._stores: OrderedDict[str, Store] = OrderedDict()
        self._guard = threading.Lock()

    @classmethod
    def from_environment(cls, home: Path) -> Self:
        megabytes, turns = _number("TALEWRIGHT_USER_STORAGE_MB", 5000), _number("TALEWRIGHT_USER_TURNS", 2)
        bucket, folder = os.environ.get("TALEWRIGHT_BUCKET"), os.environ.get("TALEWRIGHT_PHOTOS")
        if bucket and folder:
            raise StoreError("Set TALEWRIGHT_BUCKET or TALEWRIGHT_PHOTOS, not both.")
        root = private_folder(Path(folder).expanduser().resolve() if folder else home)
        ground = replace(_on_database(private_folder(home)), root=root, most_bytes=megabytes * 10**6, most_turns=turns)
        with ExitStack() as failing:
            failing.callback(ground.close)
            if bucket:
                with server_extra():
                    from store.bucket import Bucket

                ground = replace(ground, root=home / "cache", remote=Bucket(bucket, home / "cache"))
            failing.pop_all()
        return cls(home, ground)

    def store(self, owner: str) -> Store:
        with self._guard:
            store = self._stores[owner] = self._stores.get(owner) or Store(self.home, owner, self._ground)
            self._stores.move_to_end(owner)
            oldest = self._stores.popitem(last=False)[1] if len(self._stores) > _OPEN_STORES else None
        if oldest:
            oldest.close()  # Whoever still has it can go on: it only lets go of its indexes.
        return store

    def check(self) -> None:
        """Raises `StoreError` unless the database and the photos' storage answer."""
        with self.database.reading():
            pass
        try:
            TemporaryFile(dir=self._ground.root).close()
        except OSError as error:
            raise StoreError(f"Cannot write in {self._ground.root}: {error.strerror}.") from error
        self._ground.remote.check()

    def erase(self, owner: str) -> None:
        """All that the owner has kept, but not the account. If it raises, call it again."""
        if owner == LOCAL_OWNER:  # Its folder is the whole data folder.
            raise StoreError(f"{owner!r} is no account's name.")
        folder = self._ground.folder(owner)
        locks = Locks(self._ground.locks, owner, self._ground.most_turns)
        # A turn that went on would save what the models say of its photos.
        with locks.all_places(), locks.photos():
            with self.database.of(owner).writing() as connection:
                for table in metadata.sorted_tables:
                    if "owner" in table.c:
                        connection.execute(delete(table).filter_by(owner=owner))
            try:
                if folder.exists():
                    shutil.rmtree(folder)
            except OSError as error:
                raise StoreError(f"Cannot remove {folder}: {error.strerror}.") from error
            self._ground.remote.remove(folder)
        self.database.erase_log()

    def close(self) -> None:
        while self._stores:
            self._stores.popitem()[1].close()
        self._ground.close()


def _on_database(home: Path) -> Ground:
    if not (url := os.environ.get("TALEWRIGHT_DATABASE_URL")):
        return Ground.local(home)
    with server_extra():
        from store.postgres import Postgres

    database = Postgres(url)
    return Ground(database, database.locks, home)


def _number(variable: str, default: int) -> int:
    written = os.environ.get(variable, "").strip() or str(default)
    if not (written.isdecimal() and int(written)):
        raise StoreError(f"{variable} must be a whole number from 1 up, not {written!r}.")
    return int(written)
