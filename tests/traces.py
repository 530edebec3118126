"""What a data folder gives away."""

import subprocess
import sys

_SEARCH = """
import pathlib, sys
trace = sys.stdin.buffer.read()
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    if trace in path.name.encode() or (path.is_file() and trace in path.read_bytes()):
        print(path)
"""


def holding(home, trace):
    """The files with these bytes in them or in their name. Closing one here would drop SQLite's locks on it."""
    return subprocess.check_output([sys.executable, "-IS", "-c", _SEARCH, home], input=trace).decode().splitlines()


def open_to_others(home):
    return [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077]
