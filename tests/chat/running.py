"""A chat in a process of its own, as a user starts it."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
SERVE = [sys.executable, "-P", "-c", "from chat.launch import serve; serve(None, False)"]
WITH_FAKE = [sys.executable, "-P", str(Path(__file__).with_name("with_fake.py"))]


def chainlit_run(*options):
    return [sys.executable, "-P", "-m", "chainlit", "run", str(ROOT / "app.py"), "--headless", *options]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def environment(home, real=False):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TALEWRIGHT_")}
    # An empty, offline cache: unless a test asks for one, no real model can load.
    cache = (
        {"TALEWRIGHT_PROFILE": "small"}
        if real
        else {"HF_HUB_CACHE": str(home.parent / "no-models"), "HF_HUB_OFFLINE": "1"}
    )
    return inherited | cache | {"TALEWRIGHT_HOME": str(home), "PYTHONPATH": str(ROOT)}


@dataclass
class Chat:
    process: subprocess.Popen
    link: str
    home: Path
    folder: Path
    log: Path

    @property
    def origin(self):
        return self.link.partition("/?")[0]

    @contextmanager
    def client(self, let_in=True):
        # Retried, because `chainlit run` prints the link a moment before it listens.
        with httpx.Client(base_url=self.origin, transport=httpx.HTTPTransport(retries=4), timeout=60) as client:
            if let_in:
                client.get(self.link)
            yield client

    def interrupt(self):
        self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        return self.process.wait(60)


@contextmanager
def started(command, place, real=False):
    """The data folder is `place`/home and the current folder `place`/current."""
    home, folder, log = place / "home", place / "current", place / "errors.log"
    folder.mkdir(exist_ok=True)
    options = {"cwd": folder, "env": environment(home, real), "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with log.open("ab") as errors, subprocess.Popen(command, stderr=errors, **options) as process:
        try:
            links = (found[0] for line in process.stdout if (found := re.search(r"http://\S+token=\S+", line)))
            link = next(links, None)
            assert link, log.read_text(encoding="utf-8")
            yield Chat(process, link, home, folder, log)
        finally:
            process.kill()
