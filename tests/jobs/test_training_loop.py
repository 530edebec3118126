import signal
from dataclasses import replace

import pytest
import torch

from cli.progress import describe
from jobs.training import loop
from jobs.training.comparison import Comparison, Figure
from jobs.training.job import Job
from jobs.training.loop import Plan, fit
from story.errors import ModelError
from story.events import Timed
from story.settings import Settings

PLAN = Plan(steps=30, batch=4, rate=0.05)
EXAMPLES = [(x / 10, 3 * x / 10 - 1) for x in range(10)]


class Run:
    """A line is learnt through dropout, behind a frozen layer."""

    def __init__(self, work, seed=0, examples=EXAMPLES, plan=PLAN, at_step=None):
        self.notes, self.events, self.batches = [], [], []
        self.job = Job(work, work, work, Settings(), seed, report=self.events.append, note=self.notes.append)
        torch.manual_seed(0)
        nn = torch.nn
        self.model = nn.Sequential(nn.Linear(1, 8).requires_grad_(False), nn.Dropout(0.1), nn.Linear(8, 1))
        self.examples, self.plan, self.at_step = examples, plan, at_step or {}

    def loss(self, batch):
        self.at_step.get(len(self.batches), lambda: None)()
        self.batches.append(batch)
        x, y = torch.tensor(batch, device=self.model[0].weight.device).T
        return (self.model(x[:, None])[:, 0] - y).square().mean()

    def go(self):
        self.losses = fit(self.job, self.model, self.examples, self.loss, self.plan, self.examples)
        self.weights = torch.nn.utils.parameters_to_vector(self.model.parameters()).tolist()
        return self


def interrupt():
    raise KeyboardInterrupt


def test_it_learns_and_the_seed_decides_the_weights(tmp_path):
    first, same, other = (Run(tmp_path / str(n), seed).go() for n, seed in enumerate([1, 1, 2]))
    assert first.weights == same.weights != other.weights
    assert first.weights[:16] == other.weights[:16]
    assert sum(first.losses[-5:]) < sum(first.losses[:5]) / 2
    assert sorted(one for batch in first.batches[:5] for one in batch) == sorted(EXAMPLES * 2)
    assert not first.model.training


@pytest.mark.parametrize("stop", [0, 1, 17])
def test_a_stopped_run_ends_as_an_unbroken_one(tmp_path, stop):
    whole = Run(tmp_path / "whole").go()
    with pytest.raises(KeyboardInterrupt):
        Run(tmp_path, at_step={stop: interrupt}).go()
    resumed = Run(tmp_path).go()
    assert (resumed.weights, resumed.losses, resumed.batches) == (whole.weights, whole.losses, whole.batches[stop:])
    assert resumed.notes == [f"Resuming the model after step {stop} of 30."]
    again = Run(tmp_path).go()
    assert (again.weights, again.batches) == (whole.weights, [])


def test_ctrl_c_amid_an_update_waits_for_its_end(tmp_path, monkeypatch):
    whole, step = Run(tmp_path / "whole").go(), torch.optim.AdamW.step
    with monkeypatch.context() as patch:
        patch.setattr(torch.optim.AdamW, "step", lambda self: (step(self), signal.raise_signal(signal.SIGINT)))
        with pytest.raises(KeyboardInterrupt):
            Run(tmp_path).go()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert Run(tmp_path).go().weights == whole.weights


def test_a_crash_loses_only_what_came_after_the_last_save(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SAVE_SECONDS", 0)
    with pytest.raises(ZeroDivisionError):
        Run(tmp_path, at_step={3: lambda: 1 / 0}).go()
    monkeypatch.undo()
    assert len(Run(tmp_path).go().batches) == 27


@pytest.mark.parametrize("change", [{"seed": 5}, {"examples": EXAMPLES[::-1]}, {"plan": replace(PLAN, rate=0.1)}, {}])
def test_other_data_or_options_or_a_damaged_checkpoint_start_afresh(tmp_path, change):
    Run(tmp_path).go()
    if not change:
        (tmp_path / "the-model.safetensors").write_bytes(b"half")
    changed = Run(tmp_path, **change).go()
    assert changed.weights == Run(tmp_path / "fresh", **change).go().weights
    assert "starts afresh" in changed.notes[0]


@pytest.mark.parametrize(("examples", "cause"), [([(1.0, 1e30)], "diverged at step 1"), ([], "nothing to train on")])
def test_what_cannot_be_learnt_is_an_error(tmp_path, examples, cause):
    with pytest.raises(ModelError, match=cause):
        Run(tmp_path, examples=examples).go()
    assert not list(tmp_path.iterdir())


def test_progress_tells_the_time_left_at_the_pace_since_resuming(tmp_path, monkeypatch):
    run, clock = Run(tmp_path), iter(range(0, 9999, 30))
    monkeypatch.setattr("jobs.training.job.monotonic", lambda: next(clock))
    assert list(run.job.timed("Training", range(20), 9)) == list(range(9, 20))
    assert run.events[1] == Timed("Training", 10, 20, seconds_left=300)
    assert describe(run.events[1]) == "Training: 10 of 20, about 5 minutes left"


@pytest.mark.parametrize(
    ("gains", "said"),
    [
        ([1, 2, 3], "new is better than old"),
        ([-1, -2, -3], "old is better than new"),
        ([-1, 2, 3], "cannot be told apart"),
        ([3], "cannot be told apart"),
    ],
)
def test_only_a_gain_beyond_doubt_wins(gains, said):
    assert said in Comparison("new", "old", "cases", {}, "marks", Figure.mean([[gain] for gain in gains])).verdict
