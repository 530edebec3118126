import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from backends.base import Request
from backends.local import hardware, int8, kernels, products
from backends.local.model import LocalModel
from tests.backends import tiny_models as tiny

pytestmark = pytest.mark.skipif(not int8.available(torch.device("cpu")), reason="the 8-bit kernels are for x86")


def error(result, truth):
    """Of the worst token, relative to its size."""
    return float(((result.float() - truth).norm(dim=-1) / truth.norm(dim=-1)).max())


def layer_error(tokens, bias=False, dtype=torch.float32):
    torch.manual_seed(0)
    weight, inputs = torch.randn(300, 256), torch.randn(1, tokens, 256)
    inputs[..., 7] *= 10  # Language models have such outliers.
    offsets = torch.randn(300) * 16 if bias else None
    result = products.Product([weight], [offsets], dtype)(inputs.to(dtype))
    assert (result.dtype, result.shape) == (dtype, (1, tokens, 300))
    return error(result, torch.nn.functional.linear(inputs, weight, offsets))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("tokens", [1, 9, 33, 200])
def test_a_layer_is_close_to_float(tokens, bias, dtype):
    assert layer_error(tokens, bias, dtype) < 0.025


@pytest.mark.parametrize("kernel", [kernels.OneDnn, kernels.Fbgemm])
@pytest.mark.parametrize("tokens", [1, 3, 40])
def test_both_kernels_give_the_exact_product(kernel, tokens):
    torch.manual_seed(0)
    weights, scales = torch.randint(-63, 64, (70, 128), dtype=torch.int8), torch.rand(70)
    inputs = torch.randint(-127, 128, (tokens, 128)).float()
    expected = inputs @ weights.float().T * scales / 127
    assert torch.allclose(kernel(weights, scales)(inputs / 127), expected, rtol=1e-4, atol=1e-3)


def test_a_processor_without_vnni_does_not_overflow():
    code = (
        "import torch\n"
        "torch.cpu.get_capabilities = lambda: {'avx2': True}\n"
        "from tests.backends.test_local_int8 import layer_error\n"
        "print(max(layer_error(tokens, True) for tokens in (1, 9, 200)))"
    )
    environment = os.environ | {"FBGEMM_ENABLE_INSTRUCTIONS": "AVX2"}
    assert (
        float(subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], env=environment))
        < 0.025
    )


def llama_with_bias(folder):
    return tiny.llama(folder, attention_bias=True, mlp_bias=True, tie_word_embeddings=True)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("stored", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("build", [llama_with_bias, tiny.idefics3, tiny.qwen3_vl])
async def test_a_whole_model_is_close_to_float(build, stored, dtype, tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "device", lambda: torch.device("cpu"))
    monkeypatch.setattr(hardware, "number_type", lambda _: dtype)
    stock, folder = tiny.Stock(build(tmp_path / "float")), tmp_path / "stored"
    stock.processor.save_pretrained(folder)
    stock.model.to(stored).save_pretrained(folder)
    stock.model = type(stock.model).from_pretrained(folder, dtype=torch.float32)
    model = LocalModel(folder, "tiny")
    converted = model._checkpoint.model
    assert not any(type(layer) is torch.nn.Linear for layer in converted.get_decoder().modules())

    ids = torch.tensor([stock.words.encode("we walked to the river and saw a cat")])
    with torch.inference_mode():
        assert error(converted(input_ids=ids).logits, stock.model(input_ids=ids).logits) < 0.15
    questions = [Request(word, tiny.picture(1) if stock.sees else None, max_tokens=1) for word in tiny.WORDS[:8]]
    expected = [stock.answer(question).yes for question in questions]
    assert [verdict.yes for verdict in await model.judge(questions)] == pytest.approx(expected, abs=0.08)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete a mapped file")
async def test_a_loaded_model_outlives_its_files(tmp_path):
    model = LocalModel(tiny.llama(tmp_path), "tiny")
    before = await model.write([Request("cat", max_tokens=5)])
    (tmp_path / "model.safetensors").unlink()
    assert await model.write([Request("cat", max_tokens=5)]) == before


async def test_compact_states_answer_as_wide_ones_do(tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "device", lambda: torch.device("cpu"))
    monkeypatch.setattr(hardware, "number_type", lambda _: torch.float32)
    model = LocalModel(tiny.llama(tmp_path), "tiny")
    engine, questions = model._engine, [Request(word, system="the cat", max_tokens=1) for word in tiny.WORDS[:8]]
    wide = [verdict.yes for verdict in await model.judge(questions)]
    assert engine._tree(100).states.dtype == torch.float32
    engine._batch_tokens = 10
    assert engine._tree(10).states.dtype == torch.float16
    assert [verdict.yes for verdict in await model.judge(questions)] == pytest.approx(wide, abs=0.02)
