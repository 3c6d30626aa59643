"""Labelled pairs, for training and evaluation."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from thnet.messages import Message, THNetError
from thnet.tables.columns import Choice, PairColumns, find_pair_columns
from thnet.tables.labels import THREE_WAY, TWO_WAY, UNLABELLED, parse_label
from thnet.tables.reader import Row, Table, open_table

SKIPPED = -1
EMPTY = Message("an empty sentence")
PLACEHOLDER = Message("the placeholder NS for a sentence")
NO_LABEL = Message("no label")
MISALIGNED = Message("more cells than columns")


class Pair(NamedTuple):
    first: str
    second: str
    label: int  # An index into `LabelledPairs.labels`.


@dataclass
class LabelledPairs:
    pairs: list[Pair]
    labels: tuple[str, ...]  # TWO_WAY or THREE_WAY
    skipped: Counter[Message] = field(default_factory=Counter)  # Rows left out, by what they have.


def read_pairs(
    path: Path | str,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    first: Choice = None,
    second: Choice = None,
    label: Choice = None,
    name: str | None = None,
) -> LabelledPairs:
    """Every row of a file that has two sentences and a label."""
    table = open_table(path, sheet=sheet, header=header, delimiter=delimiter, name=name)
    return pairs_of(table, find_pair_columns(table, first=first, second=second, label=label, need_label=True))


def pairs_of(table: Table, columns: PairColumns) -> LabelledPairs:
    reader = LabelReader(table, columns)
    pairs = [
        Pair(row.text(columns.first), row.text(columns.second), label)
        for row in table.rows()
        if (label := reader.read(row)) != SKIPPED
    ]
    reader.check_any()
    return LabelledPairs(pairs, reader.labels, reader.skipped)


class LabelReader:
    """Reads a table's labels row by row. The first label decides whether they are two-way or three-way."""

    def __init__(self, table: Table, columns: PairColumns) -> None:
        if columns.label is None:
            raise THNetError("Choose the column of {file} that holds the labels.", file=table.name)
        self.labels: tuple[str, ...] = ()
        self.skipped: Counter[Message] = Counter()
        self._name = table.name
        self._columns = (columns.first, columns.second, columns.label)

    def read(self, row: Row) -> int:
        """The row's index into `labels`, or `SKIPPED`."""
        first, second, spelling = map(row.text, self._columns)
        label = parse_label(spelling)
        if reason := _reason_to_skip(row, first, second, label):
            self.skipped[reason] += 1
            return SKIPPED
        self.labels = self.labels or (THREE_WAY if label in THREE_WAY else TWO_WAY)
        if label not in self.labels:
            raise THNetError(
                "Row {row} of {file} has the label “{label}”. Use 0 and 1 throughout, or entailment, neutral and "
                "contradiction throughout. A row with a blank label is left out.",
                row=row.number,
                file=self._name,
                label=spelling[:40],
            )
        return self.labels.index(label)

    def check_any(self) -> None:
        if not self.labels:
            raise THNetError("No row of {file} has two sentences and a label.", file=self._name)


def _reason_to_skip(row: Row, first: str, second: str, label: str | None) -> Message | None:
    if row.fault:
        return MISALIGNED
    if not first.strip() or not second.strip():
        return EMPTY
    if first == "NS" or second == "NS":  # PAWS-X marks sentences that it did not translate.
        return PLACEHOLDER
    return NO_LABEL if label == UNLABELLED else None
