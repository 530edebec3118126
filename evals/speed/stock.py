"""VIVID's steps on transformers' own `generate`.

Two settings are not the stock ones, and both make it faster: one tile a photo, as the peer has, and float32 on a
processor that would have to emulate bfloat16.
"""

from collections.abc import Callable
from typing import Any

from transformers import AutoModelForImageTextToText, AutoProcessor, TextStreamer, set_seed

from backends.base import Reply, Request
from backends.hub import fetch
from backends.local import hardware
from evals.speed.records import Job, Result
from evals.speed.vivid import Vivid
from story.errors import ModelError


async def tell(job: Job) -> Result:
    stock = _Stock(job)
    await stock.ask(Request("Hello", max_tokens=2), lambda _: None)  # The first call is slow, and not timed.
    return await Vivid(stock.ask, job).tell()


class _Stock:
    def __init__(self, job: Job) -> None:
        folder, device = fetch(job.model, lambda _: None), hardware.device()
        self._processor = AutoProcessor.from_pretrained(folder)  # type: ignore[no-untyped-call]
        self._processor.image_processor.do_image_splitting = False
        self._model: Any = AutoModelForImageTextToText.from_pretrained(folder, dtype=hardware.number_type(device))
        self._model.to(device)
        self._context: int = self._model.config.get_text_config().max_position_embeddings
        self._full_replies = job.full_replies

    async def ask(self, request: Request, heard: Callable[[str], None]) -> Reply:
        picture = [{"type": "image", "image": request.picture.load()}] if request.picture else []
        turns = [{"role": "user", "content": [*picture, {"type": "text", "text": request.prompt}]}]
        inputs = self._processor.apply_chat_template(
            turns, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        ).to(self._model.device)
        read = inputs["input_ids"].shape[1]
        if (limit := min(request.max_tokens, self._context - read)) < 1:
            raise ModelError(f"The prompt has {read:,} tokens, and the model's context is {self._context:,}.")
        set_seed(request.seed % 2**32)
        reply = self._model.generate(
            **inputs,
            **({"do_sample": True, "temperature": request.temperature} if request.temperature else {}),
            max_new_tokens=limit,
            min_new_tokens=limit if self._full_replies else None,
            streamer=_Streamer(self._processor.tokenizer, heard),
        )[0, read:]
        return Reply(self._processor.decode(reply, skip_special_tokens=True), tokens_in=read, tokens_out=len(reply))


class _Streamer(TextStreamer):
    def __init__(self, tokenizer: Any, heard: Callable[[str], None]) -> None:
        super().__init__(tokenizer, skip_prompt=True, skip_special_tokens=True)
        self._heard = heard

    def on_finalized_text(self, text: str, stream_end: bool = False) -> None:
        self._heard(text)
