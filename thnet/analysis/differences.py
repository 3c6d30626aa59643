"""The difference in accuracy between two variants on the same test pairs."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t as student

from thnet.analysis.metrics import Estimate
from thnet.messages import Message


def paired_difference(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> Estimate:
    """First less second, with a 95% interval that allows for both the choice of test pairs and the seeds.

    first, second: whether each pair was judged right, (seeds, pairs); the two may have different numbers of seeds.
    Seeds and pairs are crossed random effects. Each part of the variance gets its own t quantile, since
    three seeds say far less about their part than hundreds of pairs do about theirs.
    """
    gaps = first.mean(0) - second.mean(0)
    mean, freedom = float(gaps.mean()), max(len(gaps) - 1, 1)
    # The added 1 keeps the interval open where the two never disagree.
    parts = [((np.square(gaps - mean).sum() + 1) / (len(gaps) * freedom), freedom)]
    if seeded := [side for side in (first, second) if len(side) > 1]:
        parts.append((max(sum(map(_seed_variance, seeded)), 0), sum(len(side) - 1 for side in seeded)))
    margin = float(np.sqrt(sum(student.ppf(0.975, degrees) ** 2 * variance for variance, degrees in parts)))
    return Estimate(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


def _seed_variance(correct: NDArray[np.bool_]) -> float:
    """What the choice of seeds adds to the variance of the mean, beyond the noise that the pairs' part holds."""
    (seeds, pairs), by_seed = correct.shape, correct.mean(1)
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
