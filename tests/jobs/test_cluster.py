"""A real Ray cluster of two nodes on loopback, whose workers are really killed."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec

import psutil
import pytest
from pydantic import SecretStr
from pypdf import PdfReader

from evals.batch import environment
from evals.command import TALEWRIGHT
from evals.delays.replies import Replies
from evals.delays.server import MODEL, DelayedEndpoint
from evals.ray_nodes import two_nodes
from jobs.batch.work import UnfitError
from story.settings import ModelChoice, Settings

if not find_spec("ray") or sys.platform != "linux":
    if os.environ.get("TALEWRIGHT_TEST_SERVICES") == "required":
        pytest.fail("The extra `ray` is not installed.")
    pytest.skip("needs the extra `ray`, and Linux for a cluster of two nodes", allow_module_level=True)

from jobs.batch.actor import with_keys, without_keys
from jobs.batch.cluster import share

NODE_KEY, DRIVER_KEY = "key-of-the-nodes-4711", "key-of-the-driver-0815"


class Endpoint(DelayedEndpoint):
    """It can act on the process that sends it a certain word."""

    def __init__(self):
        super().__init__(Replies("pass"), 0)
        self.on_word, self.keys, self.greetings = {}, set(), 0
        self._call = call = threading.local()

        class Handler(self.RequestHandlerClass):
            def do_POST(self):
                self.server.keys.add(self.headers["Authorization"])
                call.port = self.client_address[1]
                super().do_POST()

        self.RequestHandlerClass = Handler

    def reply(self, body):
        self.greetings += "Reply with one word" in str(body)
        for word, act in list(self.on_word.items()):
            if word in str(body) and (caller := self._caller()):
                act(caller)
        return super().reply(body)

    def _caller(self):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if any(one.laddr.port == self._call.port for one in process.net_connections("tcp4")):
                    return process
        return None

    def handle_error(self, request, client_address):
        """A killed caller takes no reply."""


@pytest.fixture(scope="module")
def endpoint():
    with Endpoint() as server:
        yield server


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    return tmp_path_factory.mktemp("nodes")


@pytest.fixture(scope="module")
def cluster(nodes, endpoint):
    choice = {"URL": endpoint.url, "MODEL": MODEL, "KEY": NODE_KEY}
    with two_nodes(nodes, {f"TALEWRIGHT_WRITER_{part}": value for part, value in choice.items()}) as address:
        yield address


@pytest.fixture
def start(cluster, endpoint, albums, home, tmp_path):
    """Starts a batch in a folder of somebody else's code, by paths that mean nothing to a node."""
    endpoint.on_word, endpoint.greetings = {}, 0
    for package in ("tools", "jobs", "store"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise ImportError('not ours')", encoding="utf-8")

    def start(*more, **variables):
        command = [*TALEWRIGHT, "batch", albums.name, "--out", "books", "--json", "--ray", cluster, *more]
        env = environment(home, endpoint.url) | {"TALEWRIGHT_WRITER_KEY": DRIVER_KEY} | variables
        return subprocess.Popen(
            command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )

    return start


def ended(process):
    try:
        out, err = process.communicate(timeout=300)
    finally:
        process.kill()
    assert "Traceback" not in err
    *records, last = map(json.loads, out.splitlines())
    return records, last["summary"], err


def test_a_killed_workers_album_is_done_again_and_written_once(start, endpoint, nodes, albums, add, tmp_path):
    add("a/a.jpg", "a/b.jpg", "b/a.jpg", "c/a.jpg", "d/a.jpg", "e/a.jpg")
    (albums / "a/brief.txt").write_text("With Ingrid.", encoding="utf-8")
    (albums / "c/a.jpg").write_bytes(b"\xff\xd8\xff and no more")
    killed = []

    def kill_once(worker):
        if endpoint.on_word.pop("Ingrid", None):
            killed.append(worker.pid)
            worker.kill()

    endpoint.on_word["Ingrid"] = kill_once
    records, summary, err = ended(batch := start())

    assert (batch.returncode, summary["written"], summary["failed"]) == (1, 4, 1), err
    assert sorted((one["album"], one["tries"]) for one in records) == [("a", 2), ("b", 1), ("c", 1), ("d", 1), ("e", 1)]
    assert not any(one["worker"].endswith(f":{killed[0]}") for one in records)
    assert "c: failed. No photo could be read" in err
    books = sorted(path for path in (tmp_path / "books").iterdir() if path.is_file())
    assert [path.name for path in books] == ["a.pdf", "b.pdf", "d.pdf", "e.pdf"]
    assert "walked up to" in " ".join(page.extract_text() for page in PdfReader(books[0]).pages)
    assert endpoint.greetings <= 3  # Once for each of two workers, and for the one that took over.
    assert endpoint.keys == {f"Bearer {NODE_KEY}"}
    assert not list(nodes.glob("*/scratch/*"))


@pytest.mark.long
def test_an_album_that_kills_every_worker_fails_alone(start, endpoint, nodes, albums, add):
    add("a/a.jpg", "b/a.jpg")
    (albums / "a/brief.txt").write_text("With Ingrid.", encoding="utf-8")
    endpoint.on_word["Ingrid"] = psutil.Process.kill
    records, _, _ = ended(start("--workers", "1"))
    assert [(one["album"], one["status"], one["tries"]) for one in records] == [("b", "written", 1), ("a", "failed", 3)]
    assert "died 3 times" in records[1]["error"]
    assert not list(nodes.glob("*/scratch/*"))


@pytest.mark.long
def test_a_stopped_run_leaves_no_photo_on_a_node(start, endpoint, nodes, albums, add):
    add("a/a.jpg")
    batch, over = start("--brief", "With Ingrid."), threading.Event()

    def stop(worker):
        if endpoint.on_word.pop("Ingrid", None):
            batch.send_signal(signal.SIGTERM)
        over.wait(60)

    endpoint.on_word["Ingrid"] = stop
    _, summary, _ = ended(batch)
    over.set()
    assert (batch.returncode, summary["left"]) == (130, 1)
    assert not list(nodes.glob("*/scratch/*"))


@pytest.mark.long
def test_a_missing_key_or_token_is_named_and_fails_no_album(start, endpoint, add):
    add("a/a.jpg")
    _, summary, err = ended(start(TALEWRIGHT_WRITER_URL=f"{endpoint.url}/other"))
    assert (summary["failed"], summary["left"]) == (0, 1)
    assert "has no key for" in err
    assert "needs its token" in ended(start(RAY_AUTH_TOKEN="wrong"))[2]


def test_no_key_travels_and_a_nodes_key_goes_only_to_its_own_address():
    def at(port, key):
        return Settings(writer=ModelChoice(model="m", url=f"127.0.0.1:{port}", key=key and SecretStr(key)))

    assert without_keys(at(1, DRIVER_KEY)) == (at(1, None), ["writer"])
    assert with_keys(at(1, None), ["writer"], at(1, NODE_KEY)) == at(1, NODE_KEY)
    assert with_keys(at(1, None), [], at(2, NODE_KEY)) == at(1, None)
    with pytest.raises(UnfitError, match="has no key"):
        with_keys(at(1, None), ["writer"], at(2, NODE_KEY))


def test_workers_share_out_what_the_smallest_node_has():
    nodes = [{"CPU": 8, "GPU": 1}, {"CPU": 16, "GPU": 2}]
    assert share(nodes, 2, local=True) == {"num_cpus": 8, "num_gpus": 1}
    assert share(nodes, 5, local=True) == {"num_cpus": 2, "num_gpus": 0.333}
    assert share(nodes, 2, local=False) == {"num_cpus": 1}
    assert share(nodes, 32, local=False) == {"num_cpus": 0.5}
