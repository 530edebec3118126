"""The limit on open files, against which each connection counts."""

import sys

_WANTED = 10_240
"""The most that macOS gives."""


def allow_many_files() -> None:
    """A program starts with 256 on macOS and 1,024 on Linux, and may raise that by itself."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _WANTED:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _WANTED else _WANTED, hard))
