"""The fake model behind the loopback mock, with a fault to put in its way."""

import threading
from collections import Counter

from backends.base import Picture, Request
from backends.models import Models
from story.settings import ModelChoice, Settings
from tests.fake import FakeEmbedder, FakeModel, job_of
from tests.mock_endpoint import Stream, has_picture, prompt_of

REWRITE = "Nobody hurried us, and we grinned like children let out of school."


class Served:
    def __init__(self, server):
        self.server = server
        self.fake = FakeModel(strong=True, priming=False)
        self.fake.script["rewrite"] = [self._rewritten] * 20
        self.fault = lambda job, body, sound: None
        """Gives what is sent in place of the sound reply, or None."""
        self.asked, self.struck = Counter(), Counter()
        self._lock = threading.Lock()
        server.answer = self._answer

    def models(self, home, **choice):
        chosen = ModelChoice(model=self.server.model, url=self.server.url, **{"context": 16_000} | choice)
        models = Models(Settings(vision=chosen, writer=chosen), home)

        async def embedder(on_progress=None):
            return FakeEmbedder()

        models.embedder = embedder
        return models

    def _answer(self, body):
        first = body["messages"][0]
        request = Request(
            prompt_of(body),
            Picture("the photo", None) if has_picture(body) else None,
            first["content"] if first["role"] == "system" else "",
        )
        job = "plan" if "tools" in body else "greeting" if "one word: ready" in request.prompt else job_of(request)
        with self._lock:
            self.asked[job] += 1
            if job in ("plan", "greeting") or "yes or no" in request.prompt:
                sound = "Ready." if job in ("plan", "greeting") else "Yes"
            else:
                sound = self.fake._reply(request).strip(' "')
            faulty = self.fault(job, body, sound)
            self.struck[job] += faulty is not None
        if callable(faulty):
            return faulty()
        return Stream(sound, first_token={sound: 0.9} if sound == "Yes" else None) if faulty is None else faulty

    @staticmethod
    def _rewritten(request):
        return f"{request.prompt.split('The text to change: ')[1].splitlines()[0]} {REWRITE}"
