"""Training the scorer's adapter and its weights together."""

from collections.abc import Sequence
from dataclasses import astuple
from threading import Event

import torch
from torch import Tensor, nn

from backends.local.checkpoint import Checkpoint
from backends.local.engine import Engine
from backends.local.scorer import UNTRAINED, evidence
from backends.scoring import RECORD, Record
from jobs.training.job import Job
from jobs.training.loop import Plan, fit
from jobs.training.pairs import Case
from jobs.training.top_layers import TopLayers
from story.events import Progress
from tools.continuation import SCORER_LEAD, scorer_seam

BATCH = 4
"""Cases, of three or four pairs each."""
_LAYERS = 4
_RANK = 8
_RATE = 5e-4
_WEIGHTS_PACE = 60
"""The few weights have far to go, so they move this many times as fast as the adapter."""


class Learner(nn.Module):
    def __init__(self, checkpoint: Checkpoint, seed: int) -> None:
        super().__init__()
        self._checkpoint, self._engine = checkpoint, Engine(checkpoint, checkpoint.name)
        self.top = TopLayers(checkpoint, _LAYERS, _RANK, seed)
        self.shift = nn.Parameter(torch.zeros(len(UNTRAINED)))

    @property
    def weights(self) -> Tensor:
        return self.shift.new_tensor(UNTRAINED) + _WEIGHTS_PACE * self.shift

    def odds(self, case: Case) -> Tensor:
        """The logarithm, for each of its texts. The text before is read once for all."""
        seams = [scorer_seam(case.before, text) for text in case.texts.values()]
        checkpoint = self._checkpoint
        start = checkpoint.opening + checkpoint.plain_tokens(f"{seams[0][0]}\n")
        examples = self.top.examples(
            [(start[-1:], checkpoint.plain_tokens(text)) for _, text in seams],
            {"input_ids": torch.tensor([start[:-1]], device=checkpoint.device)},
        )
        alone = self._engine.read([(SCORER_LEAD, text) for _, text in seams], Event())
        found = [
            evidence(self.top.likelihoods(example), self.shift.new_tensor(reply.by_token))
            for example, reply in zip(examples, alone, strict=True)
        ]
        return torch.stack(found) @ self.weights

    def loss(self, batch: Sequence[Case]) -> Tensor:
        """A true paragraph weighs as much as its misplaced ones together, so that 0.5 means even odds."""
        missed = nn.functional.softplus
        return torch.stack([(missed(-odds[0]) + missed(odds[1:]).mean()) / 2 for odds in map(self.odds, batch)]).mean()


def tune(job: Job, checkpoint: Checkpoint, lessons: Sequence[Case], steps: int) -> None:
    job.report(Progress("Preparing the adapter"))
    learner = Learner(checkpoint, job.seed)
    data = [checkpoint.name, [astuple(case) for case in lessons]]
    fit(job, learner, lessons, learner.loss, Plan(steps, BATCH, _RATE, "the scorer"), data)
    learner.top.save(job.out)
    record = Record(base=checkpoint.name, weights=tuple(learner.weights.tolist()))
    (job.out / RECORD).write_text(record.model_dump_json(indent=2), "utf-8")
