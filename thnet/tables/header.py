"""Finding the row of column names. A row that could be data is never dropped: in doubt, the user is asked."""

from __future__ import annotations

from enum import Enum, auto
from itertools import zip_longest
from statistics import mode
from typing import NamedTuple

from thnet.messages import Message
from thnet.tables.cells import Record, as_text, filled
from thnet.tables.doubt import Doubt
from thnet.tables.labels import holds_values, is_value
from thnet.tables.names import count_known, is_known, is_like_a_name, is_short, numbers_both_sentences

_SEARCHED_ROWS = 20
_NAMES_OR_LABELS = ("no", "y", "match", "same")


class _Kind(Enum):
    NAMES = auto()
    DATA = auto()
    EITHER = auto()


class Header(NamedTuple):
    place: int  # An index into the rows that were searched.
    names: list[str]


def find_header(records: list[Record], *, file: str, certain: bool) -> Header | None:
    """The header among a file's first rows that are not blank, or None if they are all data.

    certain: the user says that there is a header.
    """
    rows = [filled(cells) for _, cells in records]
    kinds = {index: _kind(records[index], below=records[index + 1 :]) for index in _top_rows(rows)}
    headers = [index for index, kind in kinds.items() if kind is _Kind.NAMES]
    if headers:
        header = max(headers, key=lambda index: (numbers_both_sentences(rows[index]), len(rows[index])))
        # Only titles, which are narrower, and the upper row of a double header may be dropped.
        if all(index in headers or len(rows[index]) < len(rows[header]) for index in range(header)):
            return _header(records, header)
    under_data = [index for index, row in enumerate(rows[:_SEARCHED_ROWS]) if 1 < count_known(row) == len(row)]
    doubtful = headers + under_data + [index for index in reversed(kinds) if kinds[index] is _Kind.EITHER]
    if certain:
        return _header(records, doubtful[0] if doubtful else max(kinds))
    if doubtful:
        raise _doubt(file, records, doubtful[0])
    return None


def _header(records: list[Record], index: int) -> Header:
    """In a double header, a blank name is taken from the upper row."""
    names = [as_text(cell) for cell in records[index][1]]
    upper = [as_text(cell) for cell in records[index - 1][1]] if index else []
    if count_known(upper) > 1:
        names = [name if name.strip() else above for name, above in zip_longest(names, upper, fillvalue="")]
    return Header(index, names)


def _top_rows(rows: list[list[str]]) -> list[int]:
    """Where a header can be: in a list the first row, in a table any row down to the first full row of data."""
    wide = [index for index, row in enumerate(rows[:_SEARCHED_ROWS]) if len(row) > 1]
    mostly_single = mode(len(row) for row in reversed(rows)) == 1
    if not wide or (mostly_single and count_known(rows[wide[0]]) < 2):
        return [0]
    full = mode(len(row) for row in reversed(rows) if len(row) > 1)
    last = next((index for index in wide if len(rows[index]) >= full and count_known(rows[index]) < 2), wide[-1])
    return [index for index in wide if index <= last]


def _kind(record: Record, *, below: list[Record]) -> _Kind:
    """A cell has two signs of a name: it is a known one, and it is text on top of a column of numbers or labels."""
    cells = {column: text for column, cell in enumerate(record[1]) if (text := as_text(cell).strip())}
    texts = set(cells.values())
    known = set(filter(is_known, texts))
    on_values = {text for column, text in cells.items() if holds_values(_column(below, column))}
    values = {text for text in texts if is_value(text) and not (known and text.lower() in _NAMES_OR_LABELS)}
    all_like_names = all(map(is_like_a_name, texts - known - on_values))

    if numbers_both_sentences(texts):
        return _Kind.NAMES
    if values:
        return _Kind.DATA
    if len(known) > 1 or known & on_values or ((known or on_values) and all_like_names):
        return _Kind.NAMES
    is_one_word = len(cells) == 1 and "".join(texts).isascii()  # Such as VIP, at the top of a list.
    if known or (all_like_names and not is_one_word) or (on_values and all(map(is_short, texts))):
        return _Kind.EITHER
    return _Kind.DATA


def _column(records: list[Record], column: int) -> list[str]:
    return filled([cells[column] for _, cells in records if column < len(cells)])


def _doubt(file: str, records: list[Record], index: int) -> Doubt:
    number, cells = records[index]
    place = {"row": number, "file": file, "cells": " | ".join(filled(cells))[:80]}
    if index == 0:
        return Doubt(Message("Row {row} of {file} could be column names or data: {cells}.", **place))
    return Doubt(
        Message("Row {row} of {file} could be column names under a title, or all rows could be data: {cells}.", **place)
    )
