import numpy as np
import pytest
import transformers as hf

from backends.models import Models
from store.settings import load_settings
from story.errors import ModelError
from story.settings import ModelChoice, Settings

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] make it shorter longer".split()


@pytest.fixture
def encoder(tmp_path):
    hf.set_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    hf.BertModel(hf.BertConfig(vocab_size=len(WORDS), **sizes)).save_pretrained(tmp_path)
    hf.BertTokenizer(vocab={word: index for index, word in enumerate(WORDS)}).save_pretrained(tmp_path)
    return tmp_path


async def test_a_folder_embeds_alike_alone_and_in_a_batch_and_keeps_only_on_request(encoder, home, monkeypatch):
    home.mkdir()
    monkeypatch.setenv("TALEWRIGHT_EMBEDDER_MODEL", str(encoder))
    embedder = await Models(load_settings(home), home).embedder()
    texts = ["it", "make it shorter " * 200, "longer \ud800"]
    vectors = await embedder.embed(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.allclose(vectors[0], (await embedder.embed(texts[:1]))[0], atol=1e-5)
    assert not list(home.rglob("*.npy"))

    await embedder.embed(texts, keep=True)
    [kept] = home.rglob("*.npy")
    np.save(kept, vectors * 2)
    assert np.allclose(await embedder.embed(texts, keep=True), vectors * 2)
    kept.write_bytes(b"damaged")
    assert np.allclose(await embedder.embed(texts, keep=True), vectors)


def test_the_embedder_cannot_be_at_an_endpoint():
    with pytest.raises(ModelError, match="runs on this computer"):
        Settings(embedder=ModelChoice(model="m", url="localhost:1"))
