"""Writing XLSX. Text is stored as text, so no cell is a formula or a link."""

from __future__ import annotations

import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from thnet.messages import THNetError
from thnet.tables.cells import Cell, as_text

MAX_ROWS, MAX_CELL = 1_048_575, 32_767  # Excel's limits, less the header.
_PLAIN_NUMBER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]{0,9})(?:\.([0-9]+))?")  # Not 007, a phone number or a long id.
_DATE_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def write_workbook(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]], *, numbers_in_text: bool
) -> None:
    """numbers_in_text: the cells come from a format with no types, so text such as -5 stands for a number."""
    packed = io.BytesIO()  # On a full disk, xlsxwriter would leave a file open, to fail again when it is collected.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".", ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(packed, options) as book:
                sheet = _Sheet(book, numbers_in_text=numbers_in_text)
                sheet.write_header(columns)
                for number, cells in enumerate(rows, 1):
                    if number > MAX_ROWS:
                        raise THNetError("A sheet holds {limit:,} rows at most. Write CSV instead.", limit=MAX_ROWS)
                    for column, cell in enumerate(cells):
                        sheet.write(number, column, cell)
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
    path.write_bytes(packed.getbuffer())


class _Sheet:
    def __init__(self, book: xlsxwriter.Workbook, *, numbers_in_text: bool) -> None:
        self.sheet = book.add_worksheet()
        self.numbers_in_text = numbers_in_text
        self.style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        self.bold = book.add_format({"bold": True})

    def write_header(self, columns: Sequence[str]) -> None:
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_column(0, len(columns) - 1, 22)
        self.sheet.set_row(0, None, self.bold)
        for column, name in enumerate(columns):
            self._write_text(0, column, name)

    def write(self, row: int, column: int, cell: Cell) -> None:
        if isinstance(cell, str):
            number = _PLAIN_NUMBER.fullmatch(cell) if self.numbers_in_text and len(cell) < 16 else None
            if number:
                pattern = "0." + "0" * len(number[1]) if number[1] else "General"
                self.sheet.write_number(row, column, float(cell), self.style(pattern))
            else:
                self._write_text(row, column, cell)
        elif isinstance(cell, bool):
            self.sheet.write_boolean(row, column, cell)
        elif isinstance(cell, int | float | Decimal) and _fits(cell):
            self.sheet.write_number(row, column, cell, self.style("0") if isinstance(cell, int) else None)
        elif type(cell) in _DATE_FORMATS and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1900) >= 1900:
            kind = date if isinstance(cell, datetime) and cell.time() == time() else type(cell)
            self.sheet.write_datetime(row, column, cell, self.style(_DATE_FORMATS[kind]))
        else:
            self._write_text(row, column, as_text(cell))

    def _write_text(self, row: int, column: int, text: str) -> None:
        if len(text) > MAX_CELL:
            raise THNetError(
                "Row {row} has a cell over Excel's limit of {limit:,} characters. Write CSV instead.",
                row=row + 1,
                limit=MAX_CELL,
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take this for its own XML.
            self.sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        elif text:
            self.sheet.write_string(row, column, text)


def _fits(number: float | Decimal) -> bool:
    """Whether Excel, which keeps 15 digits, would show the number as it is."""
    if isinstance(number, Decimal):
        return number.is_finite() and len(number.as_tuple().digits) <= 15
    return abs(number) < (1e15 if isinstance(number, int) else 1e308)
