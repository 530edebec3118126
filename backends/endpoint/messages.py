"""What is sent for a request, and how many tokens that may take."""

import json
import re
from base64 import b64encode
from io import BytesIO
from itertools import chain
from typing import Any

from PIL import Image

from backends.base import Picture, Request

PICTURE_EDGE = 768
_PICTURE_TOKENS = 1200
"""Covers one token for each 28 pixels squared, and the 17 tiles of SmolVLM."""
_TEMPLATE_TOKENS = 64
_EXAMPLE_TOKENS = 12


def count_tokens(text: str) -> int:
    """On the high side: English has some four letters a token, and no tokenizer needs more than one a byte."""
    rest, pieces = re.subn(r" ?[A-Za-z]{1,3}", "", text)
    return pieces + len(rest.encode(errors="replace"))


def prompt_tokens(request: Request) -> int:
    words = sum(map(count_tokens, chain((request.system, request.prompt, request.primer), *request.examples)))
    # Counting each mark of the JSON as a token, as `count_tokens` does, would double its true size.
    tools = sum(len(json.dumps(tool)) for tool in request.tools) // 3
    words += _EXAMPLE_TOKENS * len(request.examples)
    return _TEMPLATE_TOKENS + words + tools + (_PICTURE_TOKENS if request.picture else 0)


def data_url(picture: Picture) -> str:
    """A downsized JPEG, made from the pixels alone so that no metadata can come along."""
    image = picture.at_least(PICTURE_EDGE).convert("RGB")
    image.thumbnail((PICTURE_EDGE, PICTURE_EDGE))
    jpeg = BytesIO()
    Image.frombytes("RGB", image.size, image.tobytes()).save(jpeg, "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"


def messages(request: Request, picture_url: str | None, primer_gap: str, system_role: bool) -> list[dict[str, Any]]:
    system, prompt, primer = (
        # Half a surrogate pair, as from a badly named file, cannot be sent as UTF-8.
        text.encode(errors="replace").decode()
        for text in (request.system, request.prompt, request.primer)
    )
    turns: list[tuple[str, object]] = []
    if system and system_role:
        turns.append(("system", system))
    elif system:
        prompt = f"{system}\n\n{prompt}"
    for asked, answered in request.examples:
        turns += [("user", asked), ("assistant", answered)]
    if picture_url:
        # The picture goes first, so that a server's prompt cache serves every question about it.
        picture = {"type": "image_url", "image_url": {"url": picture_url}}
        turns.append(("user", [picture, {"type": "text", "text": prompt}]))
    else:
        turns.append(("user", prompt))
    if primer:
        turns.append(("assistant", primer_gap + primer))
    return [{"role": role, "content": content} for role, content in turns]
