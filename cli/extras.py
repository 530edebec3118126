"""Commands that need more than the plain install."""

from collections.abc import Iterator
from contextlib import contextmanager

from story.errors import TalewrightError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TalewrightError(
            f"This needs {error.name}. Install Talewright with its extra: pip install 'talewright[{extra}]'"
        ) from error
