"""The images API on the loopback mock, and diffusers on a tiny pipeline with random weights."""

import asyncio
import re
import shutil
import time
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from backends.models import Models
from backends.opening import open_painter
from backends.painting import WordsOnlyError
from story.errors import ModelError
from story.events import Progress
from story.settings import ModelChoice, Settings
from tests.fake_painter import png
from tests.mock_endpoint import Failure, MockEndpoint, painting
from tools.bench import Bench
from tools.pictures.keeping import kept

KEY = "sk-for-the-painter"


@pytest.fixture
def bench_with(store):
    def make(seed=1, **choice):
        events = []
        models = Models(Settings(painter=ModelChoice(**choice) if choice else None), store.home)
        return Bench(store, models, events.append, lambda _: None, seed), events

    return make


async def test_there_is_no_painter_until_one_is_named(bench_with, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-lying-about")
    bench, _ = bench_with()
    assert not bench.can_paint
    with pytest.raises(ModelError, match="No painter"):
        await bench.paint(["A fox."])


@pytest.mark.parametrize("key", [KEY, None])
async def test_an_endpoint_gets_the_model_the_prompt_and_only_its_own_key(bench_with, server, monkeypatch, key):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "from-the-environment")
    bench, events = bench_with(model="artist", url=server.url, key=key)
    assert await bench.paint(["A fox.", "A wood."]) == [png("A fox."), png("A wood.")]
    assert server.paintings[0] == {"model": "artist", "prompt": "A fox.", "size": "1024x1024"}
    assert {seen.headers.get("authorization") for seen in server.seen} == {key and f"Bearer {key}"}
    assert "from-the-environment" not in repr(server.seen)
    assert (bench.meter.usage().pictures, events[-1]) == (2, Progress("Painting", 1, 2))


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (Failure(400, "Not allowed.", code="moderation_blocked"), "declined to paint that. Not allowed.", 1),
        (Failure(404, f"No such model for {KEY}"), r"HTTP 404: No such model for \[key\]", 1),
        (Failure(401, KEY[:8]), "refused the key", 1),
        (Failure(500, "Busy"), "HTTP 500: Busy", 3),
        ({"data": []}, "no picture", 1),
        ({"data": [{"b64_json": b64encode(b"<svg/>").decode()}]}, "no picture", 1),
        ({"data": [{"b64_json": b64encode(png()[:200]).decode()}]}, "no picture", 1),
        ({"data": [{"b64_json": 7}]}, "no picture", 1),
        ("words", "no picture", 1),
    ],
)
async def test_a_failure_names_its_cause(bench_with, server, reply, cause, tries):
    server.paint = lambda _: reply
    bench, _ = bench_with(model="artist", url=server.url, key=KEY)
    with pytest.raises(ModelError, match=cause):
        await bench.paint(["A fox.", "A wood."])
    assert (len(server.paintings), bench.meter.usage().pictures) == (tries, 0)


async def test_neither_a_link_nor_a_redirect_is_followed(bench_with, server):
    with MockEndpoint() as other:
        link = {"data": [{"url": f"{other.url}/picture.png"}]}
        bench, _ = bench_with(model="artist", url=server.url, key=KEY)
        server.paint = lambda body: painting(body) if body.get("response_format") == "b64_json" else link
        assert await bench.paint(["A fox.", "A wood."]) == [png("A fox."), png("A wood.")]
        assert len(server.paintings) == 3
        for reply, cause in (link, "a link"), (Failure(307, headers={"Location": other.url}), "redirects"):
            server.paint = lambda _, reply=reply: reply
            with pytest.raises(ModelError, match=cause):
                await bench.paint(["A fox."])
        assert not other.seen


def held(bench, size):
    """A photo with metadata."""
    bench.conversation = bench.store.open_conversation("tale")
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Private Person"
    Image.open(BytesIO(png())).resize(size).save(file := BytesIO(), "JPEG", exif=exif)
    return kept(bench, file.getvalue(), "private name.jpg")


