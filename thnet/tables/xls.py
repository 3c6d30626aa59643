"""XLS workbooks, from Excel 2003 and the systems that still export them. They hold at most 65,536 rows."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from thnet.tables.cells import Cell, Record, extent
from thnet.tables.sheets import Sheet, SheetLayout, padded
from thnet.tables.sources import Merge


@contextmanager
def open_sheets(stream: IO[bytes]) -> Iterator[list[Sheet]]:
    remarks = io.StringIO()  # Else xlrd prints them.
    content = stream.read()
    with xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=remarks) as book:
        yield [_XlsSheet(sheet) for sheet in book.sheets()]


class _XlsSheet:
    def __init__(self, sheet: xlrd.sheet.Sheet) -> None:
        self.title: str = sheet.name
        self.visible: bool = sheet.visibility == 0
        self._sheet = sheet

    def records(self) -> Iterator[Record]:
        for number, row in enumerate(self._sheet.get_rows(), 1):
            yield number, [self._shown(cell) for cell in row]

    def layout(self) -> SheetLayout:
        widths = [width for index in range(self._sheet.nrows) if (width := extent(self._sheet.row_values(index)))]
        # xlrd counts rows from 0, and ends a range after its last row.
        merges = [Merge(left, top + 1, end) for top, end, left, _ in self._sheet.merged_cells if end > top + 1]
        return SheetLayout(len(widths), max(widths, default=1), merges)

    def _shown(self, cell: xlrd.sheet.Cell) -> Cell:
        book = self._sheet.book
        match cell.ctype:
            case xlrd.XL_CELL_EMPTY | xlrd.XL_CELL_BLANK:
                return None
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
            case xlrd.XL_CELL_DATE:
                with suppress(OverflowError, ValueError):
                    return from_excel(cell.value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH)
            case xlrd.XL_CELL_NUMBER if cell.value.is_integer():
                number_format = book.format_map[book.xf_list[cell.xf_index].format_key]
                return padded(int(cell.value), number_format.format_str or "")
        return cell.value
