"""Scoring a table of pairs, a chunk at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from thnet.analysis.verdicts import Differences, Rule, Scores
from thnet.chunks import chunks
from thnet.inference.reasons import main_kind
from thnet.tables.cells import Cell
from thnet.tables.columns import PairColumns
from thnet.tables.reader import Row, Table
from thnet.tables.writer import extend_header, write_table

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher

CHUNK_ROWS, CHUNK_CELLS = 10_000, 500_000


def row_chunks(table: Table, size: int = CHUNK_ROWS) -> Iterator[list[Row]]:
    """The table's rows, fewer at a time if they are wide."""
    return chunks(table.rows(), min(size, CHUNK_CELLS // len(table.columns)))


def sentence_pairs(rows: list[Row], columns: PairColumns) -> list[tuple[str, str]]:
    return [(row.text(columns.first), row.text(columns.second)) for row in rows]


def score_rows(matcher: Matcher, rows: list[Row], columns: PairColumns) -> Scores:
    labels = matcher.task.labels
    probabilities, notes = np.full((len(rows), len(labels)), np.nan), {}
    kinds = [""] * len(rows)
    differences: list[Differences] = [()] * len(rows)
    for position, (row, score) in enumerate(zip(rows, matcher.score(sentence_pairs(rows, columns)), strict=True)):
        if note := row.fault_in(columns.first, columns.second) or (score.note.message if score.note else None):
            notes[position] = note
        else:
            probabilities[position] = [score.probabilities[label] for label in labels]
            kinds[position], differences[position] = main_kind(score.differences), score.differences
    return Scores(probabilities, notes, np.array(kinds, np.bytes_), differences)


def score_table(
    matcher: Matcher,
    table: Table,
    columns: PairColumns,
    output: Path,
    *,
    rule: Rule | None = None,
    progress: Callable[[int], object] = lambda rows: None,
) -> Counter[str | None]:
    """Write every row with its verdict, and count the verdicts; None counts the rows that could not be scored.

    progress: called with the number of rows that each chunk adds.
    """
    rule = rule or Rule(matcher.task)
    counts: Counter[str | None] = Counter()

    def scored() -> Iterator[tuple[Row, Sequence[Cell]]]:
        for rows in row_chunks(table):
            scores = score_rows(matcher, rows, columns)
            predictions = rule.predictions(scores.probabilities)
            counts.update("scored" if rule.graded and prediction else prediction for prediction in predictions)
            yield from zip(rows, rule.cells(scores), strict=True)
            progress(len(rows))

    write_scored(output, table, columns, rule.columns, scored())
    return counts


def write_scored(
    output: Path, table: Table, columns: PairColumns, added: list[str], scored: Iterable[tuple[Row, Sequence[Cell]]]
) -> None:
    """Write each row, followed by its cells for the columns `added`."""
    header = extend_header(input_names(table, columns), added)
    numeric = [name for name in header[len(table.columns) :] if "probability" in name or "similarity" in name]
    write_table(output, header, ([*row.cells, *cells] for row, cells in scored), like=table, numeric=numeric)


def input_names(table: Table, columns: PairColumns) -> list[str]:
    """The table's own header. If it has none, names that let the output be read back in the same way."""
    roles = {columns.first: "sentence1", columns.second: "sentence2", columns.label: "label"}
    return table.header or [roles.get(index, name) for index, name in enumerate(table.columns)]
