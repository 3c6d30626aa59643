"""The difference in accuracy between two variants on the same test pairs."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t as student

from thnet.analysis.metrics import Estimate
from thnet.messages import Message


def paired_difference(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> Estimate:
    """First less second, with a 95% interval that allows for both the choice of test pairs and the seeds.

    first, second: whether each pair was judged right, (seeds, pairs), or (1, pairs) for a model without a seed.
    Seeds and pairs are crossed random effects; the degrees of freedom are Satterthwaite's.
    """
    gaps = first.astype(float) - second
    (seeds, pairs), mean = gaps.shape, float(gaps.mean())
    by_pair, by_seed = gaps.mean(0), gaps.mean(1)
    # The added 1 keeps the interval open where the two never disagree.
    of_pairs = (np.square(by_pair - mean).sum() + 1) / (pairs * max(pairs - 1, 1))
    of_seeds, freedom = 0.0, max(pairs - 1, 1)
    if seeds > 1 and pairs > 1:
        noise = np.square(gaps - by_pair - by_seed[:, None] + mean).sum() / ((seeds - 1) * (pairs - 1))
        of_seeds = max(by_seed.var(ddof=1) - noise / pairs, 0) / seeds  # `of_pairs` already holds the noise.
        freedom = (of_pairs + of_seeds) ** 2 / (of_pairs**2 / (pairs - 1) + of_seeds**2 / (seeds - 1))
    margin = float(student.ppf(0.975, freedom) * np.sqrt(of_pairs + of_seeds))
    return Estimate(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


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
