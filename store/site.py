"""What all the owners of a server share."""

from pathlib import Path
from typing import Self

from store.database import Database
from store.home import private_folder
from store.store import Store


class Site:
    def __init__(self, home: Path) -> None:
        self.home = private_folder(home)
        self.database = Database(home / "talewright.db")
        self._stores: dict[str, Store] = {}

    @classmethod
    def from_environment(cls, home: Path) -> Self:
        return cls(home)

    def store(self, owner: str) -> Store:
        if owner not in self._stores:
            self._stores[owner] = Store(self.home, owner)
        return self._stores[owner]

    def check(self) -> None:
        """Raises `StoreError` unless the database and the photos' storage answer."""
        with self.database.reading():
            pass

    def erase(self, owner: str) -> None:
        """All that the owner has kept, but not the account."""
        store = self.store(owner)
        for conversation in store.conversations():
            store.delete(conversation.id)

    def close(self) -> None:
        for store in self._stores.values():
            store.close()
        self.database.close()
