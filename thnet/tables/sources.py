"""What the reader needs from each format, and the formats that are text."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from thnet.messages import THNetError
from thnet.tables import delimited
from thnet.tables.cells import Cell, Record
from thnet.tables.streams import find_encoding, read_lines

MAX_COLUMNS = 1_000


@dataclass(frozen=True)
class Source:
    records: Callable[[], Iterator[Record]]  # Each call reads the file from its start.
    names: list[str] | None = None  # Set where the format itself names the columns.
    width: int = 0  # Set where the format fixes each cell's column.
    rows: int | None = None  # Set where it is known without reading every row.
    sheet: str | None = None
    schema: Any = None  # Parquet's column types.

    @property
    def typed(self) -> bool:
        """Whether the format tells numbers from text."""
        return self.names is not None or self.sheet is not None


def check_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise THNetError(
            "{file} has {count:,} columns, and the limit is {limit:,}. Delete the columns that you do not need.",
            file=name,
            count=width,
            limit=MAX_COLUMNS,
        )


def text_source(path: Path, name: str, head: bytes, *, delimiter: str | None) -> Source:
    encoding = find_encoding(head, name)
    with closing(read_lines(path, name, encoding)) as lines:
        first = list(islice(lines, 200))
    start = next((line.strip() for line in first if line.strip()), "")
    suffixes = {suffix.lower() for suffix in Path(name).suffixes[-2:]}
    if start.startswith(('{"', '{ "')) or suffixes & {".jsonl", ".ndjson", ".json"}:
        return _json_source(path, name, encoding)
    if start.lower().startswith(("<html", "<!doctype", "<?xml", "<table", "%pdf")):
        raise THNetError("{file} is a web page or a document. Save its table as XLSX or CSV.", file=name)
    dialect = delimited.find_dialect(first, is_csv=".csv" in suffixes, delimiter=delimiter)
    return Source(lambda: delimited.split(read_lines(path, name, encoding), dialect))


def _json_source(path: Path, name: str, encoding: str) -> Source:
    def objects() -> Iterator[tuple[int, dict[str, Cell]]]:
        for number, line in enumerate(read_lines(path, name, encoding), 1):
            if line.strip():
                yield number, _parse_object(line, name, number)

    # Any line may bring a new key, and a column that is missed would be lost from the output.
    keys: dict[str, Cell] = {}
    count = 0
    for _, item in objects():
        keys |= item
        count += 1
        check_width(len(keys), name)
    names = list(keys)
    return Source(lambda: ((number, [item.get(key) for key in names]) for number, item in objects()), names, rows=count)


def _parse_object(line: str, name: str, number: int) -> dict[str, Cell]:
    try:
        item = json.loads(line, strict=False)
        if "\\ud" in line or "\\uD" in line:  # Systems that cut text to a length leave half an emoji behind.
            item = json.loads(json.dumps(item, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        item = None
    if not isinstance(item, dict):
        raise THNetError(
            "Line {line} of {file} is not a whole JSON object. JSON Lines needs one object on each line.",
            line=number,
            file=name,
        )
    return item
