"""Telling a file's format from its content, as exports often carry the wrong extension."""

from __future__ import annotations

import re
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from thnet.messages import THNetError
from thnet.tables.delimited import split
from thnet.tables.dialects import find_dialect
from thnet.tables.json_rows import is_json, json_source
from thnet.tables.sources import RecordSource
from thnet.tables.streams import PARQUET, XLS, XLSX, find_encoding, read_head, read_lines, read_magic

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".jsonl", ".ndjson", ".json", ".parquet")
_MARKUP = re.compile(r"\s*(?:%PDF|MIME-Version:|(?=<).*?<(?:html|table|meta|!doctype|\?xml)\b)", re.I | re.DOTALL)


def open_source(
    path: Path, name: str, *, sheet: str | None, delimiter: str | None, multiline: bool | None, as_list: bool
) -> RecordSource:
    if source := binary_source(path, name, sheet):
        return source
    encoding = find_encoding(read_head(path, name), name)
    lines = partial(read_lines, path, name, encoding)
    first = first_lines(path, name, encoding)
    start = next((line.strip() for line in first if line.strip()), "")
    if start and is_json(start, suffixes_of(name)):
        return json_source(lines, name, suffixes_of(name))
    if _MARKUP.match("".join(first)):
        raise THNetError(
            "{file} is a web page (HTML) or a document. Open it in Excel or WPS and save its table as XLSX.", file=name
        )
    dialect = find_dialect(first, is_csv=".csv" in suffixes_of(name), delimiter=delimiter, as_list=as_list)
    return RecordSource(lambda: split(lines(), dialect, file=name, multiline=multiline))


def binary_source(path: Path, name: str, sheet: str | None) -> RecordSource | None:
    """A workbook or a Parquet file. Their libraries are slow to import, so text does without them."""
    magic = read_magic(path, name)
    if magic in (XLSX, XLS):
        from thnet.tables.workbook import workbook_source

        return workbook_source(path, name, sheet)
    if magic == PARQUET:
        from thnet.tables.parquet import parquet_source

        return parquet_source(path, name)
    return None


def list_sheets(path: Path, name: str) -> list[str]:
    """The visible sheets that hold something, with those that look like a table first. Only workbooks have any."""
    if read_magic(path, name) not in (XLSX, XLS):
        return []
    from thnet.tables.workbook import filled_sheets

    return filled_sheets(path, name)


def first_lines(path: Path, name: str, encoding: str) -> list[str]:
    with closing(read_lines(path, name, encoding)) as lines:
        return list(islice(lines, 200))


def suffixes_of(name: str) -> set[str]:
    return {suffix.lower() for suffix in Path(name).suffixes[-2:]}
