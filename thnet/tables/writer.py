"""The one way out for tables. Rows are streamed, and a file appears whole or not at all."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

from thnet.messages import THNetError
from thnet.paths import atomic, content_of, readable_name
from thnet.tables.cells import Cell, as_text, guarded
from thnet.tables.reader import Table, unique_names

Rows = Iterable[Sequence[Cell]]

FORMATS = (".csv", ".tsv", ".txt", ".jsonl", ".xlsx", ".parquet")
_GZIPPED = FORMATS[:4]
# Also ids such as 007, which a spreadsheet keeps whole if it is set to take quoted cells as text.
_QUOTED_IN_CSV = re.compile(r'[",\r\n]|^(?:0[0-9]+|[0-9]{12,})$')
# Quotes inside a sentence stay bare, as programs that split a TSV on tabs expect.
_QUOTED_IN_TSV = re.compile(r'^"|[\t\r\n]')


def check_output(path: Path, *inputs: Path) -> str:
    """The format that `path` asks for. Call it before slow work, so that a bad path is refused at once."""
    if path.is_dir():
        raise THNetError("{file} is a folder. Give the name of a file to write.", file=readable_name(path))
    check_apart(path, inputs)
    suffix = output_format(path)
    if suffix is None:
        raise THNetError(
            "End the name {file} in one of: {formats}.", file=readable_name(path.name), formats=", ".join(FORMATS)
        )
    return suffix


def output_format(path: Path) -> str | None:
    """The suffix that says what to write, less any .gz. None if no such file can be written."""
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    return suffix if suffix in (_GZIPPED if name.endswith(".gz") else FORMATS) else None


def check_apart(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs, under any name, or a folder that holds one."""
    if not output.exists():
        return
    for source in filter(Path.exists, inputs):
        if output.samefile(source):
            raise THNetError("{file} is also the input. Give the output another name.", file=readable_name(output))
        if source.resolve().is_relative_to(output.resolve()):
            raise THNetError(
                "{folder} holds the input {file}. Give the output another name.",
                folder=readable_name(output),
                file=readable_name(source.name),
            )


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

            kept = like.source.schema if like else None
            write_parquet(draft, unique_names(list(columns)), rows, kept=kept, numeric=numeric)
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
    else:
        delimiter, end, needs_quotes = (
            (",", "\r\n", _QUOTED_IN_CSV) if suffix == ".csv" else ("\t", "\n", _QUOTED_IN_TSV)
        )
        for row in chain([columns], rows):
            texts = [guarded(as_text(cell)) for cell in row]
            stream.write(delimiter.join([_quoted(text) if needs_quotes.search(text) else text for text in texts]) + end)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
