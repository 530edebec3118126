import pytest
import torch

from backends.local import hardware, int8
from backends.local.model import LocalModel
from jobs.training.top_layers import TopLayers
from tests.backends import tiny_models as tiny
from tests.backends.test_local import exact
from tests.backends.test_local_adapter import with_peft

TEXTS = [("the cat", " sat on a mat"), ("we", " walked to the river and saw boats")]


def gradients(model):
    return torch.cat([weight.grad.flatten() for name, weight in model.named_parameters() if "lora_" in name])


@pytest.mark.parametrize("eight_bit", [False, True])
@pytest.mark.parametrize("kind", ["llama", "idefics3", "qwen3_vl"])
async def test_loss_and_gradients_are_those_of_the_whole_model_under_peft(tmp_path, monkeypatch, kind, eight_bit):
    if eight_bit and not int8.available(torch.device("cpu")):
        pytest.skip("the 8-bit kernels are for x86")
    monkeypatch.setattr(hardware, "device", lambda: torch.device("cpu"))
    monkeypatch.setattr(hardware, "number_type", lambda _: torch.float32)
    base = getattr(tiny, kind)(tmp_path / "base")
    model = LocalModel(base, "tiny") if eight_bit else exact(base)
    checkpoint, top = model.checkpoint, TopLayers(model.checkpoint, layers=1, rank=4, seed=0)
    picture = checkpoint.picture_inputs(tiny.picture(1).load()) if checkpoint.sees else None
    texts = [(checkpoint.tokens(prompt), checkpoint.tokens(answer)) for prompt, answer in TEXTS]
    examples = top.examples(texts, picture)
    for weight in top.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.1)
    loss = top.loss(examples)
    loss.backward()
    top.save(tmp_path / "adapter")

    whole, total = with_peft(base, tmp_path / "adapter").model, 0
    for name, weight in whole.named_parameters():
        weight.requires_grad_("lora_" in name)
    for prompt, answer in texts:
        inputs, more = dict(picture or {}), torch.tensor([prompt + answer[:-1]])
        for key, added in {"input_ids": more, "attention_mask": more**0, "mm_token_type_ids": more * 0}.items():
            if key in inputs:
                inputs[key] = torch.cat([inputs[key], added], 1)
        logits = whole(**{"input_ids": more} | inputs).logits[0, -len(answer) :]
        total += torch.nn.functional.cross_entropy(logits, torch.tensor(answer), reduction="sum")
    truth = total / sum(len(answer) for _, answer in texts)
    truth.backward()
    assert loss.item() == pytest.approx(truth.item(), abs=0.1 if eight_bit else 0.02)
    assert (gradients(top) - gradients(whole)).norm() / gradients(whole).norm() < (0.2 if eight_bit else 0.03)
    assert (await model.tuned(tmp_path / "adapter")).name != model.name
