"""Two models on the same rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from thnet.analysis.evaluation import Evaluation
from thnet.analysis.results import TableResults
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.messages import Message


@dataclass(frozen=True)
class ModelComparison:
    only_first: np.ndarray  # The positions that only the first model gets right.
    only_second: np.ndarray
    p_value: float  # McNemar's exact test.
    conclusion: Message


def differing_rows(results: TableResults, rules: list[Rule]) -> np.ndarray:
    """Where the two runs' verdicts differ, each under its rule; the widest gap first."""
    first, second = results.runs
    one, two = (rule.decide(run.scores.probabilities) for rule, run in zip(rules, results.runs, strict=True))
    positions = np.flatnonzero((one != two) & (one != UNSCORED) & (two != UNSCORED))
    gaps = np.abs(first.scores.probabilities[positions] - second.scores.probabilities[positions]).max(axis=1)
    return positions[np.argsort(-gaps, kind="stable")]


def compare(first: Evaluation, second: Evaluation) -> ModelComparison:
    wins, losses = first.positions[first.correct & ~second.correct], first.positions[second.correct & ~first.correct]
    split = len(wins) + len(losses)
    p_value = float(binomtest(len(wins), split).pvalue) if split else 1.0
    if p_value < 0.05:
        conclusion = Message(
            "{model} is more accurate on these rows, by {points:.1f} points, which is more than chance would give.",
            model=(first if len(wins) > len(losses) else second).run.name,
            points=100 * abs(len(wins) - len(losses)) / len(first.positions),
        )
    else:
        conclusion = Message("These rows do not show that either model is more accurate: the gap could be chance.")
    return ModelComparison(wins, losses, p_value, conclusion)
