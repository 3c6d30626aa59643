"""Cutting the lines of CSV, TSV and plain lists into rows. A quote that does not follow CSV's rules is read as text."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from thnet.messages import Message
from thnet.tables.cells import Record, unguarded
from thnet.tables.doubt import Doubt
from thnet.tables.streams import MAX_LINE

EXCEL_HINT = re.compile(r"sep=(.)\s*", re.IGNORECASE)
_NEEDS_QUOTES = re.compile(r'[",\t\r\n]')


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int  # The usual number of cells in a row, or 0 while it is not known.
    quoted: bool  # Whether quotes around a cell are always CSV's. In most TSV files they belong to the sentence.
    spaced: bool = False  # Whether a space follows each delimiter, as when a file is typed.


class _Lines:
    """Lines that can be put back, after they were read in search of a closing quote."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.rest = iter(lines)
        self.returned: deque[str] = deque()

    def __iter__(self) -> Iterator[str]:
        while self.returned:
            yield self.returned.popleft()
        for line in self.rest:
            yield line
            while self.returned:
                yield self.returned.popleft()

    def put_back(self, lines: list[str]) -> None:
        self.returned.extendleft(reversed(lines))


def split(text: Iterable[str], dialect: Dialect, *, file: str = "", multiline: bool | None = True) -> Iterator[Record]:
    """Rows, numbered as a spreadsheet numbers them.

    multiline: whether a cell in quotes may run over several lines. None asks, where those could be rows instead.
    """
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    lines = _Lines(text)
    number = 0
    for line in lines:
        if number == 0 and EXCEL_HINT.fullmatch(line):
            continue
        number += 1
        if '"' not in line:
            cells = _cut(line, dialect)
        else:
            cells, taken = _parse(line, lines, dialect, multiline=multiline is not False)
            if multiline is None and _could_be_rows(taken, dialect):
                raise _doubt(file, number, taken)
            line = "".join(taken)
        yield number, [*map(unguarded, cells)] if "'" in line else cells


def _cut(line: str, dialect: Dialect) -> list[str]:
    return line.rstrip("\r\n").split(dialect.delimiter)


def _parse(line: str, lines: _Lines, dialect: Dialect, *, multiline: bool) -> tuple[list[str], list[str]]:
    """The cells of the row that starts with a line that has quotes, and the lines that the row takes."""
    taken = [line]

    def feed() -> Iterator[str]:
        yield line
        for further in lines if multiline else ():
            taken.append(further)
            yield further

    try:
        cells = next(csv.reader(feed(), delimiter=dialect.delimiter, strict=True, skipinitialspace=dialect.spaced))
    except csv.Error:
        pass
    else:
        if len(taken) == 1:
            return _unquoted(cells, _cut(line, dialect), dialect), taken
        if _is_one_row(cells, taken, dialect):
            return cells, taken
    lines.put_back(taken[1:])
    return _cut(line, dialect), [line]


def _unquoted(cells: list[str], raw: list[str], dialect: Dialect) -> list[str]:
    """One line's cells. Outside CSV, quotes stay unless the cell needed them."""
    if dialect.quoted:
        return cells
    if len(cells) == len(raw):
        return [cell if _NEEDS_QUOTES.search(cell) else whole for cell, whole in zip(cells, raw, strict=True)]
    return cells if dialect.width in (0, len(cells)) else raw


def _is_one_row(cells: list[str], taken: list[str], dialect: Dialect) -> bool:
    """Whether lines between two quotes are one row. CSV needs one of two signs of that, and other text both."""
    fits = dialect.width in (0, len(cells))
    lines_are_partial = _count_whole_rows(taken, dialect) < 2
    is_csv = dialect.quoted and dialect.delimiter != "\t"
    return (fits or lines_are_partial) if is_csv else (fits and lines_are_partial)


def _could_be_rows(taken: list[str], dialect: Dialect) -> bool:
    """Whether lines that read as one row could as well be rows of their own, between two stray quotes."""
    if len(taken) == 1 or dialect.width == 1:
        return False
    # Spreadsheets end a row with CRLF, and a line inside a cell with LF.
    if taken[-1].endswith("\r\n") and not taken[0].endswith("\r\n"):
        return False
    written = [line for line in taken if line.strip()]
    return _count_whole_rows(written, dialect) > 2 / 3 * len(written)


def _count_whole_rows(lines: list[str], dialect: Dialect) -> int:
    return sum(len(_cut(line, dialect)) == dialect.width for line in lines)


def _doubt(file: str, row: int, taken: list[str]) -> Doubt:
    message = Message(
        "Quotes in row {row} of {file} hold {count:,} lines, which could be one cell or rows of their own: {start}…",
        row=row,
        file=file,
        count=len(taken),
        start=taken[0].strip()[:80],
    )
    return Doubt(message, "multiline")
