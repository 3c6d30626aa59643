"""Graded labels: numbers on any scale that say how close two sentences are."""

from __future__ import annotations

import math
from dataclasses import replace

from thnet.messages import THNetError
from thnet.tables import names
from thnet.tables.columns import Choice, PairColumns, find_pair_columns, named
from thnet.tables.labels import UNLABELLED, parse_label
from thnet.tables.reader import Row, Table

_CLASSES = {"same": 1.0, "different": 0.0, UNLABELLED: math.nan}


def find_graded_columns(
    table: Table, *, first: Choice = None, second: Choice = None, label: Choice = None
) -> PairColumns:
    """As for labels, but the column may also be called a score. A file with no header has it third."""
    columns = find_pair_columns(table, first=first, second=second, label=label)
    others = [index for index in range(len(table.columns)) if index not in (columns.first, columns.second)]
    candidates = named(table, names.GRADE) if table.header else others
    if columns.label is None and len(candidates) == 1:
        return replace(columns, label=candidates[0])
    return find_pair_columns(table, first=first, second=second, label=label, need_label=True)


def read_grade(row: Row, column: int, table: Table) -> float:
    """NaN for a row that has none."""
    text = row.text(column).strip()
    if row.fault:
        return math.nan
    if (label := parse_label(text)) in _CLASSES:
        return _CLASSES[label]
    try:
        return float(text)
    except ValueError:
        raise THNetError(
            "Row {row} of {file} has the grade “{grade}”. Use numbers such as 3.5, or leave the cell blank.",
            row=row.number,
            file=table.name,
            grade=text[:40],
        ) from None
