"""From evidence to one probability that an entry is right.

It is the chance that the right entry is on the shortlist at all, times the entry's share among those on it. Both are
logistic models of the signals. Their weights start from those that suit FAQs at large, and move as far as an FAQ's
trials on itself give reason to: broad intents come to trust the classifier, and narrow entries the pair network.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import entr, expit, log_softmax, softmax

from thnet.analysis.faq.evidence import SHORTLIST, SIGNALS, Evidence
from thnet.analysis.faq.trials import OUTSIDE
from thnet.analysis.shortlist import UNREAD

OUTSIDE_SHARE = 0.2  # Of the questions, those that are expected to have no entry.
RANKING_STIFFNESS, GATE_STIFFNESS = 10.0, 2.0  # About how many questions it takes to move the weights.
# The usual value and spread of each of the SIGNALS at a question's best entry, and then of the doubt between entries.
_USUAL, _SPREAD = np.array([0.45, 0.0, 0.7, 0.3, 0.7]), np.array([0.2, 2.5, 0.15, 0.2, 0.6])
# A ruled-out entry still takes a share, less this, or what is near it alone would go to an unrelated entry.
_RULED_OUT, _NEVER = -4.0, -1e4


@dataclass(frozen=True)
class Calibration:
    ranking: np.ndarray  # (SIGNALS,)
    gate: np.ndarray  # (SIGNALS + 2,): the weights of `_gate_inputs`.

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        """(questions, places). An entry that has the question among its phrasings is right."""
        shares = self._shares(evidence)
        listed = expit(_gate_inputs(evidence, shares) @ self.gate)
        asked_before = evidence.identical.any(1, keepdims=True)
        return np.where(asked_before, evidence.identical, listed[:, None] * shares * evidence.eligible)

    def adapted(self, evidence: Evidence, right: np.ndarray, weights: np.ndarray | None = None) -> Calibration:
        """These weights, moved by questions with known entries. right: (questions,), an entry or OUTSIDE."""
        weights = _question_weights(right) if weights is None else weights
        weights = np.where(evidence.identical.any(1), 0, weights)  # Those are answered without the weights.
        is_right = (evidence.entries == right[:, None]) & evidence.eligible
        listed = is_right.any(1)
        ranking = _fit_ranking(evidence.take(listed), is_right[listed], weights[listed], self.ranking)
        inputs = _gate_inputs(evidence, Calibration(ranking, self.gate)._shares(evidence))
        return Calibration(ranking, _fit_gate(inputs, listed, weights, self.gate))

    def _shares(self, evidence: Evidence) -> np.ndarray:
        return softmax(_standard(evidence) @ self.ranking + _fixed_merits(evidence), axis=1)


# From `python -m benchmarks.faq_prior`.
PRIOR = Calibration(ranking=np.array([1.81, 1.58, -0.73, -0.27]), gate=np.array([0.76, 0.95, 0.2, -0.46, -0.07, 2.33]))


def _question_weights(right: np.ndarray) -> np.ndarray:
    """1 for a question with an entry. Those without count for OUTSIDE_SHARE of the whole, however many they are."""
    outside = right == OUTSIDE
    outside_total = (~outside).sum() * OUTSIDE_SHARE / (1 - OUTSIDE_SHARE)
    return np.where(outside, outside_total / max(outside.sum(), 1), 1.0)


def _standard(evidence: Evidence) -> np.ndarray:
    return (evidence.signals - _USUAL[:-1]) / _SPREAD[:-1]


def _fixed_merits(evidence: Evidence) -> np.ndarray:
    """What counts the same in every FAQ. Among near copies of a question, the last hundredths of cosine decide."""
    nearness = -2 * np.log(1.02 - evidence.signals[..., SIGNALS.index("vector")])
    judged = (evidence.entries != UNREAD) & (np.arange(evidence.entries.shape[1]) < SHORTLIST)
    return nearness + np.select([evidence.eligible, judged], [0, _RULED_OUT], _NEVER)


def _gate_inputs(evidence: Evidence, shares: np.ndarray) -> np.ndarray:
    """The signals of the likeliest entries, the doubt between them, and a constant."""
    signals = np.einsum("qp,qps->qs", shares, _standard(evidence))
    doubt = (entr(shares).sum(1) - _USUAL[-1]) / _SPREAD[-1]
    return np.column_stack([signals, doubt, np.ones(len(doubt))])


def _fit_ranking(evidence: Evidence, is_right: np.ndarray, weights: np.ndarray, start: np.ndarray) -> np.ndarray:
    signals, fixed = _standard(evidence), _fixed_merits(evidence)

    def loss(ranking: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(signals @ ranking + fixed, axis=1)
        errors = weights[:, None] * (np.exp(logs) - is_right)
        return -weights @ (logs * is_right).sum(1), np.einsum("qp,qps->s", errors, signals)

    return _minimise_near(start, loss, RANKING_STIFFNESS) if len(weights) else start


def _fit_gate(inputs: np.ndarray, listed: np.ndarray, weights: np.ndarray, start: np.ndarray) -> np.ndarray:
    def loss(gate: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ gate
        return weights @ (np.logaddexp(0, logits) - listed * logits), inputs.T @ (weights * (expit(logits) - listed))

    return _minimise_near(start, loss, GATE_STIFFNESS)


def _minimise_near(
    start: np.ndarray, loss: Callable[[np.ndarray], tuple[float, np.ndarray]], stiffness: float
) -> np.ndarray:
    """The least of `loss`, which also gives its gradient, under a normal prior around `start`."""

    def total(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss(weights)
        moved = weights - start
        return value + stiffness * (moved @ moved) / 2, gradient + stiffness * moved

    return minimize(total, start, jac=True, method="L-BFGS-B").x
