"""`talewright serve` in a process of its own, and people who use it without a browser."""

import json
import re
import subprocess
import sys
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from websockets.sync.client import connect

from evals.command import TALEWRIGHT
from tests.chat.running import environment

WITH_FAKE = [sys.executable, "-P", str(Path(__file__).parents[1] / "chat" / "with_fake.py")]
"""The command, with the scripted model. Files in the server's `place` steer it."""
PASSWORD = "a long enough password"


def talewright(place, *words, env=None, given=""):
    """Runs a command on the data of the server at `place`."""
    variables = environment(place / "home") | (env or {})
    return subprocess.run([*TALEWRIGHT, *words], env=variables, input=given, capture_output=True, encoding="utf-8")


def add_accounts(place, *names, env=None):
    for name in names:
        added = talewright(place, "accounts", "add", name, env=env, given=PASSWORD)
        assert added.returncode == 0, added.stderr


@dataclass
class Server:
    process: subprocess.Popen
    origin: str
    """What people open. With --address, that is not `direct`."""
    port: int
    home: Path
    log: Path

    @property
    def direct(self):
        return f"http://127.0.0.1:{self.port}"

    def person(self, name, password=PASSWORD):
        return person(self.origin, name, password)


@contextmanager
def serving(place, *options, env=None, command=TALEWRIGHT):
    """The data folder is `place`/home. Without a --port among the options, a free one is taken."""
    place.mkdir(parents=True, exist_ok=True)
    home, log = place / "home", place / "errors.log"
    words = [*command, "serve", "--port", "0", *options]
    how = {"cwd": place, "env": environment(home) | (env or {}), "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with log.open("ab") as errors, subprocess.Popen(words, stderr=errors, **how) as process:
        try:
            found = re.match(r"Talewright is at (\S+)(?: .* port (\d+))?", process.stdout.readline())
            assert found, log.read_text(encoding="utf-8")
            yield Server(process, found[1], int(found[2] or found[1].rpartition(":")[2]), home, log)
        finally:
            process.kill()


@contextmanager
def person(origin, name, password=PASSWORD):
    with httpx.Client(base_url=origin, timeout=60, trust_env=False) as http:
        answer = http.post("/login", data={"name": name, "password": password})
        assert answer.status_code == 303, answer.text
        yield Person(origin, http)


@dataclass
class Person:
    origin: str
    http: httpx.Client

    @property
    def cookie(self):
        return {"Cookie": f"talewright_session={self.http.cookies['talewright_session']}"}

    def upload(self, path, tab="tab"):
        answer = self.http.post(
            "/project/file", params={"session_id": tab}, files={"file": (path.name, path.read_bytes())}
        )
        return answer.raise_for_status().json()["id"]

    def socket(self, query=""):
        address = f"{self.origin.replace('http', 'ws', 1)}/ws/socket.io/?EIO=4&transport=websocket{query}"
        return connect(
            address, origin=self.origin, additional_headers=self.cookie, proxy=None, max_size=None, max_queue=None
        )

    @contextmanager
    def tab(self, conversation="", session=None):
        """Connects as the page does, and waits until the conversation is shown."""
        with self.socket() as socket:
            tab = Tab(socket, conversation)
            tab.engine_id = json.loads(socket.recv(60)[1:])["sid"]
            auth = {"sessionId": session or str(uuid.uuid4()), "clientType": "webapp", "threadId": conversation}
            socket.send("40" + json.dumps(auth))
            assert socket.recv(60).startswith("40")
            tab.settle()
            yield tab


class Tab:
    def __init__(self, socket, conversation):
        self.socket = socket
        self.conversation = conversation
        self.events = []
        """All that has come, as (name, data)."""

    def emit(self, *event):
        self.socket.send("42" + json.dumps(event))

    def until(self, wanted, timeout=60):
        """Gives the data of the next event for which `wanted(name, data)` holds."""
        while True:
            frame = self.socket.recv(timeout)
            if frame == "2":
                self.socket.send("3")
            elif frame.startswith("42"):
                name, data = (*json.loads(frame[2:]), None)[:2]
                self.events.append((name, data))
                if name == "first_interaction":
                    self.conversation = data["thread_id"]
                if wanted(name, data):
                    return data

    def settle(self):
        """Asks for the conversation afresh, and so reads all that was sent before."""
        self.emit("connection_successful")
        self.until(lambda name, _: name == "set_commands")

    def send(self, text, files=()):
        """`files` are ids from `Person.upload`. Gives the turn's id."""
        message = {"id": str(uuid.uuid4()), "name": "You", "type": "user_message", "output": text, "createdAt": ""}
        self.emit("client_message", {"message": message, "fileReferences": [{"id": one} for one in files]})
        return message["id"]

    def reply(self, turn, timeout=60):
        """The props of the turn's reply, once it has ended."""

        def has_ended(name, data):
            return name == "element" and data["id"] == f"{turn}-reply-Reply" and data["props"]["status"] != "running"

        return self.until(has_ended, timeout)["props"]

    def say(self, text, files=()):
        reply = self.reply(self.send(text, files))
        self.until(lambda name, _: name == "task_end")
        return reply
