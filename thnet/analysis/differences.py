"""The one test of a difference in accuracy: between two models, or two variants of a study, on the same pairs."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from scipy.stats import t as student

from thnet.analysis.metrics import Estimate
from thnet.messages import Message

_TAIL = 0.025
_FEWEST_DISAGREEMENTS = 3  # Seeing none in a sample still leaves room for about three.


def paired_difference(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> Estimate:
    """First less second, with a 95% interval that allows for both the choice of test pairs and the seeds.

    first, second: whether each pair was judged right: (pairs,), or (seeds, pairs) with any number of seeds a side.
    With one run a side, the interval leaves out zero exactly when McNemar's exact test is significant at 5%.
    """
    first, second = np.atleast_2d(first, second)
    gaps = first.mean(0) - second.mean(0)
    mean = float(gaps.mean())
    margin = math.hypot(_pairs_margin(gaps), _seeds_margin(first, second))
    return Estimate(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


def _pairs_margin(gaps: NDArray[np.float64]) -> float:
    """The lead that chance can give, if each pair that the two disagree on goes either way by the toss of a coin."""
    # Where only some seeds disagree, the pair counts by its share of the variance.
    disagreements = max(round(float(np.square(gaps).sum())), _FEWEST_DISAGREEMENTS)
    fewest_wins = int(binom.ppf(_TAIL, disagreements, 0.5))
    widest_lead = disagreements - 2 * fewest_wins
    return (widest_lead + 1) / len(gaps)  # Leads come in steps of two, and the margin lies between two of them.


def _seeds_margin(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """A t quantile of its own, since three seeds say far less about their part than hundreds of pairs about theirs."""
    seeded = [side for side in (first, second) if len(side) > 1]
    if not seeded:
        return 0.0
    variance = max(sum(_seed_variance(side) for side in seeded), 0)
    freedom = sum(len(side) - 1 for side in seeded)
    return float(student.ppf(1 - _TAIL, freedom)) * math.sqrt(variance)


def _seed_variance(correct: NDArray[np.bool_]) -> float:
    """What the choice of seeds adds to the variance of the mean, beyond the noise that the pairs' part holds."""
    seeds, pairs = correct.shape
    by_seed = correct.mean(1)
    noise = np.square(correct - correct.mean(0) - by_seed[:, None] + by_seed.mean()).sum()
    return float(by_seed.var(ddof=1) - noise / ((seeds - 1) * max(pairs - 1, 1) * pairs)) / seeds


def is_measurable(difference: Estimate) -> bool:
    return difference.low > 0 or difference.high < 0


def verdict(difference: Estimate) -> Message:
    if not is_measurable(difference):
        return Message("no measurable difference")
    return Message("more accurate") if difference.value > 0 else Message("less accurate")


def describe(first: Message | str, second: Message | str, difference: Estimate) -> Message:
    points = Message(
        "{value:+.1f} points; 95% interval {low:+.1f} to {high:+.1f}",
        **{name: 100 * share for name, share in vars(difference).items()},
    )
    values = {"first": first, "second": second, "points": points}
    if not is_measurable(difference):
        return Message("There is no measurable difference between “{first}” and “{second}” ({points}).", **values)
    if difference.value > 0:
        return Message("“{first}” is more accurate than “{second}” ({points}).", **values)
    return Message("“{first}” is less accurate than “{second}” ({points}).", **values)
