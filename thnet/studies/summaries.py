"""Each variant's runs taken together: the mean and spread over seeds, and the difference from another variant."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, stdev

import numpy as np
from numpy.typing import NDArray

from thnet.analysis.differences import describe, paired_difference
from thnet.analysis.metrics import Estimate
from thnet.messages import Message
from thnet.studies.catalogue import WITH, Variant, full_name
from thnet.studies.runs import RunResult

BANDS = {
    (1, 15): Message("1-15 characters"),
    (16, 50): Message("16-50 characters"),
    (51, 10**6): Message("Over 50 characters"),
}
_LEAST_IN_BAND = 10

Finished = Mapping[str, Mapping[int, RunResult]]  # By variant's key, then by seed


@dataclass(frozen=True)
class VariantSummary:
    key: str
    title: Message | str
    group: Message | str
    accuracies: list[float]  # Of each seed
    f1: float | None  # None for a part of the test pairs
    test_pairs: int
    parameters: int
    seconds: float  # Of one run
    against: Message | str = ""
    difference: Estimate | None = None

    @property
    def accuracy(self) -> float:
        return fmean(self.accuracies)

    @property
    def spread(self) -> float | None:
        """The standard deviation over seeds."""
        return stdev(self.accuracies) if len(self.accuracies) > 1 else None

    @property
    def name(self) -> Message | str:
        return full_name(self.title, self.group)

    @property
    def sentence(self) -> Message | None:
        return describe(self.name, self.against, self.difference) if self.difference else None


def correct_by_seed(runs: Mapping[int, RunResult]) -> NDArray[np.bool_]:
    """(seeds, test pairs)"""
    return np.array([run.correct for run in runs.values()])


def summarise(
    variants: Iterable[Variant], finished: Finished, inside: NDArray[np.bool_] | None = None
) -> list[VariantSummary]:
    """Of the variants that have a finished run. inside: the test pairs to count, if not all."""
    by_key = {variant.key: variant for variant in variants if finished.get(variant.key)}
    counted = slice(None) if inside is None else inside
    correct = {key: correct_by_seed(finished[key])[:, counted] for key in by_key}
    summaries = []
    for key, variant in by_key.items():
        runs = list(finished[key].values())
        rival = by_key.get(variant.against or "")
        summary = VariantSummary(
            key,
            variant.title,
            variant.group,
            accuracies=correct[key].mean(1).tolist(),
            f1=fmean(run.f1 for run in runs) if inside is None else None,
            test_pairs=correct[key].shape[1],
            parameters=runs[0].parameters,
            seconds=fmean(run.seconds for run in runs),
            against=rival.title if rival else "",
            difference=paired_difference(correct[key], correct[rival.key]) if rival else None,
        )
        summaries.append(summary)
    return summaries


def by_length(variants: Sequence[Variant], finished: Finished, lengths: Sequence[int]) -> list[VariantSummary]:
    """The same runs, counted on the test pairs of each band. A band with under ten pairs is left out."""
    sizes = np.array(lengths)
    summaries = []
    for (shortest, longest), band in BANDS.items():
        inside = (shortest <= sizes) & (sizes <= longest)
        if inside.sum() >= _LEAST_IN_BAND:
            summaries += [replace(summary, group=band) for summary in summarise(variants, finished, inside)]
    return summaries or summarise(variants, finished)


def by_size(variants: Sequence[Variant], finished: Finished) -> list[VariantSummary]:
    """With HowNet: each size against the next smaller one, and then the largest against the smallest."""
    sizes = [
        replace(variant, title=variant.group, group="", against=None)
        for variant in variants
        if variant.title == WITH and finished.get(variant.key)
    ]
    compared = list(pairwise(sizes))
    if len(sizes) > 2:
        compared.append((sizes[0], sizes[-1]))
    return [summarise([replace(larger, against=smaller.key), smaller], finished)[0] for smaller, larger in compared]
