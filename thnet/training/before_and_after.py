"""What a fine-tuning changed on pairs that neither model has seen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thnet.analysis.differences import describe, paired_difference
from thnet.analysis.metrics import Estimate, Metrics, confusion, measure
from thnet.messages import Message
from thnet.model.config import Task
from thnet.records import Record
from thnet.training.examples import Example

TUNED_MODEL = Message("The fine-tuned model")
_CHANGES_KEPT = 200


class ChangedVerdict(NamedTuple):
    first: str
    second: str
    label: int  # The last three are indices into the labels.
    before: int
    after: int


class BeforeAndAfter(Record):
    labels: tuple[str, ...]
    matrices: list[list[list[int]]]  # The confusion matrix before, and after
    mended: int
    broken: int
    changes: list[ChangedVerdict]  # The first of them

    @classmethod
    def of(
        cls, test: Sequence[Example], labels: tuple[str, ...], before: NDArray[np.intp], after: NDArray[np.intp]
    ) -> BeforeAndAfter:
        truth = np.array([example.label for example in test])
        changed = np.flatnonzero(before != after)[:_CHANGES_KEPT]
        return cls(
            labels=labels,
            matrices=[confusion(truth, verdicts, len(labels)).tolist() for verdicts in (before, after)],
            mended=int(np.sum((before != truth) & (after == truth))),
            broken=int(np.sum((before == truth) & (after != truth))),
            changes=[ChangedVerdict(*test[k].pair, test[k].label, int(before[k]), int(after[k])) for k in changed],
        )

    @property
    def pairs(self) -> int:
        return int(np.sum(self.matrices[0]))

    @property
    def metrics(self) -> list[Metrics]:
        """Before, and after."""
        positive = Task("", self.labels).positive
        return [measure(np.array(matrix), positive) for matrix in self.matrices]

    @property
    def difference(self) -> Estimate:
        """The gain in accuracy. Only the pairs that one model alone gets right bear on it."""
        counts = [self.mended, self.broken, self.pairs - self.mended - self.broken]
        return paired_difference(np.repeat([True, False, False], counts), np.repeat([False, True, False], counts))

    def finding(self, starting_model: str) -> Message:
        return describe(TUNED_MODEL, starting_model, self.difference)
