"""What a fine-tuning changed on pairs or phrasings that neither model has seen."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from thnet.analysis.differences import describe, paired_difference
from thnet.analysis.faq.measuring import FIGURE_TITLES
from thnet.analysis.metrics import Estimate, confusion, measure
from thnet.analysis.retrieval import Hits
from thnet.messages import Message
from thnet.model.config import Task
from thnet.records import Record
from thnet.training.examples import Example

if TYPE_CHECKING:
    from thnet.training.faq_pairs import Phrasing

TUNED_MODEL = Message("The fine-tuned model")
ACCURACY, F1 = Message("Accuracy"), Message("F1")
_CHANGES_KEPT = 200

NamedShares = dict[Message, float | None]


@dataclass(frozen=True)
class Forgetting:
    """Of everyday pairs that the starting model got right, and that were not replayed."""

    known: int
    lost: list[tuple[str, str, int]]  # The sentences and their label
    contradicted: int  # Everyday pairs that were neither guarded nor counted

    @property
    def sentences(self) -> list[Message]:
        sentences = [
            Message(
                "Everyday pairs that the starting model got right, and that are now wrong: {lost} of {known}.",
                known=self.known,
                lost=len(self.lost),
            )
        ]
        if self.contradicted:
            sentences.append(
                Message(
                    "Your labels go against {count} others, which are neither guarded nor counted.",
                    count=self.contradicted,
                )
            )
        return sentences


class BeforeAndAfter(Record, ABC):
    mended: int
    broken: int
    forgetting: Forgetting | None = None

    @property
    @abstractmethod
    def tested(self) -> int: ...

    @property
    @abstractmethod
    def measured_on(self) -> Message: ...

    @property
    @abstractmethod
    def figures(self) -> list[NamedShares]:
        """Before, and after."""

    @property
    def turnover(self) -> Message:
        return Message("Now right: {mended:,}. Now wrong: {broken:,}.", mended=self.mended, broken=self.broken)

    @property
    def difference(self) -> Estimate:
        """The gain in accuracy. Only what one model alone gets right bears on it."""
        counts = [self.mended, self.broken, self.tested - self.mended - self.broken]
        return paired_difference(np.repeat([True, False, False], counts), np.repeat([False, True, False], counts))

    def finding(self, starting_model: str) -> Message:
        return describe(TUNED_MODEL, starting_model, self.difference)


class ChangedVerdict(NamedTuple):
    first: str
    second: str
    label: int  # The last three are indices into the labels.
    before: int
    after: int


class VerdictChange(BeforeAndAfter):
    """On held-out pairs."""

    labels: tuple[str, ...]
    matrices: list[list[list[int]]]  # The confusion matrix before, and after
    changes: list[ChangedVerdict]  # The first of them

    @classmethod
    def of(
        cls,
        test: Sequence[Example],
        labels: tuple[str, ...],
        before: NDArray[np.intp],
        after: NDArray[np.intp],
        forgetting: Forgetting | None,
    ) -> VerdictChange:
        truth = np.array([example.label for example in test])
        changed = np.flatnonzero(before != after)[:_CHANGES_KEPT]
        return cls(
            mended=int(np.sum((before != truth) & (after == truth))),
            broken=int(np.sum((before == truth) & (after != truth))),
            forgetting=forgetting,
            labels=labels,
            matrices=[confusion(truth, verdicts, len(labels)).tolist() for verdicts in (before, after)],
            changes=[
                ChangedVerdict(test[k].first, test[k].second, test[k].label, int(before[k]), int(after[k]))
                for k in changed
            ],
        )

    @property
    def tested(self) -> int:
        return int(np.sum(self.matrices[0]))

    @property
    def measured_on(self) -> Message:
        return Message("On {count:,} pairs that were held out of training.", count=self.tested)

    @property
    def figures(self) -> list[NamedShares]:
        return [self._figures_of(np.array(matrix)) for matrix in self.matrices]

    def _figures_of(self, matrix: NDArray[np.intp]) -> NamedShares:
        metrics = measure(matrix, Task("", self.labels).positive)
        estimates = {
            ACCURACY: metrics.accuracy,
            Message("Precision"): metrics.precision,
            Message("Recall"): metrics.recall,
            F1: metrics.f1,
        }
        return {title: estimate.value if estimate else None for title, estimate in estimates.items()}


class ChangedMatch(NamedTuple):
    phrasing: str
    right: str  # The last three name entries.
    before: str
    after: str


class FaqChange(BeforeAndAfter):
    """On held-out phrasings, which are right if their own entry comes first."""

    phrasings: int
    shares: list[dict[str, float]]  # Before, and after; by the keys of `FIGURE_TITLES`
    changes: list[ChangedMatch]  # The first of them

    @classmethod
    def of(
        cls, test: Sequence[Phrasing], names: Sequence[str], before: Hits, after: Hits, forgetting: Forgetting | None
    ) -> FaqChange:
        """names: of the FAQ's entries."""
        right = np.array([phrasing.entry for phrasing in test])
        old, new = before.entries[:, 0], after.entries[:, 0]
        changed = np.flatnonzero(old != new)[:_CHANGES_KEPT]
        return cls(
            mended=int(np.sum((old != right) & (new == right))),
            broken=int(np.sum((old == right) & (new != right))),
            forgetting=forgetting,
            phrasings=len(test),
            shares=[_shares(hits, right) for hits in (before, after)],
            changes=[ChangedMatch(test[k].text, names[right[k]], names[old[k]], names[new[k]]) for k in changed],
        )

    @property
    def tested(self) -> int:
        return self.phrasings

    @property
    def measured_on(self) -> Message:
        return Message("On {count:,} held-out phrasings, each matched against the rest of the FAQ.", count=self.tested)

    @property
    def figures(self) -> list[NamedShares]:
        return [{FIGURE_TITLES[name]: share for name, share in shares.items()} for shares in self.shares]


def _shares(hits: Hits, right: NDArray[np.intp]) -> dict[str, float]:
    found = hits.entries == right[:, None]
    return {
        "top1": float(found[:, 0].mean()),
        "top3": float(found.any(1).mean()),
        "answered_right": float((found[:, 0] & hits.matched()).mean()),
    }
