import asyncio
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from threading import Event
from unittest.mock import patch

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from backends import hub, profiles
from backends.base import Cue, Picture, Request
from backends.local import engine, hardware, int8, prefixes
from backends.local.checkpoint import Checkpoint
from backends.local.model import LocalModel
from backends.local.sampling import Sampler
from backends.local.tree import Tree
from story.errors import ModelError, StoreError
from tests.backends import tiny_models as tiny
from tests.backends.tiny_models import Stock, picture

ROOT = Path(__file__).parents[2]
SEEING = ["idefics3", "qwen3_vl"]
KINDS = ["llama", *SEEING]


def exact(folder):
    """In float32 on the CPU, as the stock model is."""
    with (
        patch.object(hardware, "device", lambda: torch.device("cpu")),
        patch.object(hardware, "number_type", lambda _: torch.float32),
        patch.object(int8, "available", lambda _: False),
    ):
        return LocalModel(folder, "tiny")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {kind: getattr(tiny, kind)(tmp_path_factory.mktemp(kind)) for kind in KINDS}


@pytest.fixture(scope="module")
def pairs(folders):
    return {kind: (exact(folder), Stock(folder)) for kind, folder in folders.items()}


@pytest.fixture
def model(pairs):
    return pairs["llama"][0]


@pytest.fixture
def passes(monkeypatch):
    """How many tokens each pass through a tree took."""
    counts, grow = [], Tree.grow

    def counting(tree, runs, **options):
        counts.append(sum(len(tokens) for _, tokens in runs))
        return grow(tree, runs, **options)

    monkeypatch.setattr(Tree, "grow", counting)
    return counts


async def assert_like_stock(model, stock, requests):
    replies, verdicts = await model.write(requests), await model.judge(requests)
    for request, reply, verdict in zip(requests, replies, verdicts, strict=True):
        alone = stock.answer(request)
        assert (reply.text, reply.tokens_in, reply.tokens_out) == (alone.text, alone.tokens_in, alone.tokens_out)
        assert (reply.likelihood, verdict.yes) == pytest.approx((alone.likelihood, alone.yes), abs=1e-3)


@pytest.mark.parametrize("kind", KINDS)
async def test_a_batch_gives_what_the_stock_model_gives_for_each_request_alone(pairs, kind):
    model, stock = pairs[kind]
    plain = Request("the cat sat", max_tokens=12)
    long = "we walked to the river and saw boats " * 80
    requests = [
        plain,
        plain,
        replace(plain, primer="we"),
        replace(plain, primer="we walked", max_tokens=1),
        replace(plain, prompt=""),
        replace(plain, system="a mat"),
        replace(plain, system="a mat", prompt="the cat saw boats"),
        replace(plain, prompt=long + "cat"),
        replace(plain, prompt=long + "mat"),
        replace(plain, system=long),
    ]
    assert model.count_tokens(long) > engine.PASS_TOKENS
    if model.abilities.images:
        wide, tall = picture(1), picture(2, (64, 160))
        requests += [replace(plain, picture=wide), replace(plain, picture=tall), Request("a mat", wide, max_tokens=9)]
        requests.append(replace(plain, system="the river"))
    await assert_like_stock(model, stock, requests)


PHRASES = st.lists(st.sampled_from(["cat", "mat"]), max_size=4).map(" ".join)
REQUESTS = st.builds(
    lambda opening, **rest: Request(**opening, **rest),
    st.sampled_from([{}, {"system": "boats"}, {"picture": picture(1)}, {"picture": picture(2, (64, 160))}]),
    prompt=PHRASES,
    primer=PHRASES,
    max_tokens=st.integers(1, 5),
)


@pytest.mark.parametrize("kind", SEEING)
@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(st.lists(REQUESTS, max_size=7), st.sampled_from([1, 70, 5000]), st.sampled_from([3, 512]), st.booleans())
def test_no_shape_of_batch_changes_an_answer(pairs, kind, requests, batch, at_once, forgetful):
    model, stock = pairs[kind]
    with (
        patch.object(model._engine, "_batch_tokens", batch),
        patch.object(model._engine._prefixes._texts, "_budget", 0 if forgetful else 10**9),
        patch.object(model._engine._prefixes._pictures, "_budget", 0 if forgetful else 10**9),
        patch.object(engine, "PASS_TOKENS", at_once),
    ):
        asyncio.run(assert_like_stock(model, stock, requests))


async def test_what_prompts_share_is_read_once(model, passes):
    await model.judge([Request("dog")])
    passes.clear()
    await model.judge([Request("the cat sat on a mat")])
    alone = sum(passes)
    passes.clear()
    await model.judge([Request("the cat sat on a mat")] * 3 + [Request("the cat sat on a mat", primer="we")])
    assert sum(passes) == alone + 1


