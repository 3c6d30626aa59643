"""JSON Lines, and JSON with one array of rows."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from thnet.messages import THNetError
from thnet.tables.cells import Cell
from thnet.tables.sources import RecordSource, check_width

Item = dict[str, Cell]


def is_json(start: str, suffixes: set[str]) -> bool:
    """start: the file's first line that is not blank."""
    return start.startswith(('{"', '{ "')) or start == "{" or bool(suffixes & {".jsonl", ".ndjson", ".json"})


def json_source(lines: Callable[[], Iterator[str]], name: str, suffixes: set[str]) -> RecordSource:
    first, *more = islice((line.strip() for line in lines() if line.strip()), 2)
    is_document = first == "{" or (".json" in suffixes and not (more and isinstance(_parse(first), dict)))
    if not is_document:
        return _source(lambda: _parse_lines(lines(), name), name)
    items = _find_rows(_parse("".join(lines())), name)
    return _source(lambda: enumerate(items, 1), name)


def _source(items: Callable[[], Iterator[tuple[int, Item]]], name: str) -> RecordSource:
    # Any object may bring a new key, and a column that is missed would be lost from the output.
    keys: Item = {}
    count = 0
    for _, item in items():
        keys |= item
        count += 1
        check_width(len(keys), name)
    names = list(keys)
    return RecordSource(
        lambda: ((number, [item.get(key) for key in names]) for number, item in items()), names, rows=count
    )


def _parse_lines(lines: Iterator[str], name: str) -> Iterator[tuple[int, Item]]:
    for number, line in enumerate(lines, 1):
        if isinstance(item := _parse(line), dict):
            yield number, item
        elif line.strip():
            raise THNetError(
                "Line {line} of {file} is not a whole JSON object. JSON Lines needs one object on each line.",
                line=number,
                file=name,
            )


def _find_rows(document: Any, name: str) -> list[Item]:
    """The document's one array of objects, at any depth. An object that holds none is itself the only row."""
    arrays = dict(_arrays_of_objects(document, ""))
    if len(arrays) > 1:
        raise THNetError(
            "{file} holds several arrays of rows: {keys}. Save one of them in a file of its own.",
            file=name,
            keys=", ".join(list(arrays)[:20]),
        )
    if arrays:
        return arrays.popitem()[1]
    if isinstance(document, dict) and not any(isinstance(value, list | dict) for value in document.values()):
        return [document]
    raise THNetError("{file} is not a whole JSON array with an object for each row. Export it again.", file=name)


def _arrays_of_objects(value: Any, place: str) -> Iterator[tuple[str, list[Item]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _arrays_of_objects(inner, f"{place}.{key}" if place else key)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        yield place, value


def _parse(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
        if "\\ud" in text or "\\uD" in text:  # Systems that cut text to a length leave half an emoji behind.
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value
