"""Parquet files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow
import pyarrow.parquet

from thnet.tables.cells import Record
from thnet.tables.sources import Source
from thnet.tables.streams import damaged, open_bytes


@contextmanager
def _open(path: Path, name: str) -> Iterator[pyarrow.parquet.ParquetFile]:
    with open_bytes(path, name) as stream:
        try:
            yield pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pyarrow.ArrowException, OSError):
            raise damaged(name) from None


def inflated_size(path: Path, name: str) -> int:
    with _open(path, name) as file:
        return sum(file.metadata.row_group(index).total_byte_size for index in range(file.num_row_groups))


def parquet_source(path: Path, name: str) -> Source:
    def records() -> Iterator[Record]:
        with _open(path, name) as file:
            number = 0
            for batch in file.iter_batches(batch_size=1000):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, list(cells)

    with _open(path, name) as file:
        return Source(records, file.schema_arrow.names, rows=file.metadata.num_rows)
