"""What the training loop teaches: the lessons of each epoch, and the loss on a lesson."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from thnet.model import losses
from thnet.training import hardware
from thnet.training.corpus import Corpus, LabelledBatch, Rows, in_workers
from thnet.training.settings import Settings


class Course(Protocol):
    steps_per_epoch: int

    def lessons(self, epoch: int, *, skip: int) -> Iterable[Any]:
        """A lesson for each step after the first `skip`. A resumed run must get those that an unbroken one would."""

    def loss(self, model: nn.Module, lesson: Any, device: torch.device) -> Tensor: ...

    def digest(self) -> bytes:
        """Differs between courses that teach different things."""


class PairCourse:
    """Each pair of a corpus once an epoch."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.settings = corpus, settings
        self.steps_per_epoch = -(-len(corpus) // settings.batch_size)

    def lessons(self, epoch: int, *, skip: int) -> Iterable[LabelledBatch]:
        """This process's share of each batch. The order depends only on the seed and the epoch."""
        rank, processes = hardware.rank(), hardware.world_size()

        def lesson(item: tuple[Rows, bool]) -> LabelledBatch:
            rows, mirror = item
            return self.corpus.lesson(rows[rank % len(rows) :: processes], mirror=mirror)

        rng = np.random.default_rng([self.settings.seed, epoch])
        plan = [(rows, rng.random() < 0.5) for rows in self.corpus.batches(self.settings.batch_size, rng)]
        return in_workers(lesson, plan[skip:])

    def loss(self, model: nn.Module, lesson: LabelledBatch, device: torch.device) -> Tensor:
        lesson = lesson.to(device)
        with hardware.mixed_precision(device):
            output = model(lesson.batch)
        log_probabilities = losses.task_log_probabilities(output.logits, lesson.columns)
        same = (lesson.targets * lesson.same).sum(-1)
        if self.settings.loss == "cosent":
            loss = losses.cosent((log_probabilities.exp() * lesson.same).sum(-1), same)
        else:
            loss = losses.cross_entropy(log_probabilities, lesson.targets)
        if self.settings.retrieval_weight:
            loss = loss + self.settings.retrieval_weight * losses.retrieval(output.sentences, same)
        return loss + output.penalty

    def digest(self) -> bytes:
        return corpus_digest(self.corpus)


def corpus_digest(corpus: Corpus) -> bytes:
    words = " ".join(word for sentence in corpus.sentences for word in sentence.words)
    return hashlib.sha256(words.encode() + corpus.pairs.tobytes() + corpus.targets.tobytes()).digest()
