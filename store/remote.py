"""Where files are kept, if the folder that holds them is only a cache."""

from pathlib import Path
from typing import BinaryIO


class Remote:
    """This one is nowhere: the folder is the place. `store.bucket.Bucket` is the other. Every method may block."""

    def put(self, path: Path, content: BinaryIO) -> None:
        """Keeps the content as that of the file."""

    def fetched(self, path: Path) -> Path:
        """The same path, where the file now is, unless there is no such file."""
        return path

    def remove(self, folder: Path) -> None:
        """What is kept of all the files under it. The folder itself is the caller's to remove."""

    def check(self) -> None:
        """Raises `StoreError` unless it answers."""

    def close(self) -> None:
        """Ends its connections."""