async def test_a_batch_keeps_to_its_bytes_unless_it_is_one_request(folders, monkeypatch):
    token_bytes = 2 * 2 * 2 * 16 * 4
    monkeypatch.setattr(engine, "_CPU_BYTES", 100 * token_bytes)
    sizes = []
    monkeypatch.setattr(engine, "Tree", lambda model, like, size: sizes.append(size) or Tree(model, like, size))
    requests = [Request(word, max_tokens=20) for word in tiny.WORDS[:6]] + [Request("cat " * 200, max_tokens=2)]
    assert len(await exact(folders["llama"]).write(requests)) == 7
    assert [size <= 100 for size in sizes] == [True, True, False]


async def test_a_sliding_window_is_the_context(tmp_path):
    folder = tiny.llama(tmp_path, kind=transformers.MistralConfig, sliding_window=40)
    model = exact(folder)
    assert model.abilities.context == 40
    await assert_like_stock(model, Stock(folder), [Request(word, max_tokens=25) for word in ("cat", "mat", "river")])


def counted(shown, loads):
    return replace(shown, load=lambda: loads.append(shown.key) or shown.load())


@pytest.mark.parametrize("kind", SEEING)
async def test_each_picture_is_encoded_once_even_across_restarts(folders, kind, tmp_path, monkeypatch):
    loads = []
    pictures = [counted(picture(seed, cache=tmp_path), loads) for seed in (1, 2)]
    requests = [Request(prompt, shown, max_tokens=6) for prompt in ("cat", "mat") for shown in pictures]
    model = exact(folders[kind])
    before = await model.write(requests), await model.judge(requests)
    model = exact(folders[kind])
    assert (await model.write(requests), await model.judge(requests)) == before
    monkeypatch.setattr(prefixes, "_PICTURE_BYTES", 0)
    assert [reply.text for reply in await exact(folders[kind]).write(requests)] == [reply.text for reply in before[0]]
    assert loads == [shown.key for shown in pictures]


async def test_models_do_not_take_each_others_cache_files(pairs, tmp_path):
    for kind in SEEING:
        await assert_like_stock(*pairs[kind], [Request("cat", picture(3, cache=tmp_path), max_tokens=4)])
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-50], lambda data: data[:-900] + bytes(900)])
async def test_a_damaged_cache_file_is_made_again(folders, tmp_path, damage):
    requests = [Request("cat", picture(1, cache=tmp_path), max_tokens=6)]
    before = await exact(folders["idefics3"]).write(requests)
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert await exact(folders["idefics3"]).write(requests) == before
    assert file.read_bytes() == whole


async def test_a_cache_folder_that_is_gone_is_harmless(pairs, tmp_path):
    await assert_like_stock(*pairs["idefics3"], [Request("cat", picture(4, cache=tmp_path / "gone"), max_tokens=4)])


@pytest.mark.parametrize("size", [(1600, 1200), (3000, 200), (3, 2), (4000, 1)])
@pytest.mark.parametrize("kind", SEEING)
async def test_a_picture_of_any_shape_takes_no_more_room_than_was_kept_for_it(pairs, kind, size):
    model, _ = pairs[kind]
    request = Request("cat", picture(1, size), max_tokens=1)
    (reply,) = await model.write([request])
    assert reply.tokens_in + 1 <= model.abilities.context - model.room(request)


async def test_a_seed_gives_the_same_reply_in_any_company(model):
    requests = [Request("the cat", max_tokens=12, temperature=1, seed=seed) for seed in (0, 1, -5, 2**70 + 2)]
    together = [reply.text for reply in await model.write(requests)]
    assert together == [(await model.write([request]))[0].text for request in requests]
    assert len(set(together)) == len(requests)


@pytest.mark.parametrize("word", ["cat", "boats river"])
def test_a_banned_word_is_not_drawn_in_any_form_however_likely(model, word):
    for form in (word, f" {word}", word.capitalize(), f" {word.capitalize()}"):
        wanted = model._checkpoint.tokens(form)
        for banned, temperature in [((), 0), (("",), 0), ((word,), 0), ((word,), 1)]:
            sampler = Sampler(temperature, 0, model._engine._runs(banned))
            drawn = []
            for token in wanted:
                likely = torch.full((300 + token,), -30.0).index_fill(0, torch.tensor(token), 0)
                drawn.append(sampler.draw(sampler.choices(likely, drawn, ()), drawn))
            assert (drawn == wanted) == (word not in banned)


async def test_banning_what_the_model_wrote_changes_that_reply_alone(model):
    requests = [Request(word, max_tokens=20) for word in tiny.WORDS]
    free = await model.write(requests)
    index, word = next(
        (at, word) for at, reply in enumerate(free) for word in ("river", "walked") if word in reply.text
    )
    again, banned = await model.write([requests[index], replace(requests[index], banned=(word,))])
    assert again.text == free[index].text != banned.text


