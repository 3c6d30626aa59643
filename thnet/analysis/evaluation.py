"""How good a model is on labelled rows, beside what guessing and character overlap would get."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from thnet.analysis.curves import Curves, trace_curves
from thnet.analysis.metrics import Estimate, Metrics, area_under_curve, confusion, measure, proportion
from thnet.analysis.results import Labels, ModelScores, TableResults
from thnet.analysis.thresholds import Goal, tune_threshold
from thnet.analysis.tuned_pairs import TUNED_ON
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
    labels: Labels  # Of all rows
    positions: np.ndarray  # The rows that every figure comes from. The next four follow their order.
    truth: np.ndarray
    probabilities: np.ndarray
    predicted: np.ndarray
    overlap: np.ndarray
    confusion: np.ndarray
    metrics: Metrics
    tuned_on: int  # How many other rows chose the threshold.
    skipped: Counter[Message]
    errors: np.ndarray  # Every row whose verdict differs from its label, measured or not.

    @property
    def correct(self) -> np.ndarray:
        return self.truth == self.predicted

    @property
    def has_one_label(self) -> bool:
        return _has_one_label(self.confusion)

    @property
    def measured(self) -> np.ndarray | None:
        """(rows,): whether a row is in the figures. None where that is simply each labelled row with a verdict."""
        if not self.tuned_on and not self.skipped[TUNED_ON]:
            return None
        return np.isin(np.arange(len(self.labels.truth)), self.positions)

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
    labels, chosen = results.labels, results.runs[run]
    if labels is None:
        raise THNetError("These rows have no labels to measure against.")
    rule, all_probabilities = chosen.rule, chosen.scores.probabilities
    held_out, skipped = _held_out_rows(results, labels)
    tuning = np.zeros_like(held_out)
    if isinstance(threshold, Goal):
        rule.check_two_way()
        tuning = held_out & results.traits["tuning"]
        is_same = labels.truth[tuning] == rule.positive
        threshold = tune_threshold(is_same, all_probabilities[tuning, rule.positive], threshold)
    rule = rule.adjusted(threshold=threshold, review=review)
    positions = np.flatnonzero(held_out & ~tuning)
    if not len(positions):
        raise THNetError("No labelled row is left to measure. Check the sentence columns, or label more rows.")

    verdicts = rule.decide(all_probabilities)
    truth, probabilities = labels.truth[positions], all_probabilities[positions]
    matrix = confusion(truth, verdicts[positions], len(rule.labels))
    auc = area_under_curve(truth, {label: probabilities[:, label] for label in curve_labels(rule)})
    return Evaluation(
        run=chosen,
        rule=rule,
        labels=labels,
        positions=positions,
        truth=truth,
        probabilities=probabilities,
        predicted=verdicts[positions],
        overlap=results.traits["overlap"][positions],
        confusion=matrix,
        metrics=_measure(matrix, rule, auc),
        tuned_on=int(tuning.sum()),
        skipped=skipped,
        errors=np.flatnonzero(wrong_rows(labels, verdicts)),
    )


def wrong_rows(labels: Labels, verdicts: np.ndarray) -> np.ndarray:
    """(rows,): whether a row has a label and another verdict."""
    return (labels.truth != SKIPPED) & (verdicts != UNSCORED) & (verdicts != labels.truth)


def curve_labels(rule: Rule) -> list[int]:
    """The labels that get a curve and an AUC."""
    return [rule.positive] if rule.two_way else list(range(len(rule.labels)))


def _held_out_rows(results: TableResults, labels: Labels) -> tuple[np.ndarray, Counter[Message]]:
    """(rows,): which rows can be measured; and why the others cannot. They are the same for every model."""
    labelled = labels.truth != SKIPPED
    scored = labelled & np.all([run.scores.scored for run in results.runs], axis=0)
    held_out = scored & ~labels.learnt
    if scored.any() and not held_out.any():
        raise THNetError("The model was tuned on all of these pairs, so they cannot measure it. Use other pairs.")
    left_out = {NOT_SCORED: int((labelled & ~scored).sum()), TUNED_ON: int((scored & ~held_out).sum())}
    return held_out, labels.skipped + Counter(left_out)


def _measure(matrix: np.ndarray, rule: Rule, auc: Estimate | None) -> Metrics:
    metrics = measure(matrix, rule.positive, auc=auc)
    # Where all rows have one label, precision is 0 or 100% whatever the model does.
    return replace(metrics, precision=None, f1=None) if _has_one_label(matrix) else metrics


def _has_one_label(matrix: np.ndarray) -> bool:
    return np.count_nonzero(matrix.sum(axis=1)) == 1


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
        name: _measure(confusion(truth, guess, len(rule.labels)), rule, areas.get(name))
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
