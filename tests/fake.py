"""The one fake model. It plays queued replies, has plain defaults for each job, and records what it was asked."""

import asyncio
from collections import defaultdict
from itertools import count
from zlib import crc32

from backends.base import Abilities, Reply, Verdict
from backends.models import Roles
from story.settings import Settings
from tests.fake_fiction import MARKS, Teller

SUBJECTS = ["bridge", "church", "boat", "tower", "fountain", "bench", "lake", "gate", "barn", "statue", "windmill"]
OPENINGS = ["walked up to", "stopped by", "came across", "spent a while near", "circled slowly around"]
SENTENCES = [
    "It was quiet there, and nobody seemed to be in any hurry at all.",
    "The air felt cool, and a little warmth still lingered around the {}.",
    "For a long moment we simply stood and looked, saying very little.",
    "We were glad of the pause, and took our time over every detail.",
    "Something about the {} made it surprisingly hard to move on again.",
    "When we turned away at last, we both felt calmer than before.",
    "Everything smelled fresh, and the whole place had an easy, sleepy mood.",
]


def job_of(request):
    prompt = request.prompt
    if job := next((job for mark, job in MARKS.items() if mark in request.system), None):
        return job
    marks = {
        "What is the main character": "kind",
        "Is this text": "manner",
        "The next lines: ": "continuation",
        "Answer yes or no": "seen",
        "short caption": "subject",
        "with colours": "recaption",
        " in detail.": "caption",
        "Describe this photo": "caption",
        "Look again": "recaption",
        " sentence of: ": "frame",
        "Suggest a title": "title",
        "follows on from": "join",
        "The text to change": "rewrite",
    }
    return next((job for mark, job in marks.items() if mark in prompt), "ask" if request.picture else "passage")


