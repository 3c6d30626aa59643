"""A finished match, and a finished check of an FAQ: all that their pages and reports show."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from thnet.analysis.faq.checking import Finding
from thnet.analysis.faq.measuring import FaqMeasurement
from thnet.analysis.faq.trials import OUTSIDE
from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import Hits
from thnet.analysis.shortlist import UNREAD
from thnet.messages import Message
from thnet.tables.faq import FaqTable


@dataclass(frozen=True)
class MatchedQuestions:
    questions: SentenceList
    faq: FaqTable
    hits: Hits
    measurement: FaqMeasurement | None  # If the questions came with their right entries.
    warnings: list[Message]
    pairwise: bool = False  # As release 1.1.0 matched: by each pair's probability, which need not fall with rank.

    def unanswered(self, threshold: float) -> np.ndarray:
        """Whether each question could be read, and has no match."""
        return ~self.hits.matched(threshold) & (self.hits.entries[:, 0] != UNREAD)

    def mistaken(self, threshold: float) -> np.ndarray:
        """Whether each question gets a wrong match, or none although an entry answers it."""
        mistaken = np.zeros(len(self.hits.entries), bool)
        if self.measurement:
            inside, first = self.measurement.right != OUTSIDE, self.measurement.ranks == 0
            mistaken[self._measured] = np.where(self.hits.matched(threshold)[self._measured], ~first, inside)
        return mistaken

    @cached_property
    def right_entries(self) -> dict[int, int]:
        """Of each question that was measured, by its position: its right entry, or OUTSIDE."""
        right = self.measurement.right.tolist() if self.measurement else []
        return dict(zip(self._measured.tolist(), right, strict=True))

    def answers(self, threshold: float) -> tuple[np.ndarray, np.ndarray]:
        """Each question's first entry that reaches the threshold, or else its closest, and its probability."""
        ranks = (self.hits.probabilities >= threshold).argmax(1)
        questions = np.arange(len(ranks))
        return self.hits.entries[questions, ranks], self.hits.probabilities[questions, ranks]

    @property
    def _measured(self) -> np.ndarray:
        """The positions of the measurement's questions. Those that the model was tuned on are not among them."""
        if self.measurement is None:
            return np.zeros(0, int)
        return np.delete(np.arange(len(self.hits.entries)), self.measurement.tuned_on)


@dataclass(frozen=True)
class CheckedFaq:
    faq: FaqTable
    findings: list[Finding]
    measurement: FaqMeasurement | None  # On its own phrasings. If there is none, a warning says why.
    warnings: list[Message]
