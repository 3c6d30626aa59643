"""From probabilities to verdicts, and to the columns that a scored table gains."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from thnet.inference.probabilities import decide
from thnet.messages import Message, THNetError
from thnet.model.config import Task
from thnet.tables.cells import Cell

UNSCORED = -1
DECIMALS = 4


@dataclass(frozen=True)
class Scores:
    probabilities: np.ndarray  # (rows, labels); NaN in a row that could not be scored.
    notes: dict[int, Message]  # By position among the rows.

    @property
    def scored(self) -> np.ndarray:
        return ~np.isnan(self.probabilities[:, 0])

    def take(self, positions: np.ndarray) -> Scores:
        notes = {new: self.notes[old] for new, old in enumerate(positions.tolist()) if old in self.notes}
        return Scores(self.probabilities[positions], notes)


@dataclass(frozen=True)
class Rule:
    """How probabilities become verdicts. With three labels the likeliest wins, and the threshold plays no part."""

    task: Task
    review: float = 0.0  # A row whose margin is below this goes to a person.

    @property
    def labels(self) -> tuple[str, ...]:
        return self.task.labels

    @property
    def positive(self) -> int:
        return self.task.positive

    @property
    def two_way(self) -> bool:
        return self.task.two_way

    @property
    def threshold(self) -> float:
        return self.task.threshold

    def adjusted(self, *, threshold: float | None = None, review: float = 0.0) -> Rule:
        if threshold is None:
            return Rule(self.task, review)
        self.check_two_way()
        return Rule(replace(self.task, threshold=threshold), review)

    def check_two_way(self) -> None:
        if not self.two_way:
            raise THNetError("A three-way task has no threshold: its likeliest label wins.")

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Each row's index into `labels`, or `UNSCORED`."""
        return np.where(np.isnan(probabilities[:, 0]), UNSCORED, decide(probabilities, self.task))

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        """How far each row's probability would have to move for its verdict to change."""
        if self.two_way:
            return np.abs(probabilities[:, self.positive] - self.threshold)
        ordered = np.sort(probabilities, axis=1)
        return (ordered[:, -1] - ordered[:, -2]) / 2

    def needs_review(self, probabilities: np.ndarray) -> np.ndarray:
        return self.margin(probabilities) < self.review

    @property
    def columns(self) -> list[str]:
        each = [] if self.two_way else [f"probability_{label}" for label in self.labels]
        return ["prediction", "probability", *each, *(["review"] if self.review else []), "note"]

    def cells(self, scores: Scores) -> Iterator[tuple[Cell, ...]]:
        """Each row's cells under `columns`."""
        probabilities = scores.probabilities
        shown = probabilities[:, [self.positive, *([] if self.two_way else range(len(self.labels)))]].round(DECIMALS)
        columns = [np.array([*self.labels, None])[self.decide(probabilities)].tolist()]
        columns += np.where(np.isnan(shown), np.array(None), shown).T.tolist()
        if self.review:
            columns.append(["review" if needed else None for needed in self.needs_review(probabilities)])
        notes: list[str | None] = [None] * len(probabilities)
        for position, note in scores.notes.items():
            notes[position] = str(note)
        return zip(*columns, notes, strict=True)
