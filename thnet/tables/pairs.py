"""Labelled pairs, for training and evaluation."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from thnet.messages import Message, THNetError
from thnet.tables.cells import ERRORS
from thnet.tables.columns import Choice, PairColumns, find_pair_columns
from thnet.tables.labels import THREE_WAY, TWO_WAY, UNLABELLED, parse_label
from thnet.tables.reader import Row, Table, open_table

SKIPPED = -1
EMPTY = Message("an empty sentence")
PLACEHOLDER = Message("the placeholder NS for a sentence")
NO_LABEL = Message("no label")
MISALIGNED = Message("more cells than columns")
ERROR_CELL = Message("a spreadsheet error for a sentence")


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
    path: Path | str, *, first: Choice = None, second: Choice = None, label: Choice = None, **layout: Any
) -> LabelledPairs:
    """Every row of a file that has two sentences and a label. layout: the options of `open_table`."""
    table = open_table(path, **layout)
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
        self._spellings: dict[str | None, str] = {}  # One for each label that was seen.
        self._first, self._second, self._label = columns.first, columns.second, columns.label
        # Public sets hold the odd #NAME? as text, and their published counts include those rows.
        self._errors = ERRORS if table.source.sheet else frozenset()

    def read(self, row: Row) -> int:
        """The row's index into `labels`, or `SKIPPED`."""
        spelling = row.text(self._label)
        label = parse_label(spelling)
        if reason := self._reason_to_skip(row, label):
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
        self._spellings[label] = spelling
        return self.labels.index(label)

    def check_any(self) -> None:
        if not self.labels:
            raise THNetError("No row of {file} has two sentences and a label.", file=self._name)
        if len(self._spellings) == 1 and self.skipped[NO_LABEL]:
            raise THNetError(
                "{file} has only one class: every label is “{label}”, and {count:,} rows have none. A blank is not "
                "read as the other class, so give those rows a label, such as 0 or ×.",
                file=self._name,
                label=self._spellings.popitem()[1],
                count=self.skipped[NO_LABEL],
            )

    def _reason_to_skip(self, row: Row, label: str | None) -> Message | None:
        if row.fault:
            return MISALIGNED
        first, second = row.text(self._first), row.text(self._second)
        if not first.strip() or not second.strip():
            return EMPTY
        if first in self._errors or second in self._errors:
            return ERROR_CELL
        if first == "NS" or second == "NS":  # PAWS-X marks sentences that it did not translate.
            return PLACEHOLDER
        return NO_LABEL if label == UNLABELLED else None
