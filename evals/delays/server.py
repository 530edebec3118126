"""An OpenAI-compatible server on loopback that takes the same time over every call, however many come at once."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from evals.delays.replies import Replies
from evals.delays.wire import asked, events

MODEL = "delayed"


class DelayedEndpoint(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, replies: Replies, delay: float, probabilities: bool = True) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.probabilities = probabilities
        self.calls = 0
        self.most_at_once = 0
        self.in_sequence = 0
        """The longest chain of calls, each of which came after the reply to the one before."""
        self._replies, self._delay = replies, delay
        self._running = 0
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def reply(self, body: dict[str, Any]) -> str:
        prompt, picture = asked(body)
        with self._lock:
            self.calls += 1
            self._running += 1
            self.most_at_once = max(self.most_at_once, self._running)
            place, text = self.in_sequence + 1, self._replies.to(prompt, picture)
        time.sleep(self._delay)
        with self._lock:
            self._running -= 1
            self.in_sequence = max(self.in_sequence, place)
        return text


class _Handler(BaseHTTPRequestHandler):
    server: DelayedEndpoint

    def do_GET(self) -> None:
        self._send("application/json", json.dumps({"data": [{"id": MODEL}]}))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send("text/event-stream", "".join(events(body, self.server.reply(body), self.server.probabilities)))

    def _send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        pass
