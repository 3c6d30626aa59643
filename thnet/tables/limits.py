"""How large a table the pages take. They hold results in memory; the commands stream, and have no such limits."""

from __future__ import annotations

from pathlib import Path

from thnet.messages import THNetError
from thnet.tables.reader import Table
from thnet.tables.streams import PARQUET, XLSX, open_bytes, read_magic

MAX_ROWS = 1_000_000
MAX_MEGABYTES = 200


def check_size(path: Path, name: str) -> None:
    """Refuse a file that is too large once it is unpacked, without parsing it."""
    limit = MAX_MEGABYTES << 20
    with open_bytes(path, name) as stream:
        stream.seek(limit)
        too_large = bool(stream.read(1))
    if too_large or _inflated_size(path, name) > limit:
        raise THNetError(
            "{file} holds over {limit} MB of data once unpacked. Split it into smaller files.",
            file=name,
            limit=MAX_MEGABYTES,
        )


def count_within_limit(table: Table, limit: int = MAX_ROWS) -> int:
    count = table.count_rows(stop=limit + 1)
    if count > limit:
        raise THNetError("{file} has over {limit:,} rows. Split it into smaller files.", file=table.name, limit=limit)
    return count


def _inflated_size(path: Path, name: str) -> int:
    magic = read_magic(path, name)
    if magic == XLSX:
        from thnet.tables import workbook

        return workbook.inflated_size(path, name)
    if magic == PARQUET:
        from thnet.tables import parquet

        return parquet.inflated_size(path, name)
    return 0
