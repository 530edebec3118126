"""Where Talewright keeps its data."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from story.errors import StoreError


def home_folder() -> Path:
    """`TALEWRIGHT_HOME`, or the platform's user data folder. Nothing is created."""
    chosen = os.environ.get("TALEWRIGHT_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("talewright", appauthor=False)


def private_folder(folder: Path) -> Path:
    """Creates the folder if need be, and closes it to all but its user."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a data folder: {error.strerror}.") from error
    return private(folder)


def private(path: Path) -> Path:
    """Closes a file or folder to others, unless it is there to be shared, as /tmp is.

    Some disks have no such permissions, and some folders are another user's. `talewright doctor` tells of those.
    """
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077 and not mode & stat.S_ISVTX:
            path.chmod(mode & 0o700)
    return path


def private_contents(folder: Path) -> None:
    """For files that were written under the user's umask."""
    for path in folder.rglob("*"):
        private(path)
