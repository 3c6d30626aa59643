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
class RecordSource:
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


def text_source(path: Path, name: str, head: bytes, *, delimiter: str | None) -> RecordSource:
    encoding = find_encoding(head, name)
    with closing(read_lines(path, name, encoding)) as lines:
        first = list(islice(lines, 200))
    start = next((line.strip() for line in first if line.strip()), "")
    suffixes = {suffix.lower() for suffix in Path(name).suffixes[-2:]}
    if start.startswith("[") and ".json" in suffixes:
        items = _parse_array("".join(read_lines(path, name, encoding)), name)
        return _json_source(lambda: enumerate(items, 1), name)
    if start.startswith(('{"', '{ "')) or suffixes & {".jsonl", ".ndjson", ".json"}:
        return _json_source(lambda: _parse_lines(read_lines(path, name, encoding), name), name)
    if start.lower().startswith(("<html", "<!doctype", "<?xml", "<table", "%pdf")):
        raise THNetError("{file} is a web page or a document. Save its table as XLSX or CSV.", file=name)
    dialect = delimited.find_dialect(first, is_csv=".csv" in suffixes, delimiter=delimiter)
    return RecordSource(lambda: delimited.split(read_lines(path, name, encoding), dialect))


def _json_source(objects: Callable[[], Iterator[tuple[int, dict[str, Cell]]]], name: str) -> RecordSource:
    # Any object may bring a new key, and a column that is missed would be lost from the output.
    keys: dict[str, Cell] = {}
    count = 0
    for _, item in objects():
        keys |= item
        count += 1
        check_width(len(keys), name)
    names = list(keys)
    return RecordSource(
        lambda: ((number, [item.get(key) for key in names]) for number, item in objects()), names, rows=count
    )


def _parse_lines(lines: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Cell]]]:
    for number, line in enumerate(lines, 1):
        if isinstance(item := _parse(line), dict):
            yield number, item
        elif line.strip():
            raise THNetError(
                "Line {line} of {file} is not a whole JSON object. JSON Lines needs one object on each line.",
                line=number,
                file=name,
            )


def _parse_array(text: str, name: str) -> list[dict[str, Cell]]:
    items = _parse(text)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise THNetError("{file} is not a whole JSON array with an object for each row. Export it again.", file=name)
    return items


def _parse(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
        if "\\ud" in text or "\\uD" in text:  # Systems that cut text to a length leave half an emoji behind.
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value
