import asyncio
import json
import shutil
import stat

import pytest
import torch
from filelock import FileLock

from backends.local.scorer import LocalScorer
from backends.models import Models
from jobs.training.books import in_folder
from jobs.training.continuation import evaluation
from jobs.training.continuation.tuning import Learner
from jobs.training.pairs import cases
from store.settings import load_settings
from tests.backends import tiny_models as tiny
from tests.backends.test_local import exact
from tests.jobs.shelves import write_books
from tools.bench import Bench
from tools.continuation import continuation_scores, trained_scores


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny.llama(tmp_path_factory.mktemp("base"))


@pytest.fixture
def books(tmp_path):
    return write_books(tmp_path / "books", chapters=2)


@pytest.fixture
def train(talewright, books, base, models, monkeypatch):
    """The default is the fake, to which all paragraphs are alike."""
    monkeypatch.setattr(evaluation, "Models", lambda *_: models)
    monkeypatch.setattr("jobs.training.continuation._APART", (4, 4))
    return lambda *words, shelf=books: talewright("train", "continuation", shelf, "--base", base, "--steps", 2, *words)


def bench_of(store, models):
    return Bench(store, models, lambda _: None, lambda _: None)


def test_a_run_is_compared_saved_and_switched_on_by_hand(train, talewright, home, monkeypatch):
    monkeypatch.setattr(LocalScorer, "probability", lambda *_: 0.5)
    ran = train()
    folder = home / "trained" / "continuation-1"
    assert [line.split("  ")[0] for line in ran.out.splitlines()[1:4]] == ["default", "untrained base", "trained"]
    assert "from 3 books" in ran.out
    assert "cannot be told apart" in ran.out
    assert load_settings(home).scorer is None
    assert [path.name for path in folder.parent.iterdir() if path.is_dir()] == [folder.name]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (folder, *folder.iterdir()))

    assert talewright(*ran.out.rpartition("anyway: talewright ")[2].split()).status == 0
    assert str(folder) in talewright("models").out
    monkeypatch.setenv("TALEWRIGHT_SCORER_MODEL", "None")
    assert load_settings(home).scorer is None
    monkeypatch.delenv("TALEWRIGHT_SCORER_MODEL")
    assert load_settings(home).scorer.model == str(folder)
    assert talewright("models", "--role", "scorer", "--model", "none", "--json").records[0]["scorer"] is None


def test_a_winner_is_switched_on_and_a_later_loser_leaves_it_there(train, home, monkeypatch):
    async def knowing(bench, scorer, pairs):
        return [first] + [0.5] * (len(pairs) - 1)

    monkeypatch.setattr(evaluation, "trained_scores", knowing)
    first = 0.9
    (won,) = train("--json").records
    first = 0.1
    (lost,) = train("--json").records
    assert [(one["winner"], one["switched_on"]) for one in (won, lost)] == [("trained", True), ("default", False)]
    assert load_settings(home).scorer.model == won["folder"] != lost["folder"]


def test_a_stopped_run_resumes_to_the_same_scorer(train, tmp_path, monkeypatch):
    assert train("--out", tmp_path / "whole").status == 0
    loss, calls = Learner.loss, []

    def stopping(self, batch):
        calls.append(batch)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return loss(self, batch)

    monkeypatch.setattr(Learner, "loss", stopping)
    assert train("--out", tmp_path / "broken").status == 130
    assert not (tmp_path / "broken").exists()
    assert "Resuming the scorer after step 1 of 2" in train("--out", tmp_path / "broken").err
    for file in ("scorer.json", "adapter_model.safetensors"):
        assert (tmp_path / "broken" / file).read_bytes() == (tmp_path / "whole" / file).read_bytes()


async def test_the_saved_scorer_gives_the_odds_that_were_trained(base, books, store, tmp_path, monkeypatch):
    monkeypatch.setattr("backends.local.hardware.number_type", lambda _: torch.float32)
    model = exact(base)
    learner, (case,) = Learner(model.checkpoint, 0), cases(in_folder(books, print), 1, 0)
    for name, weight in learner.named_parameters():
        if "lora_" in name:
            torch.nn.init.normal_(weight, std=0.1)
    learner.top.save(tmp_path / "scorer")
    bench = bench_of(store, Models(load_settings(store.home), store.home))
    pairs = [(case.before, text) for text in case.texts.values()]

    async def odds(tuned):
        scores = await trained_scores(bench, LocalScorer(model, tuned, learner.weights.tolist()), pairs)
        return torch.tensor(scores, dtype=torch.float64).logit().tolist()

    trained = pytest.approx(learner.odds(case).tolist(), abs=0.05)
    assert await odds(await model.tuned(tmp_path / "scorer")) == trained
    assert await odds(model) != trained


def test_the_setting_scores_without_the_writer_and_a_broken_one_is_explained(train, talewright, store, monkeypatch):
    folder = train("--json").records[0]["folder"]
    monkeypatch.setenv("TALEWRIGHT_SCORER_MODEL", folder)
    monkeypatch.setattr(Models, "load", None)
    bench = bench_of(store, Models(load_settings(store.home), store.home))
    texts = ["the cat sat", "we walked", " ", "the cat sat"]
    cat, walk, blank, again = asyncio.run(continuation_scores(bench, [("", text) for text in texts]))
    assert 1 > cat == again != walk > blank == 0
    assert bench.meter.usage().round_trips == 1

    def finding():
        return next(one for one in talewright("doctor", "--json").records if one.get("check") == "scorer")

    assert finding()["status"] == "ok"
    shutil.rmtree(folder)
    assert "--role scorer --model none" in json.dumps(finding())
    assert "no folder" in talewright("models", "--role", "scorer", "--model", folder).cause
    assert "no scorer in" in talewright("models", "--role", "scorer", "--model", store.home).cause


def test_bad_input_is_refused_before_any_training(train, books, tmp_path, home):
    few = write_books(tmp_path / "few", "ab")
    (few / "note.txt").write_text("Buy milk on the way home.")
    refused = train(shelf=few)
    assert "note is left out" in refused.err
    assert "at least 3 books" in refused.cause
    assert "neither a folder nor a shelf" in train(shelf="gothic").cause
    (tmp_path / "empty").mkdir()
    assert "no text that can be read" in train(shelf=tmp_path / "empty").cause
    assert "number of steps" in train("--steps", "0").cause
    assert "nothing is overwritten" in train("--out", books).cause
    assert "no model folder" in train("--base", "./missing").cause
    with FileLock(home / "trained" / ".continuation-unfinished.lock"):
        assert "Another run" in train().cause
    assert not any(path.is_dir() for path in (home / "trained").iterdir())
