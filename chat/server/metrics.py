"""What Prometheus is told. No label holds a name, an id or anything else that a request can choose."""

import os
from collections.abc import Callable
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, start_http_server
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backends.fair_queue import FairQueue
from chat.entrance import HOST
from chat.server.logs import note
from story.errors import TalewrightError
from story.turn import Turn

_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE")
_ENDS = ("done", "stopped", "failed", "unsaved")
_LOGINS = {303: "accepted", 401: "refused", 429: "limited"}
_TURN_SECONDS = (0.25, 0.5, 1, 2, 5, 10, 20, 40, 80, 160, 320, 640, 1280)
_REQUEST_SECONDS = (0.01, 0.05, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self, running_turns: Callable[[], int]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"talewright_{name}", meaning, labels, registry=registry)

        def histogram(name: str, meaning: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
            return Histogram(f"talewright_{name}", meaning, labels, registry=registry, buckets=buckets)

        self._turns = counter("turns", "Turns that have ended.", "status")
        self._turn_seconds = histogram("turn_seconds", "From a message to the end of its turn.", _TURN_SECONDS)
        self._calls = counter("model_calls", "Calls of the turns that have ended.")
        self._tokens = counter("model_tokens", "Tokens of the turns that have ended.", "direction")
        self._logins = counter("logins", "Attempts to sign in.", "outcome")
        self._requests = counter("http_requests", "Answered requests.", "method", "route", "status")
        self._request_seconds = histogram("http_seconds", "From a request to its end.", _REQUEST_SECONDS, "route")
        for name, meaning, reading in (
            ("turns_running", "Turns on this replica.", running_turns),
            ("model_calls_running", "Calls that have a place at a model.", lambda: FairQueue.all_running),
            ("model_calls_waiting", "Calls in the queue for a model.", lambda: FairQueue.all_waiting),
        ):
            Gauge(f"talewright_{name}", meaning, registry=registry).set_function(reading)
        # A series that begins with its first event would hide that event from rate().
        for status in _ENDS:
            self._turns.labels(status)
        for outcome in _LOGINS.values():
            self._logins.labels(outcome)

    def serve(self, port: int) -> None:
        try:
            start_http_server(port, HOST, self.registry)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise TalewrightError(f"Cannot listen on port {port}: {cause}. Choose another --metrics-port.") from error

    def count_turn(self, turn: Turn | None, seconds: float) -> None:
        """None is a message that was not saved."""
        self._turns.labels(turn.status if turn else "unsaved").inc()
        if not turn:
            note("turn", status="unsaved")
            return
        usage = turn.usage
        self._turn_seconds.observe(seconds)
        self._calls.inc(usage.calls)
        self._tokens.labels("in").inc(usage.tokens_in)
        self._tokens.labels("out").inc(usage.tokens_out)
        counts = usage.model_dump(include={"calls", "tokens_in", "tokens_out"})
        note("turn", status=turn.status, seconds=round(seconds, 3), photos=len(turn.photos), **counts)

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._request_seconds.labels(route).observe(seconds)
        if (method, route) == ("POST", "/login") and status in _LOGINS:
            self._logins.labels(_LOGINS[status]).inc()
        note("request", method=method, route=route, status=status, seconds=round(seconds, 3))


class Counted:
    """Counts and logs each HTTP request, by the template of its route."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status, is_login = perf_counter(), 500, scope["path"] == "/login"

        async def send_noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        try:
            await self._app(scope, receive, send_noted)
        finally:
            # What the guard answers by itself has no route.
            route = "/login" if is_login else getattr(scope.get("route"), "path", "none")
            method = scope["method"] if scope["method"] in _METHODS else "other"
            self._metrics.count_request(method, route, status, perf_counter() - start)
