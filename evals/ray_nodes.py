"""A Ray cluster of two nodes that stays on loopback. As a program, this is `ray` itself, held to that."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from story.errors import TalewrightError

MEMBER = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Or Ray takes this computer's outer address, on Linux too.
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}
"""The environment of each process of the cluster, and of whoever joins it."""
_START_SECONDS = 120
_SMALL = ("--num-cpus=1", "--num-gpus=0", "--object-store-memory=80000000", "--include-log-monitor=false")
_FREE_PORTS = ("--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0")


@contextmanager
def two_nodes(folder: Path, variables: Mapping[str, str] = {}) -> Iterator[str]:
    """Gives the address. Each node has a data folder of its own, `folder/head` and `folder/second`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"127.0.0.1:{port}"
    with ExitStack() as stack:
        # Not in `folder`: the path of a Unix socket may have only about 100 bytes.
        own = stack.enter_context(TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True))
        head = ("--head", f"--port={port}", "--include-dashboard=false", "--no-monitor", f"--temp-dir={own}")
        for name, options in (("head", head), ("second", (f"--address={address}",))):
            stack.enter_context(_node(folder / name, options, {**variables, "RAY_TMPDIR": own}))
        yield address


@contextmanager
def _node(home: Path, options: tuple[str, ...], variables: Mapping[str, str]) -> Iterator[None]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("TALEWRIGHT_", "RAY_"))}
    own = {"TALEWRIGHT_HOME": str(home), "PYTHONUNBUFFERED": "1", "RAY_memory_monitor_refresh_ms": "0"}
    command = [sys.executable, "-m", __spec__.name, "start", "--block", "--disable-usage-stats", *options]
    command += ["--node-ip-address=127.0.0.1", *_SMALL, *_FREE_PORTS]
    log = home.with_suffix(".log")
    with log.open("wb") as file:
        node = subprocess.Popen(command, stdout=file, stderr=file, env={**inherited, **MEMBER, **own, **variables})
    try:
        deadline = time.monotonic() + _START_SECONDS
        while b"block forever" not in log.read_bytes():
            if node.poll() is not None or time.monotonic() > deadline:
                raise TalewrightError(f"Ray did not start: {log.read_text('utf-8', 'replace')[-2000:]}")
            time.sleep(0.1)
        yield
    finally:
        node.terminate()  # It ends the processes that it started. `ray stop` would end everybody's.
        node.wait()


def main() -> None:
    from ray.scripts.scripts import main as ray

    with (
        # Even with no dashboard and no statistics, this process asks for cloud metadata and sends Ray's makers a note.
        patch("ray._private.node.Node.start_api_server"),
        # Held to loopback, Ray would refuse a second node.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", True),
        patch("ray._private.services.get_node_ip_address", return_value="127.0.0.1"),
    ):
        ray()  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    main()
