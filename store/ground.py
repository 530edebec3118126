"""What a store stands on: its own data folder, or what a server's owners share."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

from store.database import Database
from store.locks import FileLocks, NamedLocks
from store.remote import Remote
from store.sqlite import Sqlite
from story.turn import LOCAL_OWNER


@dataclass(frozen=True)
class Ground:
    database: Database
    locks: NamedLocks
    root: Path
    """Of photos and exported files."""
    remote: Remote = field(default_factory=Remote)
    most_bytes: int | None = None
    most_turns: int | None = None

    @classmethod
    def local(cls, home: Path) -> Self:
        return cls(Sqlite(home / "talewright.db"), FileLocks(home / "locks"), home)

    def folder(self, owner: str) -> Path:
        # A name may be no safe one for a folder, and some disks ignore case.
        return self.root if owner == LOCAL_OWNER else self.root / "owners" / sha256(owner.encode()).hexdigest()[:32]

    def close(self) -> None:
        self.remote.close()
        self.database.close()