async def test_a_reply_streams_and_ends_at_its_limit_or_when_it_is_enough(model):
    heard = {0: [], 1: []}
    request = Request("the cat", max_tokens=15)
    full, early = await model.write(
        [request, replace(request, enough=lambda text: len(text) >= 6)], lambda index, text: heard[index].append(text)
    )
    assert (full.cut_short, full.tokens_out, heard[0][-1]) == (True, 15, full.text)
    assert (early.cut_short, early.text) == (False, next(text for text in heard[0] if len(text) >= 6))
    assert heard[1] == heard[0][: heard[0].index(early.text) + 1]


async def test_a_reply_ends_at_any_end_token_of_the_model(tmp_path, pairs):
    stock = pairs["llama"][1]
    inputs = stock.words.apply_chat_template(
        [{"role": "user", "content": "cat"}], add_generation_prompt=True, return_tensors="pt"
    )
    third = int(stock.model.generate(**inputs, max_new_tokens=3)[0, -1])
    (reply,) = await exact(tiny.llama(tmp_path, eos_token_id=[1, third])).write([Request("cat")])
    assert (reply.tokens_out, reply.cut_short) == (2, False)


@pytest.fixture(scope="module")
def checkpoint(pairs):
    return pairs["qwen3_vl"][0]._checkpoint


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*tiny.CONTROL, "<think>", "<|im_", "end|>", "\ue000", "<|im_\ue000end|>", "\udc80"])))
def test_control_tokens_in_a_users_text_stay_text(checkpoint, pieces):
    control = {checkpoint.tokens(token)[0] for token in [*tiny.CONTROL, "<think>"]}

    def frame(text, shown):
        shared, own = checkpoint.split(Request(f"a{text}", shown, system=f"a{text}", primer=f"a{text}"))
        return [token for token in shared + own if token in control]

    for shown in (None, picture(1)):
        assert frame("".join(pieces), shown) == frame("", shown)


def test_added_words_and_white_space_are_left_as_typed(checkpoint):
    assert checkpoint.text(checkpoint.split(Request("a teapot\t\tsat. Zoë"))[1]).startswith("a teapot\t\tsat. Zoë")


def test_a_reply_keeps_the_space_that_parts_it_from_its_primer(tmp_path):
    checkpoint = Checkpoint(tiny.llama(tmp_path, tiny.tokenizer(sentencepiece=True)), "tiny")
    assert checkpoint.text(checkpoint.tokens("we walked. the cat")[1:]) == " walked. the cat"


async def test_tokens_can_be_counted_while_the_model_works(pairs):
    model, _ = pairs["qwen3_vl"]
    text = "the cat sat " * 200
    counts = {model.count_tokens(text)}
    work = asyncio.create_task(model.write([Request("cat", picture(seed), max_tokens=3) for seed in range(10, 20)]))
    while not work.done():
        counts.add(model.count_tokens(text))
        await asyncio.sleep(0)
    assert (len(counts), len(work.result())) == (1, 10)


async def test_a_request_must_fit_the_context(model):
    request = Request("cat " * 2000, max_tokens=0)
    request = replace(request, max_tokens=model.room(request))
    assert (await model.write([request]))[0].tokens_in + request.max_tokens == 2048
    with pytest.raises(ModelError, match="does not fit the 2048 tokens of tiny"):
        await model.write([Request("cat"), replace(request, max_tokens=request.max_tokens + 1)])


async def test_a_text_model_refuses_a_picture(model):
    with pytest.raises(ModelError, match="tiny reads text only"):
        await model.judge([Request("cat", picture(1))])


def test_a_model_without_a_chat_template_is_refused(tmp_path):
    (tiny.llama(tmp_path) / "chat_template.jinja").unlink()
    with pytest.raises(ModelError, match="not a chat model"):
        exact(tmp_path)


@pytest.mark.parametrize(
    ("fail", "message"),
    [(lambda: torch.empty(2**55), "tiny ran out of memory"), (lambda: torch.ones(2).view(3), "tiny failed: shape")],
)
async def test_a_failure_is_named_and_the_model_goes_on(model, fail, message):
    with patch.object(Tree, "grow", lambda *_: fail()), pytest.raises(ModelError, match=message):
        await model.write([Request("cat")])
    assert (await model.write([Request("cat", max_tokens=2)]))[0].tokens_out == 2


async def test_a_lost_photo_is_not_blamed_on_the_model(pairs):
    def load():
        raise StoreError("The photo is gone.")

    with pytest.raises(StoreError, match="gone"):
        await pairs["idefics3"][0].judge([Request("cat", Picture("lost", load))])


