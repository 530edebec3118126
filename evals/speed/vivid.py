"""VIVID's five steps, once each and with fixed limits, on whatever answers.

The prompts are the quality baseline's, except that one call revises the whole album.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from pathlib import Path
from time import perf_counter

from PIL import Image, ImageOps

from backends.base import Picture, Reply, Request
from evals.quality.baselines import numbered
from evals.quality.templates import filled
from evals.speed.records import Job, Result
from story.errors import ModelError
from story.turn import Usage

Ask = Callable[[Request, Callable[[str], None]], Awaitable[Reply]]
"""Answers one request, and hands on each piece of the reply as it comes."""

_CAPTION_TOKENS = 40
_RECAPTION_TOKENS = 60
_PASSAGE_TOKENS = 80
_TEMPERATURE = 0.7
_TILE = 512


class Vivid:
    def __init__(self, ask: Ask, job: Job, together: bool = False) -> None:
        self._ask, self._job, self._together = ask, job, together
        self._pictures = [Picture(str(path), cache(partial(_downsized, path))) for path in job.photos]
        self._replies: list[Reply] = []
        self._step = ""
        self._first_words: float | None = None
        self._start = perf_counter()

    async def tell(self) -> Result:
        try:
            result = Result(passages=tuple(await self._steps()))
        except ModelError as error:
            result = Result(failure=f"At the {self._step} step: {error}")
        usage = Usage(
            calls=len(self._replies),
            tokens_in=sum(reply.tokens_in for reply in self._replies),
            tokens_out=sum(reply.tokens_out for reply in self._replies),
            seconds=self._seconds(),
            first_words_seconds=self._first_words,
        )
        return result.but(usage=usage)

    async def _steps(self) -> list[str]:
        prompt = filled("baseline_caption")
        captions = await self._each("caption", [Request(prompt, p, max_tokens=_CAPTION_TOKENS) for p in self._pictures])
        texts = await self._whole("story", filled("baseline_story", brief=self._job.brief, captions=captions), captions)
        looks = [
            Request(filled("baseline_recaption", story=text), picture, max_tokens=_RECAPTION_TOKENS)
            for text, picture in zip(texts, self._pictures, strict=True)
        ]
        seen = await self._each("recaption", looks)
        texts = await self._whole("revise", filled("peer_revise", stories=texts, seen=seen), texts)
        return await self._whole("join", filled("baseline_join", stories=texts), texts)

    async def _each(self, step: str, requests: Sequence[Request]) -> list[str]:
        self._step = step
        if self._together:
            texts = await asyncio.gather(*map(self._one, requests))
        else:
            texts = [await self._one(request) for request in requests]
        return [" ".join(text.split()) for text in texts]

    async def _whole(self, step: str, prompt: str, before: Sequence[str]) -> list[str]:
        """One call for the album. A photo that the writer skips keeps the text that it had."""
        self._step = step
        tokens = _PASSAGE_TOKENS * len(before)
        reply = await self._one(Request(prompt, max_tokens=tokens, temperature=_TEMPERATURE, seed=self._job.seed))
        return [new or old for new, old in zip(numbered(reply, len(before)), before, strict=True)]

    async def _one(self, request: Request) -> str:
        self._replies.append(reply := await self._ask(request, self._heard))
        return reply.text

    def _heard(self, piece: str) -> None:
        if self._first_words is None and self._step != "caption" and any(map(str.isalpha, piece)):
            self._first_words = self._seconds()

    def _seconds(self) -> float:
        return round(perf_counter() - self._start, 2)


def _downsized(path: Path) -> Image.Image:
    with Image.open(path) as stored:
        stored.thumbnail((_TILE, _TILE))  # Decodes a JPEG at a reduced size.
        return ImageOps.exif_transpose(stored).convert("RGB")