async def test_pictures_go_to_the_edits_route_small_and_without_metadata_or_names(bench_with, server):
    bench, _ = bench_with(model="artist", url=server.url, key=KEY)
    wide, tall = held(bench, (1800, 1200)), held(bench, (300, 400))
    assert await bench.paint_after("Two foxes.", [wide, tall]) == png("Two foxes.")
    await bench.repaint("In ink.", wide)
    await bench.repaint("In ink.", tall)
    sent = [[(field, Image.open(BytesIO(data)).size) for field, _, data in one["files"]] for one in server.edits]
    assert sent == [
        [("image[]", (768, pytest.approx(512, abs=1))), ("image[]", (300, 400))],
        [("image", (768, pytest.approx(512, abs=1)))],
        [("image", (300, 400))],
    ]
    assert [one["size"] for one in server.edits] == ["1024x1024", "1536x1024", "1024x1536"]
    assert server.edits[0].keys() == {"model", "prompt", "size", "files"}
    assert "private" not in repr(server.seen).lower()
    server.edit = lambda _: Failure(404, "Not found")
    with pytest.raises(WordsOnlyError):
        await bench.repaint("In ink.", wide)
    assert bench.meter.usage().pictures == 3


async def test_a_slow_picture_is_not_ordered_again(bench_with, server, monkeypatch):
    monkeypatch.setattr("backends.painting.endpoint.PICTURE_SECONDS", 1)
    server.paint = lambda body: time.sleep(1.5) or painting(body)
    with pytest.raises(ModelError, match="in time"):
        await bench_with(model="artist", url=server.url)[0].paint(["A fox."])
    assert len(server.paintings) == 1


@pytest.mark.parametrize(
    ("painter", "writer", "leaves"),
    [
        (None, None, "paints. Your photos and words stay on this computer.$"),
        ("localhost:8080", None, "paints. Talewright sends nothing beyond this computer.$"),
        ("art.example", None, r"paints. The photos stay on this computer\. Descriptions .* go to art.example.$"),
        ("art.example", "words.example", r"go to words.example\. Descriptions .* go to art.example.$"),
    ],
)
def test_the_line_says_what_a_painter_is_sent(tmp_path, painter, writer, leaves):
    settings = Settings(painter=ModelChoice(model="p", url=painter), writer=ModelChoice(model="w", url=writer))
    assert re.search(leaves, Models(settings, tmp_path).describe())


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    import diffusers
    import transformers

    transformers.set_seed(0)
    folder = tmp_path_factory.mktemp("painters") / "tiny"
    words = [
        "<|startoftext|>",
        "<|endoftext|>",
        *(c + end for c in "abcdefghijklmnopqrstuvwxyz" for end in ("", "</w>")),
    ]
    text = transformers.CLIPTextConfig(
        vocab_size=len(words),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        bos_token_id=0,
        eos_token_id=1,
    )
    small = {"block_out_channels": (8,), "norm_num_groups": 2}
    diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(**small),
        text_encoder=transformers.CLIPTextModel(text),
        tokenizer=transformers.CLIPTokenizer({word: n for n, word in enumerate(words)}, [], model_max_length=77),
        unet=diffusers.UNet2DConditionModel(
            sample_size=16,
            down_block_types=("CrossAttnDownBlock2D",),
            up_block_types=("CrossAttnUpBlock2D",),
            layers_per_block=1,
            cross_attention_dim=8,
            attention_head_dim=2,
            **small,
        ),
        scheduler=diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(folder)
    return folder


async def test_a_few_step_model_gets_few_steps_and_a_seed_fixes_its_picture(bench_with, pipeline, tmp_path):
    turbo = str(shutil.copytree(pipeline, tmp_path / "Tiny-Turbo"))
    (bench, events), (again, _) = bench_with(model=turbo), bench_with(model=turbo)
    first, second = await bench.paint(["a fox", "a fox"])
    assert first != second
    assert await again.paint(["a fox"]) == [first]
    assert Image.open(BytesIO(first)).size == (16, 16)
    steps = [event for event in events if event.label.startswith("Painting a picture")]
    assert [(step.done, step.total) for step in steps] == 2 * [(1, 4), (2, 4), (3, 4), (4, 4)]


