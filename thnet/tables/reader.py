"""The one way in for users' tables. Rows are streamed, so a file of any length takes the same memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from thnet.messages import Message, THNetError
from thnet.paths import readable_name
from thnet.tables import old_rules as rules_of_1_1
from thnet.tables.cells import ERRORS, Cell, Record, as_text, extent
from thnet.tables.dialects import parse_delimiter
from thnet.tables.formats import open_source
from thnet.tables.header import find_header
from thnet.tables.sources import Merge, RecordSource, check_width

SAMPLE_ROWS = 1_000
_HEADER_SAMPLE = 100  # Rows
OVERFULL = Message("The row has more cells than the table has columns. Put quotes around text that holds a delimiter.")


class Row(NamedTuple):
    number: int  # As a spreadsheet shows it.
    cells: list[Cell]  # One for each column.
    fault: Message | None = None  # Why the cells cannot be trusted to be in their columns.

    def text(self, column: int) -> str:
        cell = self.cells[column]
        return cell if type(cell) is str else as_text(cell)

    def fault_in(self, *columns: int) -> Message | None:
        """Why these columns of the row cannot be read as sentences, if they cannot."""
        for column in columns:
            if type(cell := self.cells[column]) is str and cell in ERRORS:
                return Message("The cell holds the spreadsheet error {error}, not a sentence.", error=cell)
        return self.fault


@dataclass(frozen=True)
class Table:
    path: Path
    name: str  # What messages call the file.
    columns: list[str]  # Unique and never blank: column1, column2 and so on stand in for missing names.
    header: list[str] | None  # The names as the file has them.
    sample: list[Row]  # The first rows.
    source: RecordSource
    start: int  # The number of the header's row, or 0.
    options: dict[str, Any]  # `open_table(copy, **options)` reads a copy of the file in the same way.

    def rows(self) -> Iterator[Row]:
        """Every row under the header that is not blank."""
        return _fit(_content(self.source, after=self.start), len(self.columns))

    def count_rows(self, *, stop: int | None = None) -> int:
        """How many rows there are. Counting ends at `stop`."""
        if len(self.sample) < SAMPLE_ROWS:
            return len(self.sample)
        if self.source.rows is not None:
            return self.source.rows
        return sum(1 for _ in islice(_content(self.source, after=self.start), stop))


def open_table(
    path: Path | str,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    multiline: bool | None = None,
    as_list: bool = False,
    name: str | None = None,
    old_rules: bool = False,
) -> Table:
    """Find a file's format, encoding, delimiter and header. The options overrule what is found.

    multiline: whether a cell in quotes may run over several lines.
    as_list: only one column of sentences is wanted, so the commas of a file without a header may be punctuation.
    old_rules: the file is the input of a job that release 1.1.0 stored.
    """
    path = Path(path)
    name = readable_name(name or path.name or path)
    delimiter = None if delimiter is None else parse_delimiter(delimiter)
    if old_rules:
        source = rules_of_1_1.open_source(path, name, sheet=sheet, delimiter=delimiter)
    else:
        source = open_source(path, name, sheet=sheet, delimiter=delimiter, multiline=multiline, as_list=as_list)
    first = _first_records(source, name)
    names, start = source.names, 0
    if names is None and first and header is not False:
        find = rules_of_1_1.find_header if old_rules else partial(find_header, file=name)
        if found := find(first[:_HEADER_SAMPLE], certain=bool(header)):
            start, names = first[found.place][0], found.names
            first = first[found.place + 1 :]
            source = replace(source, rows=source.rows and source.rows - found.place - 1)
    if not first:
        raise THNetError("{file} has no rows of data.", file=name)
    width = len(source.names) if source.names else _find_width(names or [], first, source)
    check_width(width, name)
    if names is not None:
        names = (names + [""] * width)[:width]
    sample = list(_fit(iter(first[:SAMPLE_ROWS]), width))
    options = {"sheet": source.sheet, "header": header, "delimiter": delimiter, "multiline": multiline}
    options |= {"as_list": as_list, "name": name, "old_rules": old_rules}
    return Table(path, name, unique_names(names or [""] * width), names, sample, source, start, options)


def unique_names(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name.strip() or f"column{position}"
        while name in taken:
            name = f"{name}_{position}"
        taken[name] = None
    return list(taken)


def _first_records(source: RecordSource, name: str) -> list[Record]:
    records = _content(source)
    first = list(islice(records, 20))
    check_width(median_low([extent(cells) for _, cells in first] or [0]), name)  # Before many such rows are held.
    return first + list(islice(records, SAMPLE_ROWS + _HEADER_SAMPLE))


def _find_width(names: list[str], records: list[Record], source: RecordSource) -> int:
    if source.width:
        return max(source.width, *(extent(cells) for _, cells in records))
    # In delimited text a row that is wider than the others has a stray delimiter, not a column of its own.
    if names:
        return max(extent(names), *(min(extent(cells), len(names)) for _, cells in records))
    lengths = Counter(len(cells) for _, cells in records)
    usual = max(lengths, key=lambda length: (lengths[length], length))
    return max(min(extent(cells), usual) for _, cells in records)


def _content(source: RecordSource, *, after: int = 0) -> Iterator[Record]:
    if not source.merges:
        return (record for record in source.records() if record[0] > after and extent(record[1]))
    return (record for record in _unmerged(source.records(), source.merges) if record[0] > after)


def _unmerged(records: Iterator[Record], merges: Sequence[Merge]) -> Iterator[Record]:
    """The rows that hold something of their own, each with the cells that are merged down into it."""
    waiting = sorted(merges, key=lambda merge: merge.top, reverse=True)
    running: dict[int, tuple[int, Cell]] = {}  # By column: the merge's last row, and its cell.
    for number, cells in records:
        while waiting and waiting[-1].top <= number:
            merge = waiting.pop()
            if merge.top == number and extent(cells[merge.column : merge.column + 1]):
                running[merge.column] = (merge.bottom, cells[merge.column])
        if not extent(cells):
            continue
        running = {column: held for column, held in running.items() if held[0] >= number}
        for column, (_, cell) in running.items():
            cells += [None] * (column + 1 - len(cells))
            cells[column] = cell
        yield number, cells


def _fit(records: Iterator[Record], width: int) -> Iterator[Row]:
    for number, cells in records:
        if len(cells) == width:
            yield Row(number, cells)
        elif (used := extent(cells)) <= width:
            yield Row(number, cells[:width] + [""] * (width - len(cells)))
        else:
            yield Row(number, [*cells[: width - 1], ",".join(map(as_text, cells[width - 1 : used]))], OVERFULL)
