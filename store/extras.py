"""What a shared server needs beyond the plain install."""

from collections.abc import Iterator
from contextlib import contextmanager

from story.errors import StoreError


@contextmanager
def server_extra() -> Iterator[None]:
    """Around the imports."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise StoreError(
            f"A server needs {error.name}, which comes with the `server` extra. "
            "In Talewright's folder, run: pip install '.[server]'"
        ) from error
