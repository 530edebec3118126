"""Checkpoints of real architectures with a few random weights, and what stock transformers makes of a request."""

import random
from dataclasses import dataclass
from functools import cache

import torch
import transformers as hf
from PIL import Image
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from backends.base import Picture

WORDS = "yes no Yes No the cat sat on a mat we walked to river and saw boats user system assistant".split()
CONTROL = (
    "<|im_start|> <|im_end|> <image> <fake_token_around_image> <end_of_utterance> <global-img> "
    "<|vision_start|> <|vision_end|> <|image_pad|> <|video_pad|>"
).split()
TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role + '\\n' }}"
    "{% if turn.content is string %}{{ turn.content }}{% else %}{% for part in turn.content %}"
    "{{ part.text if part.type == 'text' else 'PICTURE' }}{% endfor %}{% endif %}"
    "<|im_end|>{{ '\\n' }}{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}{% endif %}"
)
# Weights this wide make attention sharp, so that a wrong mask or position shows in the result.
LANGUAGE = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "max_position_embeddings": 2048,
    "initializer_range": 0.2,
    "bos_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": 1,
}


def tokenizer(sentencepiece=False):
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = (
        pre_tokenizers.Metaspace(prepend_scheme="first")
        if sentencepiece
        else pre_tokenizers.ByteLevel(add_prefix_space=False)
    )
    core.decoder = decoders.Metaspace(prepend_scheme="first") if sentencepiece else decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=CONTROL, initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), show_progress=False
    )
    core.train_from_iterator([f"{word} {word}" for word in WORDS], trainer)
    made = hf.TokenizersBackend(
        tokenizer_object=core, eos_token="<|im_end|>", pad_token="<|im_end|>", chat_template=TEMPLATE
    )
    made.add_tokens(["<think>", "teapot", "\t\t"])
    return made


def llama(folder, words=None, kind=hf.LlamaConfig, **settings):
    words = words or tokenizer()
    return _save(folder, hf.AutoModelForCausalLM, kind(**{**LANGUAGE, **settings}, vocab_size=len(words)), words)


def idefics3(folder):
    words = tokenizer()
    config = hf.Idefics3Config(
        text_config={**LANGUAGE, "model_type": "llama", "vocab_size": len(words)},
        vision_config={
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "image_size": 32,
            "patch_size": 8,
        },
        image_token_id=CONTROL.index("<image>"),
        pad_token_id=1,
    )
    tile = {"longest_edge": 32}
    pictures = hf.Idefics3ImageProcessor(size=tile, max_image_size=tile, do_image_splitting=False)
    template = TEMPLATE.replace("PICTURE", "<image>")
    processor = hf.Idefics3Processor(pictures, words, image_seq_len=4, chat_template=template)
    return _save(folder, hf.AutoModelForImageTextToText, config, processor)


def qwen3_vl(folder):
    words = tokenizer()
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [4, 2, 2], "mrope_interleaved": True}
    config = hf.Qwen3VLConfig(
        text_config={**LANGUAGE, "vocab_size": len(words), "rope_parameters": rope},
        vision_config={
            "depth": 2,
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_heads": 2,
            "out_hidden_size": 64,
            "num_position_embeddings": 16,
            "deepstack_visual_indexes": [0, 1],
            "initializer_range": 0.2,
        },
        image_token_id=CONTROL.index("<|image_pad|>"),
        video_token_id=CONTROL.index("<|video_pad|>"),
        vision_start_token_id=CONTROL.index("<|vision_start|>"),
        vision_end_token_id=CONTROL.index("<|vision_end|>"),
    )
    pictures = hf.Qwen2VLImageProcessor(patch_size=16, size={"shortest_edge": 32 * 32, "longest_edge": 4096 * 4096})
    template = TEMPLATE.replace("PICTURE", "<|vision_start|><|image_pad|><|vision_end|>")
    processor = hf.Qwen3VLProcessor(pictures, words, hf.Qwen3VLVideoProcessor(), chat_template=template)
    return _save(folder, hf.AutoModelForImageTextToText, config, processor)


def _save(folder, auto, config, processor):
    torch.manual_seed(0)
    model = auto.from_config(config)
    for name, weight in model.named_parameters():
        if name.endswith("bias"):  # They start as zeros, which would hide one that is left out.
            torch.nn.init.normal_(weight, std=0.5)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def picture(seed, size=(128, 96), cache=None):
    pixels = random.Random(seed).randbytes(4 * 3 * 3)
    return Picture(f"{seed} {size}", lambda: Image.frombytes("RGB", (4, 3), pixels).resize(size), cache)


@dataclass(frozen=True)
class Answer:
    text: str
    likelihood: float
    yes: float
    tokens_in: int
    tokens_out: int


class Stock:
    """One request at a time, through the library's own chat template, processor, attention and `generate`."""

    def __init__(self, folder):
        self.sees = hasattr(hf.AutoConfig.from_pretrained(folder), "vision_config")
        self.model = (hf.AutoModelForImageTextToText if self.sees else hf.AutoModelForCausalLM).from_pretrained(folder)
        self.processor = (hf.AutoProcessor if self.sees else hf.AutoTokenizer).from_pretrained(folder)
        self.words = self.processor.tokenizer if self.sees else self.processor
        self.answer = cache(self._answer)

    def _answer(self, request):
        parts = [{"type": "image"}] * bool(request.picture) + [{"type": "text", "text": request.prompt}]
        turns = [{"role": "system", "content": request.system}] * bool(request.system)
        turns.append({"role": "user", "content": parts})
        text = self.processor.apply_chat_template(turns, add_generation_prompt=True, tokenize=False) + request.primer
        images = {"images": [request.picture.load()]} if request.picture else {}
        inputs = self.processor(text=[text], return_tensors="pt", **images)
        given = inputs["input_ids"].shape[1]
        reply_starts = given - len(self.words.encode(request.primer))
        no_loops = hf.NoRepeatNGramLogitsProcessor(3)
        output = self.model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=request.max_tokens,
            logits_processor=[lambda ids, scores: no_loops(ids[:, reply_starts:], scores)],
            output_logits=True,
            return_dict_in_generate=True,
        )
        tokens = [token for token in output.sequences[0, given:].tolist() if token != self.words.eos_token_id]
        scores = torch.cat(output.logits).log_softmax(1)
        yes, no = (
            sum(scores[0, self.words.encode(gap + form)[0]].exp() for form in forms for gap in ("", " "))
            for forms in (("yes", "Yes"), ("no", "No"))
        )
        return Answer(
            self.words.decode(tokens, skip_special_tokens=True).rstrip("\ufffd"),
            sum(float(scores[step, token]) for step, token in enumerate(tokens)) / max(len(tokens), 1),
            float(yes / (yes + no)),
            given,
            len(tokens),
        )


def adapter(folder, base, targets="all-linear", seed=0, **settings):
    """A random one, made and saved by PEFT."""
    import peft

    torch.manual_seed(seed)
    config = peft.LoraConfig(**{"r": 4, "lora_alpha": 6, "init_lora_weights": False} | settings, target_modules=targets)
    peft.get_peft_model(Stock(base).model, config).save_pretrained(folder, save_embedding_layers=False)
    return folder
