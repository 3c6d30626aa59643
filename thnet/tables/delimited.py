"""CSV, TSV and plain lists. A quote that does not follow CSV's rules is read as text."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from thnet.tables.cells import DELIMITERS, Record
from thnet.tables.names import is_known
from thnet.tables.streams import MAX_LINE

_EXCEL_HINT = re.compile(r"sep=(.)\s*", re.IGNORECASE)
_NEEDS_QUOTES = re.compile(r'[",\t\r\n]')


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int  # The usual number of cells in a row.
    quoted: bool  # Whether quotes around a cell are always CSV's. In most TSV files they belong to the sentence.
    spaced: bool = False  # Whether a space follows each delimiter, as when a file is typed.


def find_dialect(lines: list[str], *, is_csv: bool, delimiter: str | None = None) -> Dialect:
    """The delimiter that cuts the first lines of a file into the most regular table."""
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        delimiter, lines = delimiter or hint[1], lines[1:]
    best, width = 0.0, 1
    for candidate in [delimiter] if delimiter else "\t,;|":
        plain = [line.split(candidate) for line in lines] if candidate == "\t" else []  # Its quotes may be strays.
        for reading in (plain, [cells for _, cells in split(lines, Dialect(candidate, 0, candidate != "\t"))]):
            rows = [cells for cells in reading if "".join(cells).strip()]
            regularity, usual = _regularity(rows, tabs=candidate == "\t")
            if regularity > best:
                best, width, delimiter = regularity, usual, candidate
    delimiter = delimiter or DELIMITERS["none"]
    always_quotes = 2 * sum(line.startswith('"') or delimiter + '"' in line for line in lines) > len(lines)
    first = next((line for line in lines if delimiter in line), "")
    spaced = delimiter in ",;" and first.count(delimiter) == first.count(delimiter + " ")
    return Dialect(delimiter, width, delimiter in ",;" or always_quotes or (is_csv and width == 1), spaced)


def _regularity(rows: list[list[str]], *, tabs: bool) -> tuple[float, int]:
    """How much the rows look like a table of several columns (0: not at all), and its width."""
    start = next((index for index, cells in enumerate(rows) if len(cells) > 1), None)
    if start is None:
        return 0.0, 1
    body = rows[start:]
    width, count = Counter(len(cells) for cells in reversed(body) if len(cells) > 1).most_common(1)[0]
    if any(len(cells) > 1 and any(map(is_known, cells)) for cells in body[:10]):
        return 2 + count / len(body), width
    if any(is_known(cells[0]) for cells in rows[:start]):
        return 0.0, 1
    # Sentences hold commas but seldom tabs, so commas must be more regular to count as delimiters.
    share = count / len(rows)
    return (share + 0.5 * tabs if share >= (0.5 if tabs else 0.7) else 0.0), width


def split(lines: Iterable[str], dialect: Dialect) -> Iterator[Record]:
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    source = iter(lines)
    ahead: deque[str] = deque()  # Lines read in search of a closing quote, and not used.
    number = 0
    while line := (ahead.popleft() if ahead else next(source, "")):
        number += 1
        if number == 1 and _EXCEL_HINT.fullmatch(line):
            continue
        cells = line.rstrip("\r\n").split(dialect.delimiter)
        if '"' not in line:
            yield number, cells
            continue
        taken = [line]
        parsed = _parse(taken, ahead, source, dialect)
        if parsed is None:
            ahead.extendleft(reversed(taken[1:]))
            yield number, cells
        else:
            yield number, parsed
            number += len(taken) - 1


def _parse(taken: list[str], ahead: deque[str], source: Iterator[str], dialect: Dialect) -> list[str] | None:
    """The row that starts at `taken[0]`, if its quotes are CSV's. Further lines that it reads join `taken`."""

    def feed() -> Iterator[str]:
        yield taken[0]
        while line := (ahead.popleft() if ahead else next(source, "")):
            taken.append(line)
            yield line

    try:
        cells = next(csv.reader(feed(), delimiter=dialect.delimiter, strict=True, skipinitialspace=dialect.spaced))
    except csv.Error:
        return None
    plain = [line.rstrip("\r\n").split(dialect.delimiter) for line in taken]
    fits = dialect.width in (0, len(cells))
    if len(taken) > 1:
        # Lines that are whole rows by themselves were joined by two stray quotes, unless the file is sound CSV.
        apart = sum(len(row) == dialect.width for row in plain) > 1
        is_csv = dialect.quoted and dialect.delimiter != "\t"
        return cells if (fits and not apart) or (is_csv and (fits or not apart)) else None
    if dialect.quoted:
        return cells
    if len(cells) == len(plain[0]):
        return [cell if _NEEDS_QUOTES.search(cell) else raw for cell, raw in zip(cells, plain[0], strict=True)]
    return cells if fits else None
