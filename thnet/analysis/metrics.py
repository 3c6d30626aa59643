"""Accuracy, precision, recall, F1 and AUC, each with a 95% interval. Three-way figures are macro averages."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.stats import beta
from sklearn.metrics import confusion_matrix, roc_auc_score

_TAILS = (0.025, 0.975)
_DRAWS = 4_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Metrics:
    """A figure is None where these rows do not define it, such as precision when nothing was called the same."""

    accuracy: Estimate | None
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None
    auc: Estimate | None


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """(classes, classes): a row for each true label, a column for each verdict."""
    return confusion_matrix(truth, predicted, labels=range(classes))


def proportion(hits: float, total: float) -> Estimate:
    """A share with its Jeffreys interval, which stays honest at 0% and 100%."""
    return _estimate(hits / total, beta.ppf(_TAILS, hits + 0.5, total - hits + 0.5))


def measure(matrix: np.ndarray, positive: int, *, auc: Estimate | None = None) -> Metrics:
    """The figures of a confusion matrix."""
    counted = [positive] if len(matrix) == 2 else np.flatnonzero(matrix.sum(0) + matrix.sum(1)).tolist()
    # Drawing matrices is a Bayesian bootstrap of the rows that costs the same for any number of them.
    drawn = np.random.default_rng(0).gamma(matrix + 1 / len(matrix), size=(_DRAWS, *matrix.shape))
    estimates = []
    for (hits, totals), (drawn_hits, drawn_totals) in zip(
        _ratios(matrix, counted), _ratios(drawn, counted), strict=True
    ):
        value = float((hits / np.maximum(totals, 1)).mean())
        bounds = np.quantile((drawn_hits / drawn_totals).mean(axis=-1), _TAILS)
        estimates.append(_estimate(value, bounds) if totals.any() else None)
    precision, recall, f1 = estimates
    return Metrics(proportion(matrix.trace(), matrix.sum()), precision, recall, f1, auc)


def area_under_curve(truth: np.ndarray, scores: dict[int, np.ndarray]) -> Estimate | None:
    """The mean AUC of each label in `scores` against the rest."""
    areas = []
    for label, score in scores.items():
        members = truth == label
        inside, outside = int(members.sum()), int((~members).sum())
        if inside and outside:
            area = roc_auc_score(members, score)
            # Hanley and McNeil's variance in Newcombe's symmetric form, as a number of independent trials.
            spread = (1 - area) / (2 - area) + area / (1 + area)
            trials = inside * outside / (1 + (len(truth) / 2 - 1) * spread)
            areas.append(proportion(area * trials, trials))
    if not areas:
        return None
    return Estimate(*np.mean([(area.value, area.low, area.high) for area in areas], axis=0).tolist())


def _ratios(matrices: np.ndarray, counted: list[int]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Numerator and denominator of precision, recall and F1. matrices: (..., classes, classes)."""
    hits = matrices[..., counted, counted]
    called, actual = matrices.sum(axis=-2)[..., counted], matrices.sum(axis=-1)[..., counted]
    return [(hits, called), (hits, actual), (2 * hits, called + actual)]


def _estimate(value: float, bounds: np.ndarray) -> Estimate:
    return Estimate(float(value), float(min(bounds[0], value)), float(max(bounds[1], value)))
