"""The baseline for speed: caption and then write each photo in turn, with stock transformers settings.

python -m evals.plain_pass FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image, ImageOps

from backends.hub import fetch
from backends.profiles import SMALL_VISION
from story.errors import ModelError

_CAPTION_TOKENS = 40
_STORY_TOKENS = 90
_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp"}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Times one plain pass over an album, without loading the model.")
    parser.add_argument("folder", type=Path, help="of JPEG, PNG or WebP photos")
    parser.add_argument("--model", default=SMALL_VISION, help="a hub name or a folder")
    args = parser.parse_args(argv)
    paths = sorted(path for path in args.folder.glob("*") if path.suffix.lower() in _SUFFIXES)
    if not paths:
        parser.error(f"There are no photos in {args.folder}.")
    try:
        folder = fetch(args.model, lambda _: None)
    except ModelError as error:
        parser.error(str(error))

    from transformers import AutoModelForImageTextToText, AutoProcessor

    processor = AutoProcessor.from_pretrained(folder)  # type: ignore[no-untyped-call]
    model = AutoModelForImageTextToText.from_pretrained(folder)
    prompt = Environment(loader=PackageLoader("evals"), undefined=StrictUndefined).get_template
    start = perf_counter()
    for path in paths:
        with Image.open(path) as stored:
            image = ImageOps.exif_transpose(stored).convert("RGB")
        caption = _ask(model, processor, image, prompt("plain_caption.j2").render(), _CAPTION_TOKENS)
        story = _ask(model, processor, image, prompt("plain_story.j2").render(caption=caption), _STORY_TOKENS)
        print(f"{path.name!a}: {story!a}", flush=True)
    print(f"{perf_counter() - start:.1f} seconds for {len(paths)} photo(s), in {model.dtype} on {model.device}")


def _ask(model: Any, processor: Any, image: Image.Image, prompt: str, tokens: int) -> str:
    turns = [{"role": "user", "content": [{"type": "image", "image": image}, {"type": "text", "text": prompt}]}]
    inputs = processor.apply_chat_template(
        turns, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
    )
    reply = model.generate(**inputs, max_new_tokens=tokens)[0, inputs["input_ids"].shape[1] :]
    return str(processor.decode(reply, skip_special_tokens=True)).strip()


if __name__ == "__main__":
    main()
