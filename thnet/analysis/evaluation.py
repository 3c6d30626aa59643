"""How good a model is on labelled rows, beside what guessing and character overlap would get."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from thnet.analysis.curves import Curves, trace_curves
from thnet.analysis.metrics import Estimate, Metrics, area_under_curve, confusion, measure, proportion
from thnet.analysis.results import ModelScores, TableResults
from thnet.analysis.thresholds import Goal, tune_threshold
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.messages import Message, THNetError
from thnet.tables.pairs import SKIPPED

CONFIDENT = 0.9
MAJORITY = Message("Always the commonest label")
OVERLAP = Message("Character overlap")
NOT_SCORED = Message("a sentence that the model cannot score")


@dataclass(frozen=True)
class Evaluation:
    run: ModelScores
    rule: Rule  # With the threshold in use.
    positions: np.ndarray  # The rows that every figure comes from. The next four follow their order.
    truth: np.ndarray
    probabilities: np.ndarray
    predicted: np.ndarray
    overlap: np.ndarray
    confusion: np.ndarray
    metrics: Metrics
    tuned_on: int  # How many other rows chose the threshold.
    skipped: Counter[Message]

    @property
    def correct(self) -> np.ndarray:
        return self.truth == self.predicted

    # These two take seconds on a million rows, and a page asks for them at every click.
    @cached_property
    def baselines(self) -> dict[Message, Metrics]:
        return _baselines(self.truth, self.overlap, self.rule)

    @cached_property
    def curves(self) -> dict[int, Curves | None]:
        labels = curve_labels(self.rule)
        return {label: trace_curves(self.truth == label, self.probabilities[:, label]) for label in labels}


@dataclass(frozen=True)
class Review:
    rows: int  # Sent to a person.
    errors: int  # Among those.
    accuracy: Estimate | None  # On the rest.


def evaluate(
    results: TableResults, *, run: int = 0, threshold: float | Goal | None = None, review: float = 0.0
) -> Evaluation:
    """Measure one run. With a `Goal`, half of the rows choose the threshold and the other half give the figures."""
    if results.labels is None:
        raise THNetError("These rows have no labels to measure against.")
    chosen, truth = results.runs[run], results.labels.truth
    probabilities, rule = chosen.scores.probabilities, chosen.rule
    labelled = truth != SKIPPED
    # Only rows that every model scored, so that their figures can be compared.
    usable = labelled & np.all([other.rule.decide(other.scores.probabilities) != UNSCORED for other in results.runs], 0)
    skipped = results.labels.skipped + Counter({NOT_SCORED: int((labelled & ~usable).sum())})
    tuning = np.zeros_like(usable)
    if isinstance(threshold, Goal):
        rule.check_two_way()
        tuning = usable & results.traits["tuning"]
        threshold = tune_threshold(truth[tuning] == rule.positive, probabilities[tuning, rule.positive], threshold)
    rule = rule.adjusted(threshold=threshold, review=review)
    positions = np.flatnonzero(usable & ~tuning)
    if not len(positions):
        raise THNetError("No labelled row is left to measure. Check the sentence columns, or label more rows.")
    truth, probabilities, overlap = truth[positions], probabilities[positions], results.traits["overlap"][positions]
    predicted = rule.decide(probabilities)
    matrix = confusion(truth, predicted, len(rule.labels))
    auc = area_under_curve(truth, {label: probabilities[:, label] for label in curve_labels(rule)})
    metrics = measure(matrix, rule.positive, auc=auc)
    return Evaluation(
        chosen, rule, positions, truth, probabilities, predicted, overlap, matrix, metrics, int(tuning.sum()), skipped
    )


def curve_labels(rule: Rule) -> list[int]:
    """The labels that get a curve and an AUC."""
    return [rule.positive] if rule.two_way else list(range(len(rule.labels)))


def _baselines(truth: np.ndarray, overlap: np.ndarray, rule: Rule) -> dict[Message, Metrics]:
    guesses = {MAJORITY: np.full_like(truth, np.bincount(truth).argmax())}
    areas: dict[Message, Estimate | None] = {}
    if len(truth) >= 10:
        # The cuts between verdicts are fitted on other rows than the one that they judge.
        rising = [1] if rule.two_way else None  # More overlap never speaks against "same": a single threshold.
        cuts = DecisionTreeClassifier(max_depth=4, min_samples_leaf=0.05, monotonic_cst=rising, random_state=0)
        folds = KFold(5, shuffle=True, random_state=0)
        guesses[OVERLAP] = cross_val_predict(cuts, overlap[:, None], truth, cv=folds)
        areas[OVERLAP] = area_under_curve(truth, {rule.positive: overlap}) if rule.two_way else None
    return {
        name: measure(confusion(truth, guess, len(rule.labels)), rule.positive, auc=areas.get(name))
        for name, guess in guesses.items()
    }


def review_outcome(evaluation: Evaluation) -> Review:
    sent, correct = evaluation.rule.needs_review(evaluation.probabilities), evaluation.correct
    rest = correct[~sent]
    return Review(
        int(sent.sum()), int((~correct[sent]).sum()), proportion(rest.sum(), len(rest)) if len(rest) else None
    )


def doubtful_labels(results: TableResults, rule: Rule) -> np.ndarray:
    """The rows whose label the model confidently disagrees with, the most confident first."""
    if results.labels is None:
        return np.array([], dtype=int)
    truth, probabilities = results.labels.truth, results.runs[0].scores.probabilities
    against = 1 - probabilities[np.arange(len(truth)), truth]
    doubtful = np.flatnonzero((truth != SKIPPED) & (against >= CONFIDENT) & (rule.decide(probabilities) != truth))
    return doubtful[np.argsort(-against[doubtful], kind="stable")]
