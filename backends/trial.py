"""Small tasks with known answers, which show whether a model is of use."""

from time import perf_counter

from PIL import Image, ImageDraw

from backends.base import Model, Picture, Request
from story.errors import ModelError

READING_SPEED = 5
"""Tokens a second: about 230 words a minute."""


def _draw() -> Image.Image:
    image = Image.new("RGB", (384, 384), "white")
    # Not red or blue, which a model that sees nothing would guess.
    ImageDraw.Draw(image).circle((192, 192), 140, fill=(0, 170, 0))
    return image


PICTURE = Picture("trial-green-circle", _draw)
_COLOUR = Request("What colour is the circle in this picture?", PICTURE, max_tokens=40)
_WRITING = Request("Write a paragraph about a walk by the sea.", max_tokens=48)


async def look(model: Model) -> tuple[bool, str]:
    """Whether the model sees a generated picture, and what it said."""
    [reply] = await model.write([_COLOUR])
    return "green" in reply.text.lower(), reply.text.strip()


async def shortcoming(model: Model) -> str | None:
    """Why a local model should not be used on this hardware, if there is a reason."""
    try:
        # This also warms the model up for the timing.
        sees, _ = await look(model)
        started = perf_counter()
        [reply] = await model.write([_WRITING])
    except (ModelError, RuntimeError) as error:  # An operation that the accelerator lacks is a RuntimeError.
        return f"it failed its self-test ({error})"
    speed = reply.tokens_out / max(perf_counter() - started, 1e-6)
    if not sees or len(set(reply.text.split())) < 8:
        return "its answers in the self-test made no sense"
    return f"it wrote {speed:.1f} tokens a second, slower than one reads" if speed < READING_SPEED else None
