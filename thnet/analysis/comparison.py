"""Two models on the same rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from thnet.analysis.differences import is_measurable, paired_difference
from thnet.analysis.evaluation import Evaluation
from thnet.analysis.metrics import Estimate
from thnet.analysis.results import TableResults
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.messages import Message


@dataclass(frozen=True)
class ModelComparison:
    only_first: np.ndarray  # The positions that only the first model gets right.
    only_second: np.ndarray
    difference: Estimate  # In accuracy, the first less the second
    p_value: float  # Of McNemar's exact test: under 0.05 exactly when the difference is measurable
    conclusion: Message


def differing_rows(results: TableResults, rules: list[Rule]) -> np.ndarray:
    """Where the two runs' verdicts differ, each under its rule; the widest gap first."""
    first, second = results.runs
    one, two = (rule.decide(run.scores.probabilities) for rule, run in zip(rules, results.runs, strict=True))
    positions = np.flatnonzero((one != two) & (one != UNSCORED) & (two != UNSCORED))
    gaps = np.abs(first.scores.probabilities[positions] - second.scores.probabilities[positions]).max(axis=1)
    return positions[np.argsort(-gaps, kind="stable")]


def compare(first: Evaluation, second: Evaluation) -> ModelComparison:
    wins = first.positions[first.correct & ~second.correct]
    losses = first.positions[second.correct & ~first.correct]
    disagreements = len(wins) + len(losses)
    p_value = float(binomtest(len(wins), disagreements).pvalue) if disagreements else 1.0
    difference = paired_difference(first.correct, second.correct)
    if is_measurable(difference):
        conclusion = Message(
            "{model} is more accurate on these rows, by {points:.1f} points, which is more than chance would give.",
            model=(first if difference.value > 0 else second).run.name,
            points=100 * abs(difference.value),
        )
    else:
        conclusion = Message("These rows do not show that either model is more accurate: the gap could be chance.")
    return ModelComparison(wins, losses, difference, p_value, conclusion)