class FakeModel:
    def __init__(self, name="fake", **abilities):
        self.name = name
        self.abilities = Abilities(
            **{"context": 4096, "images": True, "priming": True, "probabilities": True, "reading": True} | abilities
        )
        self.requests = []
        self.script = defaultdict(list)
        """By job: replies, or functions of the request, to play before the defaults."""
        self.absent = set()
        """Things that no photo shows."""
        self.pairs = []
        """What it was given to `read`."""
        self.gains = {}
        """By word: the nats a word that a text with it gains from what is before. Others gain 1; -2 is hopeless."""
        self.delay = 0
        self.fail = None
        self._subjects = {}
        self._written = count()
        self._teller = Teller(self.script)

    def asked(self, job):
        return [request for request in self.requests if job_of(request) == job]

    def count_tokens(self, text):
        return len(text.split())

    def room(self, request):
        used = self.count_tokens(f"{request.system} {request.prompt} {request.primer}")
        return self.abilities.context - used - request.max_tokens

    async def write(self, requests, on_text=None):
        await self._receive(requests)
        texts = [self._reply(request) for request in requests]
        for index, text in enumerate(texts if on_text else ()):
            on_text(index, text[: len(text) // 2])
            await asyncio.sleep(0)
            on_text(index, text)
        return [
            Reply(text, tokens_in=self.count_tokens(request.prompt), tokens_out=self.count_tokens(text))
            for request, text in zip(requests, texts, strict=True)
        ]

    async def judge(self, questions):
        await self._receive(questions)
        return [Verdict(0.02 if any(f" {x}" in q.prompt for x in self.absent) else 0.98, 1, 1) for q in questions]

    async def read(self, pairs):
        assert self.abilities.reading
        self.pairs += pairs
        await self._receive([])
        replies = []
        for before, text in pairs:
            gain = next((gain for word, gain in self.gains.items() if word in text), 1)
            each, size = -8 + (gain if before else 0), self.count_tokens(text)
            tokens = self.count_tokens(before) + size
            replies.append(Reply(text, likelihood=each if size else None, tokens_in=tokens, by_token=(each,) * size))
        return replies

    async def diverge(self, pairs):
        """A text diverges by what it would gain."""
        return await self.read([("-", text) for _, text in pairs])

    async def _receive(self, requests):
        assert all(self.room(request) >= 0 for request in requests)
        assert self.abilities.priming or not any(request.primer for request in requests)
        assert self.abilities.images or not any(request.picture for request in requests)
        self.requests += requests
        await asyncio.sleep(self.delay)
        if self.fail:
            raise self.fail

    def _reply(self, request):
        job = job_of(request)
        if self.script[job]:
            scripted = self.script[job].pop(0)
            return scripted(request) if callable(scripted) else scripted
        if job in MARKS.values():
            return getattr(self._teller, job)(request)
        if job == "kind":
            return " fox." if request.primer else "A fox."
        if request.picture:
            subject = self._subjects.setdefault(request.picture.key, SUBJECTS[len(self._subjects) % len(SUBJECTS)])
            if job == "caption" and subject in request.primer:
                return " stands by itself."
            return {
                "subject": f" {subject} under a clear sky.",
                "caption": f"{' a' if request.primer else 'A'} quiet place with an old {subject}. Trees stand near it.",
                "recaption": f"{'' if request.primer else 'The'} {subject} is grey and covered in moss.",
                "ask": f"It is an old {subject}.",
            }[job]
        if job == "frame":
            return " set out at last." if "The first" in request.prompt else " felt it had gone by too fast."
        if job == "title":
            return 'A Quiet Walk"'
        if job == "rewrite":
            return request.prompt.split("The text to change: ")[1].split("\n")[0]
        if job == "join":
            return request.prompt.split("This passage: ")[1].split("\n")[0]
        return self._passage(request)

    def _passage(self, request):
        if "The passage so far: " in request.prompt:
            so_far = request.prompt.split("The passage so far: ")[1].split("\n")[0]
            if len(so_far.split()) >= 40:
                return so_far
        notes = request.prompt.split("Notes")[-1]
        subject = next((subject for subject in SUBJECTS if subject in notes), "sky")
        turn = next(self._written)
        fresh = [s.format(subject) for s in SENTENCES[turn % 7 :] + SENTENCES[: turn % 7]]
        fresh = [sentence for sentence in fresh if sentence not in request.primer]
        if request.primer.endswith("."):
            return " " + " ".join(fresh[:3])
        opening = f"{'' if request.primer else 'We'} {OPENINGS[turn % 5]} the {subject} under the sky."
        return " ".join([opening, *fresh[:3]])


class FakeEmbedder:
    """Texts are as close as the words they share. `same` makes one word stand for another."""

    def __init__(self):
        self.same = {}

    async def embed(self, texts, keep=False):
        import numpy as np

        vectors = np.full((len(texts), 1024), 1e-6, np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for word in text.lower().replace(".", " ").split():
                row[crc32(self.same.get(word, word).encode(errors="replace")) % len(row)] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class FakeModels:
    def __init__(self, model, writer=None):
        self.roles = Roles(model, writer or model)
        self.settings = Settings()
        self.loads = 0
        self.fake_embedder = FakeEmbedder()
        self.embedder_loads = 0
        self.adapted = {}
        """By role, the model with its adapter, or the error that opening it raises."""

    async def load(self, on_progress=None):
        self.loads += 1
        return self.roles

    async def tuned(self, role, on_progress=None):
        if isinstance(model := self.adapted.get(role), Exception):
            raise model
        return model

    async def embedder(self, on_progress=None):
        self.embedder_loads += 1
        return self.fake_embedder

    async def tool_caller(self, on_progress=None):
        return self.roles.writer if self.roles.writer.abilities.tool_calls else None

    def writes_small(self):
        return not self.roles.writer.abilities.strong

    def downloads(self):
        return []

    def describe(self):
        return "A fake looks at the photos and writes. Your photos and words stay on this computer."
