"""Workbooks of either format: which sheet is read."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from thnet.messages import THNetError
from thnet.tables import xls, xlsx
from thnet.tables.cells import Record, filled
from thnet.tables.sheets import Sheet
from thnet.tables.sources import RecordSource
from thnet.tables.streams import XLS, open_bytes, read_magic


def inflated_size(path: Path, name: str) -> int:
    """Of an XLSX workbook, in bytes."""
    with open_bytes(path, name) as stream, _reading(name), zipfile.ZipFile(stream) as archive:
        return sum(member.file_size for member in archive.infolist())


def filled_sheets(path: Path, name: str) -> list[str]:
    with _open(path, name) as sheets:
        shapes = _shapes(sheets)
    return sorted(shapes, key=lambda title: not shapes[title])


def workbook_source(path: Path, name: str, sheet: str | None) -> RecordSource:
    with _open(path, name) as sheets:
        title = _only_table(sheets, name) if sheet is None else _find_sheet(list(sheets), name, sheet)
        layout = sheets[title].layout()

    def records() -> Iterator[Record]:
        with _open(path, name) as sheets:
            yield from sheets[title].records()

    return RecordSource(records, width=layout.width, rows=layout.rows, sheet=title, merges=layout.merges)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (THNetError, MemoryError):
        raise
    except Exception as error:  # On a damaged file the libraries raise nearly anything, down to AssertionError.
        raise THNetError(
            "{file} is damaged, has a password or is no workbook. Open it in Excel or WPS and save it as plain XLSX.",
            file=name,
        ) from error


@contextmanager
def _open(path: Path, name: str) -> Iterator[dict[str, Sheet]]:
    open_sheets = xls.open_sheets if read_magic(path, name) == XLS else xlsx.open_sheets
    with open_bytes(path, name) as stream, _reading(name), open_sheets(stream) as sheets:
        yield {sheet.title: sheet for sheet in sheets}


def _find_sheet(titles: list[str], name: str, choice: str) -> str:
    if choice in titles:
        return choice
    if choice.isdecimal() and 0 < int(choice) <= len(titles):
        return titles[int(choice) - 1]
    raise THNetError(
        "{file} has no sheet {sheet}. Its sheets are: {sheets}.", file=name, sheet=choice, sheets=", ".join(titles)
    )


def _only_table(sheets: dict[str, Sheet], name: str) -> str:
    shapes = _shapes(sheets)
    candidates = [title for title, is_table in shapes.items() if is_table] or list(shapes) or list(sheets)[:1]
    if len(candidates) > 1:
        raise THNetError(
            "{file} has several sheets: {sheets}.",
            command_hint="Choose one with --sheet.",
            file=name,
            sheets=", ".join(candidates),
        )
    return candidates[0]


def _shapes(sheets: dict[str, Sheet]) -> dict[str, bool]:
    """For each visible sheet that holds something, whether it looks like a table and not like a cover note."""
    shapes = {}
    for title, sheet in sheets.items():
        counts = [count for _, cells in islice(sheet.records(), 200) if (count := len(filled(cells)))]
        if counts and sheet.visible:
            shapes[title] = len(counts) > 10 or sum(count > 1 for count in counts) > 1
    return shapes
