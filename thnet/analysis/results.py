"""A whole table's scores under one or two models, with its labels: what evaluation and the Batch page work from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from thnet.analysis.scoring import row_chunks, score_rows, sentence_pairs
from thnet.analysis.traits import describe_pairs
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.analysis.verdicts import Rule, Scores
from thnet.messages import Message, THNetError
from thnet.tables.columns import PairColumns
from thnet.tables.pairs import LabelReader
from thnet.tables.reader import Row, Table

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher

CHUNK_ROWS = 2_000  # Small enough for progress to move every few seconds.


@dataclass(frozen=True)
class ModelScores:
    """One model's scores for every row."""

    model: str
    rule: Rule
    scores: Scores
    lexicon: str | None = None  # None is the model's own.

    @property
    def name(self) -> str:
        return f"{self.model} · {self.rule.task.name}"

    @property
    def has_reasons(self) -> bool:
        return self.scores.kinds is not None


@dataclass(frozen=True)
class Labels:
    column: str  # Its name
    truth: np.ndarray  # (rows,): an index into the task's labels, or SKIPPED.
    skipped: Counter[Message]
    learnt: np.ndarray  # (rows,): whether one of the models was tuned on the pair.
    caution: Message | None = None  # Why `learnt` may be incomplete


@dataclass(frozen=True)
class TableResults:
    numbers: np.ndarray  # (rows,): each row's number in the file.
    runs: list[ModelScores]  # The model, and any that it is compared with.
    labels: Labels | None
    traits: np.ndarray  # (rows,) of TRAITS; empty without labels.


def fitting_task(matcher: Matcher, table: Table, columns: PairColumns) -> Matcher:
    """`matcher`, turned to another of its tasks if only that one can give the labels that the table starts with."""
    if columns.label is None:
        return matcher
    reader = LabelReader(table, columns)
    for row in table.sample:
        reader.read(row)
    return matcher.with_labels(reader.labels)


def read_labels(table: Table, columns: PairColumns, matchers: Sequence[Matcher]) -> Labels:
    reader = LabelReader(table, columns)
    tuned = TunedPairs.of(*(matcher.checkpoint for matcher in matchers))
    truth, learnt = [], []
    for rows in row_chunks(table):
        truth.append(np.array([reader.read(row) for row in rows], np.int8))
        learnt.append(tuned.holds(sentence_pairs(rows, columns)))
    reader.check_any()
    check_labels(matchers[0], reader.labels)
    assert columns.label is not None  # The reader has checked it.
    name = table.columns[columns.label]
    return Labels(name, np.concatenate(truth), reader.skipped, np.concatenate(learnt), tuned.caution)


def check_labels(matcher: Matcher, labels: Sequence[str]) -> None:
    if tuple(matcher.task.labels) != tuple(labels):
        raise THNetError(
            "The task {task} of {model} answers {answers}, but {labels} are needed. Choose another task or model.",
            task=matcher.task.name,
            model=matcher.name,
            answers="/".join(matcher.task.labels),
            labels="/".join(labels),
        )


def collect_results(
    matchers: Sequence[Matcher],
    table: Table,
    columns: PairColumns,
    labels: Labels | None,
    *,
    score: Callable[[Matcher, list[Row], PairColumns], Scores] = score_rows,
    progress: Callable[[int], object] = lambda rows: None,
) -> TableResults:
    """progress: called with the number of rows that each chunk adds."""
    for rival in matchers[1:]:
        check_labels(rival, matchers[0].task.labels)
    numbers, traits = [], [describe_pairs(matchers[0], [])]
    parts: list[list[Scores]] = [[] for _ in matchers]
    for rows in row_chunks(table, CHUNK_ROWS):
        numbers.append(np.array([row.number for row in rows]))
        for matcher, scored in zip(matchers, parts, strict=True):
            scored.append(replace(score(matcher, rows, columns), differences=None))
        if labels:
            traits.append(describe_pairs(matchers[0], sentence_pairs(rows, columns)))
        progress(len(rows))
    runs = [
        ModelScores(matcher.name, Rule(matcher.task), _join(scored), _other_lexicon(matcher))
        for matcher, scored in zip(matchers, parts, strict=True)
    ]
    return TableResults(np.concatenate(numbers), runs, labels, np.concatenate(traits))


def _other_lexicon(matcher: Matcher) -> str | None:
    return None if matcher.lexicon.checksum == matcher.checkpoint.lexicon_checksum else matcher.lexicon.name


def _join(parts: list[Scores]) -> Scores:
    notes, start = {}, 0
    for part in parts:
        notes.update({start + position: note for position, note in part.notes.items()})
        start += len(part.probabilities)
    kinds = np.concatenate([part.kinds for part in parts if part.kinds is not None])
    return Scores(np.concatenate([part.probabilities for part in parts]), notes, kinds)
