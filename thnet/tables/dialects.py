"""Finding the delimiter of a text file, or that it is a plain list."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from statistics import mode

from thnet.messages import THNetError
from thnet.tables.cells import DELIMITERS, filled
from thnet.tables.delimited import EXCEL_HINT, Dialect, split
from thnet.tables.labels import holds_values
from thnet.tables.names import count_known, is_known

Rows = list[list[str]]
Rate = Callable[[Rows, str], float]  # How surely rows that were cut at a delimiter are a table. 0: they are none.

_CANDIDATES = "\t,;|"
_REGULAR = 0.7  # The share of lines that have the same number of cells.


def parse_delimiter(text: str) -> str:
    """The character that a user typed or named."""
    delimiter = DELIMITERS.get(text.lower(), "\t" if text == r"\t" else text)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise THNetError("A delimiter is one character, and not a quote or a line break.")
    return delimiter


def find_dialect(lines: list[str], *, is_csv: bool, delimiter: str | None, as_list: bool) -> Dialect:
    """as_list: only one column is wanted, so commas between sentences may be punctuation."""
    rate = _evenness if delimiter else partial(_rate, is_csv=is_csv, as_list=as_list)
    return best_dialect(lines, rate, is_csv=is_csv, delimiter=delimiter)


def best_dialect(lines: list[str], rate: Rate, *, is_csv: bool, delimiter: str | None) -> Dialect:
    """The dialect under which a file's first lines get the highest rate."""
    if lines and (hint := EXCEL_HINT.fullmatch(lines[0])):
        delimiter, lines = delimiter or hint[1], lines[1:]
    best, width = 0.0, 1
    for candidate in delimiter or _CANDIDATES:
        for rows in _readings(lines, candidate):
            if (rating := rate(rows, candidate)) > best:
                best, width, delimiter = rating, usual_width(rows), candidate
    delimiter = delimiter or DELIMITERS["none"]
    mostly_quoted = 2 * sum(line.startswith('"') or delimiter + '"' in line for line in lines) > len(lines)
    first = next((line for line in lines if delimiter in line), "")
    spaced = delimiter in ",;" and first.count(delimiter) == first.count(delimiter + " ")
    return Dialect(delimiter, width, delimiter in ",;" or mostly_quoted or (is_csv and width == 1), spaced)


def usual_width(rows: Rows) -> int:
    return mode(len(cells) for cells in reversed(rows) if len(cells) > 1)


def _readings(lines: list[str], delimiter: str) -> list[Rows]:
    """The rows as CSV's quotes cut them and as they are without, if the delimiter cuts any."""
    plain = [line.split(delimiter) for line in lines] if delimiter == "\t" else []  # Quotes in a TSV may be strays.
    quoted = [cells for _, cells in split(lines, Dialect(delimiter, 0, quoted=delimiter != "\t"))]
    readings = [[cells for cells in reading if "".join(cells).strip()] for reading in (plain, quoted)]
    return [rows for rows in readings if any(len(cells) > 1 for cells in rows)]


def _evenness(rows: Rows, delimiter: str) -> float:
    width = usual_width(rows)
    return sum(len(cells) == width for cells in rows) / len(rows)


def _rate(rows: Rows, delimiter: str, *, is_csv: bool, as_list: bool) -> float:
    """A delimiter that parts column names wins, then a tab, then the one that cuts the lines most evenly."""
    share = _evenness(rows, delimiter)
    cut = [cells for cells in rows if len(cells) > 1]
    if any(count_known(cells) > 1 for cells in cut[:10]) or (count_known(cut[0]) and share >= 0.5):
        return 2 + share
    if any(is_known(cells[0]) for cells in rows[: rows.index(cut[0])]):  # One name heads a list.
        return 0
    if delimiter == "\t":  # Sentences hold commas, but seldom tabs.
        return 1 + share if 2 * len(cut) >= len(rows) else 0
    if share < _REGULAR:
        return 0
    has_values = any(holds_values(filled(list(column))) for column in zip(*cut, strict=False))
    could_be_table = has_values or not as_list or (is_csv and len(cut) == len(rows))
    return share if could_be_table else 0
