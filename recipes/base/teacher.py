"""A BERT-base cross-encoder, trained on all the tasks, whose probabilities the student learns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from thnet.model.baselines.cross_encoder import CrossEncoder
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import Watch, fit
from thnet.training.settings import Design, Settings
from thnet.training.trainer import Splits
from thnet.training.validation import Figures, predict_logits, predict_probabilities

Teach = Callable[[Sequence[Example]], NDArray[np.uint8]]

SETTINGS = Settings(epochs=2, batch_size=320, pretrained_learning_rate=1e-4, learning_rate=2e-4, averaging=0.05)


def train_teacher(data: Splits, encoder: str, *, resume_folder: Path, watch: Watch) -> tuple[Teach, Figures]:
    """The teacher, and its dev figures. It gives (examples, 3) probabilities in 255ths, or 0 if a pair is too long."""
    design = Design(encoder=encoder, knowledge="none", head="paper", segmenter="characters")
    inputs, network = build(design, data.tasks, data.train, seed=SETTINGS.seed)
    teacher = CrossEncoder(network.encoder.transformer, inputs.config.classes)
    train, dev = (Corpus.read(inputs, examples) for examples in (data.train, data.dev))
    result = fit(teacher, train, dev, SETTINGS, resume_folder=resume_folder, watch=watch)

    def teach(examples: Sequence[Example]) -> NDArray[np.uint8]:
        corpus = Corpus.read(inputs, examples)
        logits, taken = predict_logits(teacher, corpus), set(map(id, corpus.examples))
        rows = np.flatnonzero([id(example) in taken for example in examples])
        soft = np.zeros((len(examples), 3), np.uint8)
        for task in result.tasks:
            own = corpus.columns[:, inputs.config.columns[task.name].start]
            soft[rows[own], : len(task.labels)] = (255 * predict_probabilities(logits, corpus, task)[own]).round()
        return soft

    return teach, result.dev
