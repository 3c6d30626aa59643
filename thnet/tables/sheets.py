"""What the two formats of workbook have in common."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from thnet.tables.cells import Record
from thnet.tables.sources import Merge


class SheetLayout(NamedTuple):
    rows: int | None  # That hold something, if that is known without reading them.
    width: int
    merges: list[Merge]


class Sheet(Protocol):
    title: str
    visible: bool

    def records(self) -> Iterator[Record]: ...

    def layout(self) -> SheetLayout: ...


def padded(number: int, number_format: str) -> int | str:
    """A whole number, as text if its format shows 7 as 007."""
    return f"{number:0{len(number_format)}d}" if re.fullmatch("00+", number_format) else number
