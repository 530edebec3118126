"""An OpenAI-compatible server on loopback, scripted by the test.

with MockEndpoint() as server:
    server.answer = lambda body: "A reply."    # or a Stream, or a Failure
    ModelChoice(model=server.model, url=server.url)
"""

import json
import re
import threading
import time
from base64 import b64encode
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log

from tests.fake_painter import png


@dataclass
class Stream:
    text: str = ""
    finish: str | None = "stop"
    """None closes the stream without a last chunk."""
    deltas: list = field(default_factory=list)
    """Sent before the text."""
    first_token: dict | None = None
    """Probabilities by token, given when log-probabilities are asked for."""
    error: str | None = None
    """An error event after the text."""
    hold: threading.Event | None = None
    """Waited for after the text."""
    pause: float = 0
    """Seconds before each piece of the text."""
    prompt_tokens: int = 11


@dataclass
class Failure:
    status: int
    message: str = ""
    headers: dict = field(default_factory=dict)
    code: str | None = None


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict | None


def calling(*calls):
    """A reply that calls these (name, arguments), each in two pieces. Arguments that are text go as they are."""
    deltas = []
    for index, (name, arguments) in enumerate(calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        opening = {"id": f"call_{index}", "type": "function", "function": {"name": name, "arguments": text[:5]}}
        deltas += [{"tool_calls": [{"index": index, **x}]} for x in (opening, {"function": {"arguments": text[5:]}})]
    return Stream(deltas=deltas, finish="tool_calls")


def has_picture(body):
    return any(isinstance(turn["content"], list) for turn in body["messages"])


def prompt_of(body):
    content = next(turn["content"] for turn in body["messages"] if turn["role"] == "user")
    return content if isinstance(content, str) else content[-1]["text"]


def seeing(body):
    return "A green circle." if has_picture(body) else "Ready."


def text_only(body):
    return Failure(400, "image input is not supported") if has_picture(body) else "Ready."


def painting(body):
    return {"created": 0, "data": [{"b64_json": b64encode(png(body["prompt"])).decode()}]}


class MockEndpoint:
    def __init__(self, model="mock-model", key=None):
        self.model = model
        self.key = key
        self.answer = seeing
        self.paint = painting
        """Gives JSON, or a Failure."""
        self.edit = painting
        self.pages = {"/v1/models": {"data": [{"id": model}]}}
        """JSON, or a Failure, by path."""
        self.seen = []
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.mock = self
        self.address = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.address}/v1"

    @property
    def chats(self):
        return [seen.body for seen in self.seen if seen.path == "/v1/chat/completions"]

    @property
    def paintings(self):
        return [seen.body for seen in self.seen if seen.path == "/v1/images/generations"]

    @property
    def edits(self):
        """Each form's fields, with its files as a list of (field, name, bytes) under "files"."""
        return [seen.body for seen in self.seen if seen.path == "/v1/images/edits"]

    def act_as_llama(self, context=2048, parameters=500_000_000, vision=True, prefill=True):
        self.pages = {
            "/v1/models": {"data": [{"id": self.model, "owned_by": "llamacpp", "meta": {"n_params": parameters}}]},
            "/props": {
                "default_generation_settings": {"n_ctx": context},
                "modalities": {"vision": vision},
                "total_slots": 2,
            },
            "/apply-template": {"prompt": "User: Count.\nAssistant: One, two" + ("" if prefill else "\nAssistant:")},
        }

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


def _parsed(data, kind):
    if not kind.startswith("multipart/"):
        return json.loads(data)
    form = {"files": []}
    for part in message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + data, policy=policy.HTTP).iter_parts():
        name, value = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        if part.get_filename():
            form["files"].append((name, part.get_filename(), value))
        else:
            form[name] = value.decode()
    return form


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock = self.server.mock
        size = int(self.headers.get("Content-Length", 0))
        body = _parsed(self.rfile.read(size), self.headers.get("Content-Type", "")) if size else None
        path = self.path.partition("?")[0]
        mock.seen.append(Seen(path, {name.lower(): value for name, value in self.headers.items()}, body))
        given = self.headers.get("Authorization")
        if mock.key and given != f"Bearer {mock.key}":
            reply = Failure(401, f"Incorrect API key provided: {given}")
        elif path == "/v1/chat/completions":
            reply = mock.answer(body)
            reply = Stream(reply) if isinstance(reply, str) else reply
        elif path == "/v1/images/generations":
            reply = mock.paint(body)
        elif path == "/v1/images/edits":
            reply = mock.edit(body)
        else:
            reply = mock.pages.get(path, Failure(404, "Not found"))
        try:
            if isinstance(reply, Stream):
                self._stream(reply, body)
            elif isinstance(reply, Failure):
                self._json(reply.status, {"error": {"message": reply.message, "code": reply.code}}, reply.headers)
            else:
                self._json(200, reply, {})
        except ConnectionError:
            pass  # The client has had enough.

    do_POST = do_GET

    def _json(self, status, data, headers):
        self._start(status, {"Content-Type": "application/json", "Retry-After-Ms": "1", **headers})
        self.wfile.write(json.dumps(data).encode())

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, reply, body):
        self._start(200, {"Content-Type": "text/event-stream"})
        for delta in ({"role": "assistant"}, *reply.deltas):
            self._event({"choices": [{"index": 0, "delta": delta}]})
        pieces = re.findall(r"\s*\w+|\s*\W", reply.text)
        for index, piece in enumerate(pieces):
            if reply.pause:
                time.sleep(reply.pause)
            choice = {"index": 0, "delta": {"content": piece}}
            if reply.first_token and body.get("logprobs"):
                shares = reply.first_token if index == 0 else {piece: 1}
                options = [{"token": token, "logprob": log(share)} for token, share in shares.items()]
                choice["logprobs"] = {"content": [{**options[0], "top_logprobs": options}]}
            self._event({"choices": [choice]})
        if reply.hold:
            reply.hold.wait(30)
        if reply.error:
            self._event({"error": {"message": reply.error}})
        elif reply.finish:
            self._event({"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish}]})
            if "stream_options" in body:
                self._event(
                    {"choices": [], "usage": {"prompt_tokens": reply.prompt_tokens, "completion_tokens": len(pieces)}}
                )
            self.wfile.write(b"data: [DONE]\n\n")

    def _event(self, data):
        self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())

    def log_message(self, *_):
        pass
