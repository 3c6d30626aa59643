"""Scoring a corpus with a model in training, and calibrating it on dev pairs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.stats import spearmanr
from sklearn.metrics import accuracy_score, f1_score, log_loss
from torch import nn

from thnet.inference.fact_rule import with_facts
from thnet.inference.matcher import Matcher
from thnet.inference.probabilities import calibrated, decide, softmax
from thnet.model.config import Task
from thnet.training.corpus import Corpus, in_workers
from thnet.training.hardware import mixed_precision

Figures = dict[str, dict[str, float]]  # accuracy, f1, loss and pairs, by source; for a graded task also spearman


def predict_logits(model: nn.Module, corpus: Corpus) -> NDArray[np.float32]:
    """(examples, classes of all the tasks), on the device that holds the model."""
    device = next(model.eval().parameters()).device
    batches = corpus.batches(1024 if device.type == "cuda" else 128)
    with torch.no_grad(), mixed_precision(device):
        parts = [model(lesson.to(device).batch).logits for lesson in in_workers(corpus.lesson, batches, most=8)]
    return torch.cat(parts).float().cpu().numpy()[np.concatenate(batches).argsort()]


def calibrate(logits: NDArray[np.float32], corpus: Corpus) -> tuple[Task, ...]:
    """The corpus's tasks, each with the scale and bias that make its probabilities fit these pairs best."""
    config = corpus.inputs.config
    tasks = []
    for task in config.tasks:
        span = config.columns[task.name]
        rows = corpus.columns[:, span.start]
        tasks.append(_fitted(task, logits[rows, span], corpus.targets[rows, span]) if rows.any() else task)
    return tuple(tasks)


def predict_probabilities(logits: NDArray[np.float32], corpus: Corpus, task: Task) -> NDArray[np.float64]:
    """What a Matcher would say of each pair under `task`: (examples, its classes)."""
    firsts, seconds = ([corpus.sentences[k] for k in side] for side in corpus.pairs.T.tolist())
    identical = [first.text == second.text for first, second in zip(firsts, seconds, strict=True)]
    probabilities = calibrated(logits[:, corpus.inputs.config.columns[task.name]], task, identical=identical)
    return with_facts(probabilities, task, firsts, seconds)


def f1(truth: NDArray[np.intp], verdicts: NDArray[np.intp], task: Task) -> float:
    """That of "same", or the mean over three classes."""
    return float(f1_score(truth, verdicts, average="binary" if task.two_way else "macro", zero_division=0))


def measure(logits: NDArray[np.float32], corpus: Corpus, tasks: Sequence[Task]) -> Figures:
    labels = np.array([example.label for example in corpus.examples])
    sources = np.array([example.source or example.task for example in corpus.examples])
    figures = {}
    for task in tasks:
        probabilities = predict_probabilities(logits, corpus, task)
        own = np.array([example.task == task.name for example in corpus.examples])
        for source in dict.fromkeys(sources[own].tolist()):
            rows = own & (sources == source)
            truth, verdicts = labels[rows], decide(probabilities[rows], task)
            figures[source] = {
                "accuracy": float(accuracy_score(truth, verdicts)),
                "f1": f1(truth, verdicts, task),
                "loss": float(log_loss(truth, probabilities[rows], labels=range(len(task.labels)))),
                "pairs": int(rows.sum()),
            }
            if task.graded:
                grades = corpus.targets[rows, corpus.inputs.config.columns[task.name]][:, task.positive]
                figures[source]["spearman"] = float(spearmanr(grades, probabilities[rows, task.positive]).statistic)
    return figures


def _fitted(task: Task, logits: NDArray[np.float32], targets: NDArray[np.float32]) -> Task:
    def cost(values: NDArray[np.float64]) -> float:
        """values: the log of the scale, then the biases. The prior keeps a few dev pairs from moving them far."""
        probabilities = softmax(np.exp(values[0]) * logits.astype(np.float64) + values[1:])
        return float(-(targets * np.log(probabilities + 1e-12)).sum() + values @ values) / len(logits)

    best = minimize(cost, np.zeros(1 + len(task.labels)), method="L-BFGS-B").x
    return replace(task, scale=float(np.exp(best[0])), bias=tuple(best[1:].tolist()))


def verdicts_of(matcher: Matcher, pairs: Sequence[tuple[str, str]]) -> NDArray[np.intp]:
    """Each usable pair's index into the task's labels."""
    return np.array([matcher.task.labels.index(score.prediction or "") for score in matcher.score(pairs)])
