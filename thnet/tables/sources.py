"""What the reader needs from each format."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from thnet.messages import THNetError
from thnet.tables.cells import Record

MAX_COLUMNS = 1_000


class Merge(NamedTuple):
    """Cells of one column that a workbook shows as one."""

    column: int  # From 0
    top: int  # Row numbers
    bottom: int


@dataclass(frozen=True)
class RecordSource:
    records: Callable[[], Iterator[Record]]  # Each call reads the file from its start.
    names: list[str] | None = None  # Set where the format itself names the columns.
    width: int = 0  # Set where the format fixes each cell's column.
    rows: int | None = None  # Set where it is known without reading every row.
    sheet: str | None = None
    merges: Sequence[Merge] = ()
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
