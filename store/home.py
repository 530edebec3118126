"""Where Talewright keeps its data."""

import os
from pathlib import Path

from platformdirs import user_data_path

from story.errors import StoreError


def home_folder() -> Path:
    """`TALEWRIGHT_HOME`, or the platform's user data folder. Nothing is created."""
    chosen = os.environ.get("TALEWRIGHT_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("talewright", appauthor=False)


def private_folder(folder: Path) -> Path:
    """Creates the folder, if need be, for its user alone."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a data folder: {error.strerror}.") from error
    return folder
