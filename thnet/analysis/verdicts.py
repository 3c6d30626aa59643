"""From probabilities to verdicts, and to the columns that a scored table gains."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from thnet.inference.differences import Difference
from thnet.inference.probabilities import decide
from thnet.inference.reasons import reason, why
from thnet.messages import Message, THNetError
from thnet.model.config import Task
from thnet.tables.cells import Cell

UNSCORED = -1
DECIMALS = 4

Differences = tuple[Difference, ...]  # Of one pair


@dataclass(frozen=True)
class Scores:
    probabilities: np.ndarray  # (rows, labels); NaN in a row that could not be scored.
    notes: dict[int, Message]  # By position among the rows.
    kinds: np.ndarray | None = (
        None  # (rows,) of bytes: each pair's main kind of difference. Jobs of format 1 have none.
    )
    differences: Sequence[Differences] | None = None  # Held for a chunk of rows, never for a whole table.

    @property
    def scored(self) -> np.ndarray:
        return ~np.isnan(self.probabilities[:, 0])

    def take(self, positions: np.ndarray) -> Scores:
        """These rows, without their differences."""
        notes = {new: self.notes[old] for new, old in enumerate(positions.tolist()) if old in self.notes}
        return Scores(self.probabilities[positions], notes)


@dataclass(frozen=True)
class Rule:
    """How probabilities become verdicts. With three labels the likeliest wins, and the threshold plays no part.

    A graded task gives a similarity in place of a verdict.
    """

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
    def graded(self) -> bool:
        return self.task.graded

    @property
    def has_threshold(self) -> bool:
        return self.two_way and not self.graded

    @property
    def threshold(self) -> float:
        return self.task.threshold

    def adjusted(self, *, threshold: float | None = None, review: float = 0.0) -> Rule:
        if self.graded and (threshold is not None or review):
            raise THNetError("This task gives a similarity and no verdict, so it has no threshold or review band.")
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
        if self.graded:
            return ["similarity", "note", "reason"]
        each = [] if self.two_way else [f"probability_{label}" for label in self.labels]
        return ["prediction", "probability", *each, *(["review"] if self.review else []), "note", "reason"]

    def cells(self, scores: Scores) -> Iterator[tuple[Cell, ...]]:
        """Each row's cells under `columns`."""
        probabilities, count = scores.probabilities, len(scores.probabilities)
        columns: list[Sequence[Cell]] = [] if self.graded else [self.predictions(probabilities)]
        shown_labels = [self.positive] if self.two_way else [self.positive, *range(len(self.labels))]
        for label in shown_labels:
            rounded = probabilities[:, label].round(DECIMALS).tolist()
            columns.append([None if math.isnan(value) else value for value in rounded])
        if self.review:
            columns.append(["review" if needed else None for needed in self.needs_review(probabilities)])
        columns.append([_text(scores.notes.get(position)) for position in range(count)])
        columns.append([_text(line) for line in self.reasons(scores)])
        return zip(*columns, strict=True)

    def predictions(self, probabilities: np.ndarray) -> list[str | None]:
        return [None if verdict == UNSCORED else self.labels[verdict] for verdict in self.decide(probabilities)]

    def reasons(self, scores: Scores) -> list[Message | None]:
        """Worded for the verdict under this rule, which need not be the model's own."""
        if scores.differences is None:
            return [None] * len(scores.probabilities)
        rows = zip(scores.differences, self.predictions(scores.probabilities), strict=True)
        word = why if self.graded else reason  # A similarity has no verdict to open the line with.
        return [word(differences, prediction) if prediction else None for differences, prediction in rows]


def _text(message: Message | None) -> str | None:
    return str(message) if message else None