async def test_a_one_step_model_repaints_in_the_pictures_shape_and_takes_no_reference(bench_with, pipeline, tmp_path):
    bench, events = bench_with(model=str(shutil.copytree(pipeline, tmp_path / "tiny-sdxs")))
    photo = held(bench, (400, 100))
    assert Image.open(BytesIO(await bench.repaint("in ink", photo))).size == (32, 16)
    assert (events[-1].done, events[-1].total) == (1, 1)
    with pytest.raises(WordsOnlyError):
        await bench.paint_after("a fox", [photo])


@pytest.fixture
def referring(tmp_path):
    """A tiny FLUX.2, which reads pictures beside its prompt."""
    import diffusers
    import transformers

    transformers.set_seed(0)  # In bfloat16, one in six draws of so few weights ignores its reference.
    tokenizer = transformers.Qwen2Tokenizer({c: n for n, c in enumerate(["<|endoftext|>", *"afox"])}, [])
    tokenizer.chat_template = "{{ messages[0].content }}"
    text = transformers.Qwen3Config(
        vocab_size=8,
        hidden_size=4,
        intermediate_size=4,
        num_hidden_layers=28,
        num_attention_heads=1,
        num_key_value_heads=1,
        head_dim=4,
    )
    diffusers.Flux2KleinPipeline(
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(),
        vae=diffusers.AutoencoderKLFlux2(
            block_out_channels=(4,) * 4, layers_per_block=1, latent_channels=1, norm_num_groups=1
        ),
        text_encoder=transformers.Qwen3ForCausalLM(text),
        tokenizer=tokenizer,
        transformer=diffusers.Flux2Transformer2DModel(
            in_channels=4,
            num_layers=1,
            num_single_layers=1,
            attention_head_dim=16,
            num_attention_heads=1,
            joint_attention_dim=12,
            axes_dims_rope=(4, 4, 4, 4),
            guidance_embeds=False,
        ),
    ).save_pretrained(tmp_path / "tiny-klein")
    return str(tmp_path / "tiny-klein")


async def test_a_reference_changes_what_a_pipeline_that_takes_one_paints(bench_with, referring, monkeypatch):
    bench, _ = bench_with(model=referring)
    monkeypatch.setattr(bench, "seed", lambda: 1)
    photo = held(bench, (64, 64))
    first, same, other = [await bench.paint_after("fox", [photo.but(rotation=turn)]) for turn in (0, 0, 180)]
    assert first == same != other


async def test_a_cpu_states_its_time_and_a_stop_ends_the_painting(pipeline, monkeypatch):
    import torch

    from backends.local.worker import on_worker

    monkeypatch.setattr("backends.painting.diffusion.device", lambda: torch.device("cpu"))
    painter = await open_painter(ModelChoice(model=str(pipeline)), lambda _: None)
    steps = []
    task = asyncio.create_task(painter.paint("a fox", 1, lambda step: (steps.append(step), task.cancel())))
    await asyncio.wait([task])
    await on_worker("next", lambda: None)
    assert task.cancelled()
    assert len(steps) < steps[0].total == 50
    assert re.fullmatch(r"Painting a picture, in about \d+ (second|minute)s? without a GPU", steps[0].label)


async def test_a_folder_that_is_no_whole_pipeline_says_what_it_lacks(bench_with, tmp_path):
    bench, _ = bench_with(model=str(tmp_path))
    with pytest.raises(ModelError, match=r"diffusers format: it lacks a readable model_index\.json"):
        await bench.paint(["a fox"])
    (tmp_path / "model_index.json").write_text('{"unet": ["diffusers", "UNet2DConditionModel"]}', "utf-8")
    with pytest.raises(ModelError, match="it lacks unet/"):
        await bench.paint(["a fox"])
