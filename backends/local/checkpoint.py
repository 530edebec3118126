"""A model's weights and tokenizer, and how a request becomes its tokens."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle
from math import sqrt
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL.Image import Image
from torch import Tensor
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForImageTextToText, AutoProcessor, AutoTokenizer

from backends.base import Request
from backends.local import hardware, int8
from backends.local.tree import ATTENTION
from story.errors import ModelError

_PICTURE_PIXELS = 512 * 512
"""For models that take any size: about one token for each 1,000."""
_LONGEST = 20
"""Times its breadth. A thinner strip is squeezed, since processors refuse it or spend many tokens on it."""
_MARK = "\ue000"
_CONTEXT = 4096
"""No job needs more, and memory grows with it."""


class Checkpoint:
    def __init__(self, folder: Path, name: str) -> None:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.folder, self.name = folder, name
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        language = config.get_text_config()
        kinds = set(getattr(language, "layer_types", None) or ())
        if kinds - {"full_attention", "sliding_attention"}:
            raise ModelError(f"{name} has layers that Talewright cannot run itself. Serve it with Ollama or llama.cpp.")
        # A tree has no sliding window, which changes nothing for a sequence that fits inside it.
        limits = (getattr(language, limit, None) for limit in ("max_position_embeddings", "sliding_window"))
        self.context: int = min([_CONTEXT, *filter(None, limits)])
        self.sees = hasattr(config, "vision_config")
        self._processor: Any = (AutoProcessor if self.sees else AutoTokenizer).from_pretrained(
            folder, trust_remote_code=False
        )
        self._tokenizer = self._processor.tokenizer if self.sees else self._processor
        if not self._processor.chat_template:
            raise ModelError(f"{name} is not a chat model: it has no chat template.")
        self.device = hardware.device()
        self.dtype = hardware.number_type(self.device)
        self.eight_bit = int8.available(self.device)
        self.kept_type = torch.float16 if self.eight_bit and self.dtype == torch.float32 else self.dtype
        """For attention states that would take much memory. Beside 8-bit products, 16 bits lose nothing."""
        self.model = self.stock("auto" if self.eight_bit else self.dtype)
        self.linears = {
            name: (layer.out_features, layer.in_features)
            for name, layer in self.model.named_modules()
            if isinstance(layer, torch.nn.Linear)
        }
        """The shapes of its linear layers, by the names that they have in the stock model."""
        self.parameters: int = self.model.num_parameters()
        if self.eight_bit:
            int8.convert(self.model, folder, self.dtype)
        self.model.to(self.device)
        ends = self.model.generation_config.eos_token_id
        self.ends = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id}
        self._control = _control_tokens(self._tokenizer.added_tokens_decoder.values())
        self._frame = lru_cache(maxsize=32)(self._frame_for)
        self._stop = self.tokens(".")
        self.opening: list[int] = list(self._tokenizer.encode("\n"))
        """Stands before plain text, so that its first token follows something. Some tokenizers add a start token."""

    def stock(self, dtype: torch.dtype | str) -> Any:
        """The model as transformers has it. In the type "auto", its weights are only mapped."""
        return (AutoModelForImageTextToText if self.sees else AutoModelForCausalLM).from_pretrained(
            self.folder,
            trust_remote_code=False,
            dtype=dtype,
            attn_implementation={"text_config": ATTENTION} if self.sees else ATTENTION,
        )

    def tokens(self, text: str) -> list[int]:
        """For any thread. That holds while no call pads or truncates, which would change the shared tokenizer."""
        whole = text.encode(errors="replace").decode()  # Half a surrogate pair is a TypeError there.
        return list(self._tokenizer.encode(whole, add_special_tokens=False, verbose=False))

    def plain_tokens(self, text: str) -> list[int]:
        return self.tokens(self._plain(text))

    def text(self, tokens: list[int]) -> str:
        # After a full stop, since SentencePiece drops a space at the very start, and the reply may follow a primer.
        text = str(self._tokenizer.decode(self._stop + tokens, skip_special_tokens=True))
        # A character can span tokens; half of one decodes to U+FFFD.
        return text.partition(".")[2].rstrip("\ufffd")

    def split(self, request: Request) -> tuple[list[int], list[int]]:
        """The tokens that other requests may share, and its own. With a picture, the former are `picture_inputs`."""
        prompt, primer = self._plain(request.prompt), self._plain(request.primer)
        if request.picture:
            head, tail = "", self._frame("", (), True)[1]
            prompt = f"{self._plain(request.system)}\n{prompt}".lstrip()
        else:
            examples = tuple(self._plain(text) for example in request.examples for text in example)
            head, tail = self._frame(self._plain(request.system), examples, False)
        gap = " " if primer and not tail[-1:].isspace() else ""
        shared = head.rstrip(" ")
        return self.tokens(shared), self.tokens(head[len(shared) :] + prompt + tail + gap + primer)

    def picture_inputs(self, image: Image) -> dict[str, Tensor]:
        """The start of a user's turn, up to the end of its picture."""
        options: dict[str, Any] = {}
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            # One tile reads 13 times as fast as the default 13.
            options["do_image_splitting"] = False
            if tile := getattr(self._processor.image_processor, "max_image_size", None):
                options["size"] = tile
        else:
            width, height = min(image.width, image.height * _LONGEST), min(image.height, image.width * _LONGEST)
            scale = min(1, sqrt(_PICTURE_PIXELS / (width * height)))
            image = image.resize((round(width * scale), round(height * scale)))
        head = self._frame("", (), True)[0]
        inputs = self._processor(
            text=[head], images=[[image]], add_special_tokens=False, padding=False, return_tensors="pt", **options
        )
        return dict(inputs.to(self.device, dtype=self.dtype))

    def _frame_for(self, system: str, examples: tuple[str, ...], picture: bool) -> tuple[str, str]:
        """What the chat template puts before and after the user's words."""
        turns: list[dict[str, Any]] = [{"role": "system", "content": system}] if system else []
        turns += [
            {"role": role, "content": text} for role, text in zip(cycle(["user", "assistant"]), [*examples, _MARK])
        ]
        if self.sees:
            turns = [{**turn, "content": [{"type": "text", "text": turn["content"]}]} for turn in turns]
        if picture:
            turns[-1]["content"].insert(0, {"type": "image"})
        thinking = {"enable_thinking": False} if "enable_thinking" in str(self._processor.chat_template) else {}
        text = self._processor.apply_chat_template(turns, add_generation_prompt=True, tokenize=False, **thinking)
        head, tail = text.split(_MARK)
        return head, tail

    def _plain(self, text: str) -> str:
        """Breaks up anything that the tokenizer would take for a control token."""
        return self._control.sub(lambda found: " ".join(found[0]), text.replace(_MARK, ""))


def _control_tokens(added: Iterable[Any]) -> re.Pattern[str]:
    """Added tokens can be plain words or white space, and some that steer, like <think>, are not marked special."""
    found = [token.content for token in added if token.special or re.fullmatch(r"<.+>|\[.+]", token.content)]
    return re.compile("|".join(re.escape(text) for text in sorted(found, key=len, reverse=True) if text.strip()))
