"""From logits to probabilities and verdicts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thnet.model.config import Task


def softmax(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    # scipy.special has this too, but importing it would add a tenth to the time of a small scoring run.
    powers = np.exp(scores - scores.max(-1, keepdims=True), dtype=np.float64)
    return powers / powers.sum(-1, keepdims=True)


def calibrated(logits: NDArray[np.floating], task: Task, *, identical: Sequence[bool]) -> NDArray[np.float64]:
    """Probabilities (pairs, classes). Sentences with the same normal form are the same, whatever the network says."""
    probabilities = softmax(task.scale * logits + np.asarray(task.bias or 0.0))
    probabilities[np.asarray(identical, bool)] = np.eye(len(task.labels))[task.positive]
    return probabilities


def decide(probabilities: NDArray[np.floating], task: Task) -> NDArray[np.intp]:
    """Each pair's index into `task.labels`."""
    if task.two_way:
        return (probabilities[..., task.positive] >= task.threshold).astype(np.intp)
    return np.asarray(probabilities.argmax(-1))