async def cancel_inside(model, start):
    """Cancels the call that `start(hold)` makes, at the moment when its work calls `hold`."""
    reached, resume = Event(), Event()

    def hold(*_):
        reached.set()
        resume.wait(60)

    task = asyncio.create_task(start(hold))
    await asyncio.to_thread(reached.wait, 60)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    resume.set()
    await model.write([])  # Runs once the cancelled work has ended.


async def test_cancelling_stops_the_writing(model, passes):
    await cancel_inside(model, lambda hold: model.write([Request("the cat", max_tokens=15, enough=hold)]))
    assert len(passes) <= 2


async def test_cancelling_stops_the_looking(pairs):
    model, loads = pairs["idefics3"][0], []

    def start(hold):
        first = Picture("held", lambda: hold() or picture(1).load())
        return model.judge([Request("cat", first), Request("cat", counted(picture(30), loads))])

    await cancel_inside(model, start)
    assert loads == []


@pytest.mark.parametrize(
    ("given", "spins"), [({}, "10000"), ({"GOMP_SPINCOUNT": "7"}, "7"), ({"OMP_WAIT_POLICY": "active"}, "None")]
)
def test_threads_spin_briefly_unless_the_user_chose(given, spins):
    code = (
        "import os, sys, agent.runner, backends.local\n" if not given else "import os, sys, backends.local\n"
    ) + "print('torch' in sys.modules, os.environ.get('GOMP_SPINCOUNT'))"
    rest = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=rest | given, encoding="utf-8")
    assert printed.split() == ["False", spins]


@pytest.mark.real
async def test_the_real_model_tells_a_cat_from_a_bus():
    def load():
        with Image.open(ROOT / "chat" / "sample" / "2-cat.jpg") as image:
            return image.convert("RGB")

    model = LocalModel(hub.fetch(profiles.SMALL_VISION, lambda _: None), profiles.SMALL_VISION)
    photo = Picture("cat", load)
    cat, bus = await model.judge([Request(f"Is there a {thing}? Answer yes or no.", photo) for thing in ("cat", "bus")])
    (reply,) = await model.write([Request("Which animal is this?", photo, max_tokens=12)])
    assert cat.yes > 0.7 > 0.3 > bus.yes
    assert "cat" in reply.text.lower()


async def test_a_reply_does_not_end_before_its_least_length(model, monkeypatch):
    monkeypatch.setattr(model._checkpoint, "ends", set(range(0, 200, 2)))
    requests = [Request("the cat", max_tokens=12, temperature=1, seed=seed) for seed in range(6)]
    assert any(reply.tokens_out < 12 for reply in await model.write(requests))
    held = await model.write([replace(request, min_tokens=12) for request in requests])
    assert all(reply.tokens_out == 12 for reply in held)


def once(cue, after):
    """A watch that gives the cue when the reply is so long, and notes what it was then."""

    def watch(text):
        if len(text) >= after and not hasattr(watch, "saw"):
            watch.saw = text
            return Cue(len(text), cue.words) if cue.position < 0 else cue
        return None

    return watch


async def test_words_that_are_taken_back_leave_no_trace(model):
    """Their places in the tree go to later tokens, of this reply and of the others."""
    others = [Request(word, max_tokens=20) for word in tiny.WORDS[:3]]
    watch = once(Cue(0, " river"), after=12)
    redone, *beside = await model.write([Request("the cat", max_tokens=20, watch=watch, spare_tokens=50), *others])
    [straight] = await model.write([Request("the cat", max_tokens=20, watch=once(Cue(0, " river"), 0), spare_tokens=9)])
    assert redone.text == straight.text
    assert redone.text.startswith(" river")
    assert redone.tokens_out > straight.tokens_out
    assert [reply.text for reply in beside] == [reply.text for reply in await model.write(others)]


async def test_a_reply_that_is_sent_back_goes_another_way_or_on_with_the_words_given(model):
    back, on = once(Cue(0), after=8), once(Cue(-1, " the boats"), after=8)
    requests = [Request("the cat", max_tokens=20, watch=watch, spare_tokens=50) for watch in (back, on)]
    other, continued = await model.write(requests)
    assert not other.text.startswith(back.saw)
    assert continued.text.startswith(f"{on.saw} the boats")


async def test_a_watch_that_is_never_content_runs_out_of_spare_tokens(model):
    [reply] = await model.write(
        [Request("the cat", max_tokens=10, min_tokens=10, watch=lambda _: Cue(0), spare_tokens=25)]
    )
    assert 10 < reply.tokens_out <= 10 + 25 + 10


async def test_examples_are_earlier_turns(model):
    plain, shown = await model.write([Request("the cat"), Request("the cat", examples=(("boats", "river"),))])
    assert shown.tokens_in > plain.tokens_in + 2
