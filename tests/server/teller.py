"""A mock endpoint that tells albums, and the settings that point a server at it."""

import threading
from contextlib import contextmanager

from evals.delays.replies import Replies
from evals.delays.wire import asked
from tests.mock_endpoint import MockEndpoint, Stream


class _Hold(threading.Event):
    def wait(self, timeout=None):
        """The mock's own half a minute is too short for a browser on a busy machine."""
        return super().wait(100)


class Teller(MockEndpoint):
    def __init__(self, key=None):
        super().__init__(key=key)
        self._replies, self._hold = Replies("pass"), None
        self.answer = self.tell
        self.holding = threading.Event()
        role = {"URL": self.url, "MODEL": self.model, "CONTEXT": "16000"} | ({"KEY": key} if key else {})
        self.env = {f"TALEWRIGHT_{one}_{name}": value for one in ("VISION", "WRITER") for name, value in role.items()}

    def tell(self, body):
        prompt, picture = asked(body)
        hold = self._hold if "Notes on this photo" in prompt else None
        if hold:
            self.holding.set()
        return Stream(self._replies.to(prompt, picture), hold=hold)

    @contextmanager
    def held(self):
        """Passages are begun, and do not end."""
        self.holding.clear()
        self._hold = hold = _Hold()
        try:
            yield
        finally:
            self._hold = None
            hold.set()
