"""Running the real commands in a forked child, under a cap on memory and on CPU time."""

import gc
import multiprocessing
import re
import signal
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

import pytest

import agent.runner  # noqa: F401  Imported once, and not by each child.
from cli.main import main
from tests.cli.conftest import Ran
from tests.fake import FakeModel, FakeModels

MEGABYTES, SECONDS = 600, 30
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
resource = pytest.importorskip("resource")
_LAST_SECOND = 300
"""For a child that is stuck in C code, where no handler runs."""


def allow(seconds):
    """That much more CPU time. Past it the child fails, and shows where it was."""
    signal.signal(signal.SIGXCPU, lambda *_: pytest.fail(f"Past the cap of {seconds} s of CPU."))
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 1 + seconds, _LAST_SECOND))


def capped(work, megabytes=MEGABYTES, seconds=SECONDS):
    """Gives what `work` gives. The memory is on top of what the child starts with."""
    receiving, sending = multiprocessing.Pipe(duplex=False)

    def child():
        gc.freeze()
        used = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))[1]) * 1024
        resource.setrlimit(resource.RLIMIT_DATA, (used + megabytes * 10**6,) * 2)
        allow(seconds)
        signal.alarm(2 * _LAST_SECOND)  # One that waits for ever uses no CPU time.
        try:
            sending.send((work(), ""))
        except BaseException:  # noqa: BLE001  The parent reports it.
            sending.send((None, traceback.format_exc()))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sending.close()
    try:
        result, failure = receiving.recv()
    except EOFError:
        result, failure = None, "The child died."
    finally:
        receiving.close()
        process.kill()
        process.join()
    assert not failure, failure
    return result


def run(*words):
    """A command, with the fake for a model. Only for a child: it takes over the standard streams."""
    models = FakeModels(FakeModel())
    with (
        TemporaryFile("w+", encoding="utf-8", newline="") as sys.stdout,
        TemporaryFile("w+", encoding="utf-8", newline="") as sys.stderr,
        patch("cli.turns.Models", lambda *_: models),
        patch("cli.library_bench.WithoutWriter", lambda *_: models),
    ):
        try:
            status = main([str(word) for word in words])
        except SystemExit as leaving:
            status = leaving.code
        sys.stdout.seek(0)
        sys.stderr.seek(0)
        ran = Ran(status, sys.stdout.read(), sys.stderr.read())
    assert "Unexpected" not in ran.err, ran.err
    return ran


def command(*words, **caps):
    return capped(lambda: run(*words), **caps)
