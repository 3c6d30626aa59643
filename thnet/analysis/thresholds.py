"""Choosing a threshold on labelled rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import precision_recall_curve

from thnet.messages import THNetError

MIN_OF_EACH_LABEL = 5


@dataclass(frozen=True)
class Goal:
    """The most recall at this precision or, without one, the best F1."""

    precision: float | None = None


def tune_threshold(members: np.ndarray, probability: np.ndarray, goal: Goal) -> float:
    """members: whether each row is labelled the same."""
    if min(members.sum(), (~members).sum()) < MIN_OF_EACH_LABEL:
        raise THNetError(
            "Tuning uses half of the labelled rows, and that half needs {count} of each label. Label more rows.",
            count=MIN_OF_EACH_LABEL,
        )
    precision, recall, cuts = precision_recall_curve(members, probability)
    precision, recall = precision[:-1], recall[:-1]
    if goal.precision is None:
        best = int(np.argmax(2 * precision * recall / np.maximum(precision + recall, 1e-12)))
    else:
        enough = recall * members.sum() >= MIN_OF_EACH_LABEL - 0.5  # One lucky row has a precision of 100%.
        reached = enough & (precision >= goal.precision)
        if not reached.any():
            raise THNetError(
                "No threshold reaches a precision of {wanted:.0%} on these rows. The highest is {best:.1%}.",
                wanted=goal.precision,
                best=float(precision[enough].max()),
            )
        best = int(np.argmax(np.where(reached & (recall == recall[reached].max()), precision, -1)))
    below = cuts[best - 1] if best else 0.0
    middle = float(below + cuts[best]) / 2
    # Four decimals, so that the threshold as shown gives the same verdicts when it is typed in again.
    return round(middle, 4) if below < round(middle, 4) <= cuts[best] else float(np.floor(cuts[best] * 1e4) / 1e4)
