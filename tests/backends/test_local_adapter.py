import asyncio
import json
from dataclasses import replace

import peft
import pytest
import torch
from safetensors.torch import load_file, save_file

from backends.base import Request
from backends.local import hardware, int8
from backends.local.model import LocalModel
from backends.models import Models
from story.errors import ModelError
from story.settings import ModelChoice, Settings
from tests.backends import tiny_models as tiny
from tests.backends.test_local import assert_like_stock, exact
from tests.backends.test_local_int8 import error

ASKED = Request("the cat sat", system="a mat", max_tokens=6)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {kind: getattr(tiny, kind)(tmp_path_factory.mktemp(kind)) for kind in ("llama", "idefics3")}


def with_peft(base, adapter):
    stock = tiny.Stock(base)
    stock.model = peft.PeftModel.from_pretrained(stock.model, adapter)
    return stock


@pytest.mark.parametrize(("kind", "settings"), [("llama", {}), ("llama", {"use_rslora": True}), ("idefics3", {})])
async def test_tuned_and_plain_calls_in_turn_give_what_peft_and_the_stock_model_give(folders, tmp_path, kind, settings):
    base = folders[kind]
    plain, adapter = exact(base), tiny.adapter(tmp_path / "adapter", base, **settings)
    tuned, stock, theirs = await plain.tuned(adapter), tiny.Stock(base), with_peft(base, adapter)
    requests = [ASKED] + [Request("a cat", tiny.picture(1, cache=tmp_path), max_tokens=6)] * stock.sees
    assert all(stock.answer(one).text != theirs.answer(one).text for one in requests)
    await asyncio.gather(*(assert_like_stock(*pair, requests) for pair in [(plain, stock), (tuned, theirs)] * 2))
    assert tuned.checkpoint is plain.checkpoint
    assert tuned.name != plain.name


@pytest.mark.skipif(not int8.available(torch.device("cpu")), reason="the 8-bit kernels are for x86")
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("targets", ["all-linear", ["q_proj", "v_proj", "up_proj", "lm_head"]])
async def test_in_8_bits_it_is_close_to_peft_and_leaves_no_trace(folders, tmp_path, monkeypatch, targets, dtype):
    monkeypatch.setattr(hardware, "device", lambda: torch.device("cpu"))
    monkeypatch.setattr(hardware, "number_type", lambda _: dtype)
    base = folders["llama"]
    plain, adapter = LocalModel(base, "tiny"), tiny.adapter(tmp_path, base, targets)
    tuned, model = await plain.tuned(adapter), plain.checkpoint.model
    ids = torch.tensor([plain.checkpoint.tokens("we walked to the river and saw a cat")])
    with torch.inference_mode():
        before, truth = model(input_ids=ids).logits, with_peft(base, adapter).model(input_ids=ids).logits
        with tuned._applied():
            assert error(model(input_ids=ids).logits, truth) < 0.2 < 0.6 < error(before, truth)
        assert torch.equal(model(input_ids=ids).logits, before)


async def test_the_divergence_is_fairytailors_between_pefts_predictions_and_the_stock_ones(folders, tmp_path):
    base = folders["llama"]
    tuned, stock = await exact(base).tuned(tiny.adapter(tmp_path, base)), tiny.Stock(base)
    theirs, pairs = with_peft(base, tmp_path), [("the cat", " sat on a mat" * 70), ("the cat", " saw"), ("", "we saw")]
    for (before, text), reply in zip(pairs, await tuned.diverge(pairs), strict=True):
        own = stock.words.encode(text)
        ids = torch.tensor([stock.words.encode("\n") + stock.words.encode(before) + own[:-1]])
        with torch.inference_mode():
            preset, fine = (one.model(input_ids=ids).logits[0, -len(own) :] for one in (stock, theirs))
        expected = torch.nn.KLDivLoss(reduction="batchmean")(preset.log_softmax(1), fine.softmax(1))
        assert reply.likelihood == pytest.approx(float(expected), abs=1e-3)


async def test_models_give_the_adapter_that_is_set_and_read_it_anew_after_training(folders, tmp_path):
    base, folder = ModelChoice(model=str(folders["idefics3"])), tiny.adapter(tmp_path / "a", folders["idefics3"])
    settings = Settings(vision=base, writer=base, own_voice=ModelChoice(model=str(folder)))
    models = Models(settings, tmp_path)
    first = await models.tuned("own_voice")
    assert (await models.tuned("own_voice"), await models.tuned("captioner")) == (first, None)
    tiny.adapter(folder, folders["idefics3"], seed=1)
    assert (await models.tuned("own_voice")).name != first.name
    with pytest.raises(ModelError, match="needs a writer on this computer"):
        await Models(settings.but(writer=ModelChoice(model="far", url="localhost:9")), tmp_path).tuned("own_voice")


async def test_a_failed_call_takes_the_adapter_off(folders, tmp_path):
    plain = exact(folders["llama"])
    before, tuned = await plain.write([ASKED]), await plain.tuned(tiny.adapter(tmp_path, folders["llama"]))
    with pytest.raises(ModelError):
        await tuned.write([replace(ASKED, watch=lambda _: 1 / 0)])
    assert await plain.write([ASKED]) == before


def configured(**changes):
    def spoil(folder):
        path = folder / "adapter_config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return spoil


def weighted(change):
    def spoil(folder):
        path = folder / "adapter_model.safetensors"
        save_file(change({key: weight.clone() for key, weight in load_file(path).items()}), path)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (configured(base_model_name_or_path="some/other"), "trained for some/other, and does not fit tiny"),
        (weighted(lambda all_: {key: one.repeat(2, 2) for key, one in all_.items()}), "does not fit tiny"),
        (weighted(lambda all_: {key.replace("layers.", "layers.9"): one for key, one in all_.items()}), "does not fit"),
        (weighted(lambda all_: {key: one * torch.nan for key, one in all_.items()}), "damaged"),
        (weighted(lambda all_: all_ | {"base_model.model.lm_head.weight": torch.ones(2, 2)}), "not plain LoRA"),
        (configured(peft_type="IA3"), "not plain LoRA"),
        (lambda folder: (folder / "adapter_model.safetensors").write_bytes(b"cut off"), "damaged"),
        (lambda folder: (folder / "adapter_config.json").unlink(), "no adapter in"),
    ],
)
async def test_an_adapter_that_cannot_be_used_is_refused(folders, tmp_path, spoil, words):
    spoil(tiny.adapter(tmp_path, folders["llama"]))
    with pytest.raises(ModelError, match=words):
        await exact(folders["llama"]).tuned(tmp_path)
