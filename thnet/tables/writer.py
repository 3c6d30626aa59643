"""The one way out for tables. Rows are streamed, and a file appears whole or not at all."""

from __future__ import annotations

import csv
import gzip
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from thnet.messages import THNetError
from thnet.paths import atomic, content_of
from thnet.tables.cells import Cell, as_text
from thnet.tables.reader import Table, unique_names

Rows = Iterable[Sequence[Cell]]

FORMATS = (".csv", ".tsv", ".txt", ".jsonl", ".xlsx", ".parquet")
_GZIPPED = FORMATS[:4]
_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_HARMLESS = re.compile(r"\s*(?:[-+](?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?|-+|[=+@])\s*")
_BREAKS_TSV = re.compile(r'^"|[\t\r\n]')


def check_output(path: Path, *inputs: Path) -> str:
    """The format that `path` asks for. Call it before slow work, so that a bad path is refused at once."""
    if path.is_dir():
        raise THNetError("{file} is a folder. Give the name of a file to write.", file=str(path))
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise THNetError("{file} is also the input. Give the output another name.", file=path.name)
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in (_GZIPPED if name.endswith(".gz") else FORMATS):
        raise THNetError("End the name {file} in one of: {formats}.", file=path.name, formats=", ".join(FORMATS))
    return suffix


def write_table(
    path: Path, columns: Sequence[str], rows: Rows, *, like: Table | None = None, numeric: Collection[str] = ()
) -> None:
    """Write rows in the format that the file's name asks for.

    like: the table that the first columns come from, whose types they keep.
    numeric: the columns that Parquet stores as numbers. It stores other new columns as text.
    """
    suffix = check_output(path, *([like.path] if like else []))
    with atomic(path) as draft:
        if suffix == ".xlsx":
            from thnet.tables.workbook_writer import write_workbook

            write_workbook(draft, columns, rows, numbers_in_text=not (like and like.source.typed))
        elif suffix == ".parquet":
            from thnet.tables.parquet import write_parquet

            write_parquet(draft, unique_names(list(columns)), rows, like=like, numeric=numeric)
        else:
            opener = gzip.open if path.suffix.lower() == ".gz" else open
            # Chinese Excel reads a CSV as GBK unless it starts with a byte order mark.
            with opener(draft, "wt", encoding="utf-8-sig" if suffix == ".csv" else "utf-8", newline="") as stream:
                _write_text(stream, suffix, columns, rows)


def table_bytes(columns: Sequence[str], rows: Rows, *, suffix: str) -> bytes:
    """A table as the content of a download."""
    return content_of(lambda path: write_table(path, columns, rows), f"table{suffix}")


def extend_header(header: Sequence[str], added: Sequence[str]) -> list[str]:
    """`header` and then `added`. A name that the input already uses gets the prefix thnet_, and the input's stays."""
    names = list(header)
    for name in added:
        while name.lower() in (taken.strip().lower() for taken in names):
            name = f"thnet_{name}"
        names.append(name)
    return names


def _write_text(stream: IO[str], suffix: str, columns: Sequence[str], rows: Rows) -> None:
    if suffix == ".jsonl":
        keys = unique_names(list(columns))
        for row in rows:
            item = {key: cell if cell == cell else None for key, cell in zip(keys, row, strict=True)}
            stream.write(json.dumps(item, ensure_ascii=False, default=as_text) + "\n")
    elif suffix == ".csv":
        csv.writer(stream).writerows(_defused(columns, rows))
    else:
        # Quotes inside a sentence stay bare, as programs that split a TSV on tabs expect.
        stream.writelines("\t".join(map(_tsv_cell, row)) + "\n" for row in _defused(columns, rows))


def _defused(columns: Sequence[str], rows: Rows) -> Iterator[list[str]]:
    """The rows as text, with an apostrophe before whatever a spreadsheet would run as a formula."""
    for part in ([columns], rows):
        for row in part:
            yield [
                "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
                for text in map(as_text, row)
            ]


def _tsv_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _BREAKS_TSV.search(text) else text
