"""Cells keep the type that their file gave them: text, number, date or, from JSON, a list or object."""

from __future__ import annotations

import json
import re
from datetime import datetime, time
from typing import Any

Cell = Any
Record = tuple[int, list[Cell]]  # The row number that an editor or spreadsheet shows, and the cells.

# A list has one column, whatever punctuation its sentences hold, so it is cut at a character that text never has.
DELIMITERS = {"comma": ",", "tab": "\t", "semicolon": ";", "pipe": "|", "space": " ", "none": "\x1f"}

# What a spreadsheet shows, and exports, in place of a formula's result.
ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"})

# Apostrophes that the text itself starts with count too, so that `unguarded` undoes `guarded` for any text.
_FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]")
_HARMLESS = re.compile(r"'*\s*(?:[-+](?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?|-+|[=+@])\s*")


def as_text(cell: Cell) -> str:
    """A cell as a person would type it."""
    if type(cell) is str:
        return cell
    if cell is None or cell != cell:  # NaN is how data frames export an empty cell.
        return ""
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, datetime) and cell.timetz() == time():
        return cell.date().isoformat()
    return str(cell)


def filled(cells: list[Cell]) -> list[str]:
    """The text of the cells that are not blank."""
    return [text for cell in cells if (text := as_text(cell).strip())]


def extent(cells: list[Cell]) -> int:
    """How many cells a row has, up to the last that is not blank."""
    count = len(cells)
    while count and not as_text(cells[count - 1]).strip():
        count -= 1
    return count


def guarded(text: str) -> str:
    """A cell for delimited text, with an apostrophe before whatever a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text
