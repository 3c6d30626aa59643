"""Labelled pairs, for training and evaluation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from thnet.messages import Message, THNetError
from thnet.tables.columns import Choice, PairColumns, find_pair_columns
from thnet.tables.labels import THREE_WAY, TWO_WAY, UNLABELLED, parse_label
from thnet.tables.reader import Row, Table, open_table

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
    pairs: list[Pair] = field(default_factory=list)
    labels: tuple[str, ...] = ()  # TWO_WAY or THREE_WAY
    skipped: Counter[Message] = field(default_factory=Counter)  # Rows left out, by what they have.
    positions: list[int] = field(default_factory=list)  # Each pair's place among the table's rows, from 0.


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
    return collect_pairs(table.rows(), columns, name=table.name)


def collect_pairs(rows: Iterable[Row], columns: PairColumns, *, name: str) -> LabelledPairs:
    if columns.label is None:
        raise THNetError("Choose the column of {file} that holds the labels.", file=name)
    found = LabelledPairs()
    for position, row in enumerate(rows):
        first, second, spelling = row.text(columns.first), row.text(columns.second), row.text(columns.label)
        label = parse_label(spelling)
        if row.fault:
            found.skipped[MISALIGNED] += 1
        elif not first.strip() or not second.strip():
            found.skipped[EMPTY] += 1
        elif first == "NS" or second == "NS":  # PAWS-X marks sentences that it did not translate.
            found.skipped[PLACEHOLDER] += 1
        elif label == UNLABELLED:
            found.skipped[NO_LABEL] += 1
        else:
            found.labels = found.labels or (THREE_WAY if label in THREE_WAY else TWO_WAY)
            if label not in found.labels:
                raise THNetError(
                    "Row {row} of {file} has the label “{label}”. Use 0 and 1 throughout, or entailment, neutral and "
                    "contradiction throughout. A row with a blank label is left out.",
                    row=row.number,
                    file=name,
                    label=spelling[:40],
                )
            found.pairs.append(Pair(first, second, found.labels.index(label)))
            found.positions.append(position)
    if not found.pairs:
        raise THNetError("No row of {file} has two sentences and a label.", file=name)
    return found
