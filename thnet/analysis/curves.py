"""The points of the ROC, precision-recall and calibration curves of one label against the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

_POINTS = 200


@dataclass(frozen=True)
class Curves:
    roc: np.ndarray  # (points, 3): false positive rate, recall, threshold
    precision_recall: np.ndarray  # (points, 3): recall, precision, threshold
    calibration: np.ndarray  # (bins, 2): mean probability, share that has the label


def trace_curves(members: np.ndarray, probability: np.ndarray) -> Curves | None:
    """None unless some rows have the label and some do not."""
    if members.all() or not members.any():
        return None
    false_rate, true_rate, cuts = roc_curve(members, probability)
    precision, recall, thresholds = precision_recall_curve(members, probability)
    observed, claimed = calibration_curve(members, probability.clip(0, 1), n_bins=10, strategy="quantile")
    return Curves(
        _thin(np.column_stack([false_rate, true_rate, cuts.clip(max=1)])),
        _thin(np.column_stack([recall[:-1], precision[:-1], thresholds])),
        np.column_stack([claimed, observed]),
    )


def _thin(points: np.ndarray) -> np.ndarray:
    return points[np.unique(np.linspace(0, len(points) - 1, _POINTS).round().astype(int))]
