"""XLSX workbooks, from Excel, WPS or a library. A sheet is streamed."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from thnet.tables.cells import Cell, Record
from thnet.tables.sheets import Sheet, SheetLayout, padded
from thnet.tables.sources import Merge

# The built-in formats of Chinese Excel and WPS, such as 2024年3月1日, which openpyxl takes for plain numbers.
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)><(?!/)')
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']""")


@contextmanager
def open_sheets(stream: IO[bytes]) -> Iterator[list[Sheet]]:
    # Styles and extensions that openpyxl cannot keep do not matter to a reader.
    warnings.filterwarnings("ignore", module="openpyxl")
    reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
    with closing(reader.archive):
        reader.read()
        members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        yield [_XlsxSheet(sheet, reader.archive, members[sheet.title]) for sheet in reader.wb.worksheets]


class _XlsxSheet:
    def __init__(self, sheet: Any, archive: zipfile.ZipFile, member: str) -> None:
        self.title: str = sheet.title
        self.visible: bool = sheet.sheet_state == "visible"
        self._sheet, self._archive, self._member = sheet, archive, member

    def records(self) -> Iterator[Record]:
        self._sheet.reset_dimensions()
        for number, row in enumerate(self._sheet.iter_rows(), 1):
            yield number, [self._shown(cell) for cell in row]

    def layout(self) -> SheetLayout:
        """Searched for in the XML: the size that a sheet declares is often wrong, and parsing it takes minutes."""
        count, rows, columns, tail = 0, set[bytes](), {b"A"}, b""
        merges: set[Merge] = set()
        with self._archive.open(self._member) as xml:
            while block := xml.read(1 << 22):
                cells = _FILLED_CELL.findall(tail + block)
                previous, rows = rows, {row for _, row in cells}
                count += len(rows - previous)
                columns.update(column for column, _ in cells)
                ranges = _MERGE.findall(tail + block)
                merges.update(Merge(_index(column), int(top), int(end)) for column, top, end in ranges if top != end)
                tail = block[-200:]
        return SheetLayout(count or None, max(map(_index, columns)) + 1, list(merges))

    def _shown(self, cell: Any) -> Cell:
        value = cell.value
        if isinstance(value, str):
            return unescape(value) if "_x" in value else value
        if type(value) not in (int, float) or not cell.has_style:
            return value
        if cell.style_array.numFmtId in _EAST_ASIAN_DATES:
            with suppress(OverflowError, ValueError):
                return from_excel(value, self._sheet.parent.epoch)
        return padded(value, cell.number_format or "") if type(value) is int else value


def _index(column: bytes) -> int:
    return column_index_from_string(column.decode()) - 1
