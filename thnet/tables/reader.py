"""The one way in for users' tables. Rows are streamed, so a file of any length takes the same memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from thnet.messages import Message, THNetError
from thnet.tables.cells import Cell, Record, as_text, extent
from thnet.tables.header import find_header
from thnet.tables.sources import RecordSource, check_width, text_source
from thnet.tables.streams import read_head, read_magic

SAMPLE_ROWS = 1_000
WORKBOOK, PARQUET, _OLD_OFFICE = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
OVERFULL = Message("The row has more cells than the table has columns. Put quotes around text that holds a delimiter.")


class Row(NamedTuple):
    number: int  # As an editor or spreadsheet shows it.
    cells: list[Cell]  # One for each column.
    fault: Message | None = None  # Why the cells cannot be trusted to be in their columns.

    def text(self, column: int) -> str:
        return as_text(self.cells[column])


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
    name: str | None = None,
) -> Table:
    """Find a file's format, encoding, delimiter and header. The options overrule what is found."""
    path = Path(path)
    name = name or path.name or str(path)
    source = _open_source(path, name, sheet, delimiter)
    records = _content(source)
    first = list(islice(records, 20))
    check_width(median_low([extent(cells) for _, cells in first] or [0]), name)
    first += islice(records, SAMPLE_ROWS + 100)
    names, start, rows = source.names, 0, source.rows
    if names is None and first and header is not False:
        index = find_header([cells for _, cells in first[:100]], certain=bool(header))
        if index is not None:
            start, names, first = first[index][0], [as_text(cell) for cell in first[index][1]], first[index + 1 :]
            rows = rows and rows - index - 1
    if not first:
        raise THNetError("{file} has no rows of data.", file=name)
    width = len(source.names) if source.names else _find_width(names or [], first, source)
    check_width(width, name)
    if names is not None:
        names = (names + [""] * width)[:width]
    sample = list(_fit(iter(first[:SAMPLE_ROWS]), width))
    options = {"sheet": source.sheet, "header": header, "delimiter": delimiter, "name": name}
    return Table(
        path, name, unique_names(names or [""] * width), names, sample, replace(source, rows=rows), start, options
    )


def unique_names(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name.strip() or f"column{position}"
        while name in taken:
            name = f"{name}_{position}"
        taken[name] = None
    return list(taken)


def _open_source(path: Path, name: str, sheet: str | None, delimiter: str | None) -> RecordSource:
    magic = read_magic(path, name)
    if magic == WORKBOOK:
        from thnet.tables.workbook import workbook_source

        return workbook_source(path, name, sheet)
    if magic == PARQUET:
        from thnet.tables.parquet import parquet_source

        return parquet_source(path, name)
    if magic == _OLD_OFFICE:
        raise THNetError("{file} is an old XLS workbook, or has a password. Save it as XLSX without one.", file=name)
    return text_source(path, name, read_head(path, name), delimiter=delimiter)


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
    return (record for record in source.records() if record[0] > after and extent(record[1]))


def _fit(records: Iterator[Record], width: int) -> Iterator[Row]:
    for number, cells in records:
        if len(cells) == width:
            yield Row(number, cells)
        elif (used := extent(cells)) <= width:
            yield Row(number, cells[:width] + [""] * (width - len(cells)))
        else:
            yield Row(number, [*cells[: width - 1], ",".join(map(as_text, cells[width - 1 : used]))], OVERFULL)
