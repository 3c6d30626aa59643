"""A BERT-base cross-encoder, trained on all the tasks, whose probabilities the student learns."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from thnet.model.baselines.cross_encoder import CrossEncoder
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import fit
from thnet.training.progress import progress_bar
from thnet.training.settings import Design, Settings
from thnet.training.splits import Splits
from thnet.training.validation import predict_logits, predict_probabilities

SETTINGS = Settings(epochs=2, batch_size=320, pretrained_learning_rate=1e-4, learning_rate=2e-4, averaging=0.05)


def teacher_probabilities(
    data: Splits, encoder: str, asked: Sequence[Example], *, resume_folder: Path
) -> list[tuple[float, ...]]:
    """Train a teacher on `data`. Gives its probabilities for each pair in `asked`; none for one that is too long."""
    design = Design(encoder=encoder, knowledge="none", head="paper", segmenter="characters")
    inputs, network = build(design, data.tasks, data.train, seed=SETTINGS.seed)
    teacher = CrossEncoder(network.encoder.transformer, inputs.config.classes)
    train, dev = (Corpus.read(inputs, examples) for examples in (data.train, data.dev))
    with progress_bar() as watch:
        tasks = fit(teacher, train, dev, SETTINGS, resume_folder=resume_folder, watch=watch).tasks

    corpus = Corpus.read(inputs, asked)
    logits = predict_logits(teacher, corpus)
    by_task = {task.name: predict_probabilities(logits, corpus, task) for task in tasks}
    found = {example: tuple(by_task[example.task][row].tolist()) for row, example in enumerate(corpus.examples)}
    return [found.get(example, ()) for example in asked]
