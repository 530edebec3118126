"""Health, readiness, metrics, the log, and the end of a replica."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest

from chat.server import watch
from store.site import Site
from story.errors import StoreError
from tests.chat.doing import photo_file
from tests.chat.running import ROOT, free_port
from tests.mock_endpoint import Failure
from tests.server.serving import PASSWORD, add_accounts, serving
from tests.server.teller import Teller

MARK = "zenobia"


def eventually(holds):
    end = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < end
        time.sleep(0.1)


def probe(server, path):
    answer = httpx.get(server.direct + path, headers={"Host": "balancer"}, trust_env=False)
    return answer.status_code, answer.text


def logged(server):
    return [json.loads(line) for line in server.log.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    place, port = tmp_path_factory.mktemp("watched"), free_port()
    add_accounts(place, MARK)
    with Teller(f"{MARK}-key") as teller, serving(place, "--metrics-port", str(port), env=teller.env) as server:
        yield SimpleNamespace(server=server, teller=teller, metrics=f"http://127.0.0.1:{port}/metrics")


def test_anyone_may_ask_whether_it_lives_and_is_ready(watched):
    server, pages = watched.server, watched.teller.pages
    eventually(lambda: probe(server, "/readyz") == (200, "ok\n"))
    watched.teller.pages = {"/v1/models": Failure(503, MARK)}
    eventually(lambda: probe(server, "/readyz") == (503, "not ready\n"))
    assert probe(server, "/healthz") == (200, "ok\n")
    watched.teller.pages = pages
    with server.person(MARK) as person:
        assert person.http.get("/metrics").status_code == 404


def test_no_word_of_a_user_reaches_the_log_or_the_metrics(watched, tmp_path):
    server, teller = watched.server, watched.teller
    photo, broken = photo_file(tmp_path / f"{MARK}.jpg", "gold"), tmp_path / f"{MARK}.png"
    broken.write_bytes(b"\x89PNG\r\n\x1a\n" + MARK.encode() * 9)
    with server.person(MARK) as person, person.tab() as tab:
        assert tab.say(f"A day with {MARK}", [person.upload(photo), person.upload(broken)])["status"] == "done"
        assert tab.say(f"/title {MARK}")["status"] == "done"
        teller.answer = lambda _: Failure(400, MARK)
        assert tab.say(MARK, [person.upload(photo_file(photo, "navy"))])["status"] == "failed"
        teller.answer = teller.tell
        for event in ("client_message", "edit_message", "audio_chunk", MARK):
            for payload in (MARK, {MARK: MARK}, {"message": {"id": MARK, "output": MARK}}):
                tab.emit(event, payload)
        tab.settle()
        tab.socket.send(f"42[{MARK}")
        http = person.http
        assert http.post(f"/stories/{tab.conversation}/actions", json={"kind": MARK}).status_code in (400, 422)
        assert http.get(f"/stories/{MARK}/turns?{MARK}").status_code == 404
        http.post("/import", files={"file": (MARK, MARK.encode())})
        http.post("/project/file", content=MARK, headers={"Content-Type": "multipart/form-data; boundary=x"})
        http.post("/project/threads", json=[MARK])
        http.request(MARK.upper(), f"/{MARK}")
        assert http.post("/login", data={"name": MARK, "password": f"not {MARK}"}).status_code == 401
        secrets = [MARK, PASSWORD, tab.conversation, "old bridge", *http.cookies.values()]
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall(f"{MARK}\r\n\r\n".encode())
        raw.recv(1000)

    metrics = httpx.get(watched.metrics, trust_env=False).text
    everything = (metrics + server.log.read_text("utf-8")).lower()
    assert [secret for secret in secrets if secret.lower() in everything] == []
    lines = logged(server)
    assert any(error["type"] == "KeyError" and error["frames"] for line in lines for error in line.get("errors", ()))
    assert [line["status"] for line in lines if line["event"] == "turn"][:3] == ["done", "done", "failed"]
    values = dict(line.removeprefix("talewright_").rsplit(" ", 1) for line in metrics.splitlines())
    assert values['logins_total{outcome="refused"}'] == "1.0"
    assert values['http_requests_total{method="GET",route="/stories/{conversation_id}/turns",status="404"}'] == "1.0"
    for name in (
        'turns_total{status="failed"}',
        "model_calls_total",
        'model_tokens_total{direction="out"}',
        "turn_seconds_sum",
    ):
        assert float(values[name]) > 0


def test_told_to_end_it_lets_a_turn_finish_and_a_second_signal_stops_the_rest(watched, tmp_path):
    server, teller = watched.server, watched.teller
    with server.person(MARK) as person, person.tab() as first, person.tab() as second:
        with teller.held():
            finishing = first.send("", [person.upload(photo_file(tmp_path / "a.jpg", "teal"))])
            assert teller.holding.wait(60)
            metrics = httpx.get(watched.metrics, trust_env=False).text
            assert "talewright_turns_running 1.0" in metrics
            assert "talewright_model_calls_running 0.0" not in metrics
            server.process.send_signal(signal.SIGTERM)
            eventually(lambda: any(line["event"] == "ending" for line in logged(server)))
            assert (probe(server, "/readyz")[0], probe(server, "/healthz")[0]) == (503, 200)
            lasting = "A walk with Quentin"
            teller.answer = lambda body: stalled(teller.tell(body), body, lasting)
            stopped = second.send(lasting, [person.upload(photo_file(tmp_path / "b.jpg", "plum"))])
            second.until(lambda name, _: name == "task_start")
        assert first.reply(finishing)["status"] == "done"
        server.process.send_signal(signal.SIGTERM)
        assert second.reply(stopped)["status"] == "stopped"
    assert server.process.wait(60) == 0
    with closing(Site.from_environment(server.home)) as site:
        assert site.store(MARK).turns(second.conversation)[0].reply.startswith("Stopped.")


def stalled(stream, body, words):
    if words in json.dumps(body):
        stream.pause = 5
    return stream


async def test_one_look_serves_all_who_ask_and_a_failing_store_is_not_ready():
    looks = []

    def check():
        looks.append(1)
        raise StoreError("Away.")

    readiness = watch.Readiness(SimpleNamespace(check=check), None)
    assert [await readiness.holds() for _ in range(20)] == [False] * 20
    assert len(looks) < 3


LEAKS = """
import logging, sys, threading, warnings
from pydantic import TypeAdapter
from chat.server.logs import log_as_json

word = sys.argv[1]
library = logging.getLogger("library")
library.addHandler(logging.StreamHandler())
library.propagate = False
log_as_json()
library.warning("Cannot read %s", word, extra={"about": word})
library.warning(f"Cannot read {word}", stack_info=True)
library.error(ValueError(word))
warnings.warn(word)

class Dying:
    def __del__(self):
        raise KeyError(word)

Dying()
(thread := threading.Thread(target=lambda: {}[word])).start()
thread.join()
try:
    TypeAdapter(int).validate_python(word)
except ValueError as error:
    raise ExceptionGroup(word, [OSError(word)]) from error
"""


def test_libraries_warnings_threads_and_crashes_are_logged_without_their_text():
    ran = subprocess.run([sys.executable, "-c", LEAKS, MARK], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert MARK not in ran.stderr
    lines = [json.loads(line) for line in ran.stderr.splitlines()]
    assert lines[0]["event"] == "Cannot read %s"
    kinds = [[error["type"] for error in line.get("errors", ())] for line in lines]
    assert kinds == [[]] * 4 + [["KeyError"]] * 2 + [["ExceptionGroup", "OSError", "ValidationError"]]
