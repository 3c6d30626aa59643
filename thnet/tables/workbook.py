"""XLSX workbooks, from Excel, WPS or a library."""

from __future__ import annotations

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from thnet.messages import THNetError
from thnet.tables.cells import Cell, Record, filled
from thnet.tables.sources import RecordSource
from thnet.tables.streams import open_bytes

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_XML_FAULTS = (SyntaxError, LookupError, TypeError, ValueError)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)><(?!/)')


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS + _XML_FAULTS:
        raise THNetError(
            "{file} is damaged, or is not an XLSX workbook. Open it in Excel or WPS and save it as XLSX.", file=name
        ) from None


@contextmanager
def _open(path: Path, name: str) -> Iterator[openpyxl.Workbook]:
    # Styles and extensions that openpyxl cannot keep do not matter to a reader.
    warnings.filterwarnings("ignore", module="openpyxl")
    with open_bytes(path, name) as stream, _reading(name):
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


def inflated_size(path: Path, name: str) -> int:
    with open_bytes(path, name) as stream, _reading(name), zipfile.ZipFile(stream) as archive:
        return sum(member.file_size for member in archive.infolist())


def list_sheets(path: Path, name: str) -> list[str]:
    """The visible sheets that hold something; those that look like a table come first."""
    with _open(path, name) as book:
        shapes = _shapes(book)
    return sorted(shapes, key=lambda title: not shapes[title])


def workbook_source(path: Path, name: str, sheet: str | None) -> RecordSource:
    with _open(path, name) as book:
        title = _choose_sheet(book, name, sheet)
        rows, width = _measure(book[title])

    def records() -> Iterator[Record]:
        with _open(path, name) as book:
            yield from _records(book[title])

    return RecordSource(records, width=max(width, 1), rows=rows or None, sheet=title)


def _choose_sheet(book: openpyxl.Workbook, name: str, sheet: str | None) -> str:
    titles = [worksheet.title for worksheet in book.worksheets]
    if sheet is not None:
        if sheet in titles:
            return sheet
        if sheet.isdecimal() and 0 < int(sheet) <= len(titles):
            return titles[int(sheet) - 1]
        raise THNetError(
            "{file} has no sheet {sheet}. Its sheets are: {sheets}.", file=name, sheet=sheet, sheets=", ".join(titles)
        )
    shapes = _shapes(book)
    candidates = [title for title, is_table in shapes.items() if is_table] or list(shapes) or titles[:1]
    if len(candidates) > 1:
        raise THNetError(
            "{file} has several sheets: {sheets}. Choose one with --sheet.", file=name, sheets=", ".join(candidates)
        )
    return candidates[0]


def _shapes(book: openpyxl.Workbook) -> dict[str, bool]:
    """For each visible sheet that holds something, whether it looks like a table and not like a cover note."""
    shapes = {}
    for sheet in book.worksheets:
        counts = [count for _, cells in islice(_records(sheet), 200) if (count := len(filled(cells)))]
        if counts and sheet.sheet_state == "visible":
            shapes[sheet.title] = len(counts) > 10 or sum(count > 1 for count in counts) > 1
    return shapes


def _measure(sheet: Any) -> tuple[int, int]:
    """The rows and columns in use. The size that a sheet declares is often wrong, and parsing it takes minutes."""
    rows: set[bytes] = set()
    count, columns, tail = 0, {b"A"}, b""
    with sheet._get_source() as xml:
        while block := xml.read(1 << 22):
            cells = _FILLED_CELL.findall(tail + block)
            previous, rows = rows, {row for _, row in cells}
            count += len(rows - previous)
            columns.update(column for column, _ in cells)
            tail = block[-200:]
    return count, max(column_index_from_string(column.decode()) for column in columns)


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [_value(cell) for cell in row]


def _value(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, str):
        return unescape(value) if "_x" in value else value
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):  # The sheet shows 7 as 007.
        return f"{value:0{len(cell.number_format)}d}"
    return value
