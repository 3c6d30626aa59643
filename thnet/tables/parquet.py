"""Parquet files."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow
import pyarrow.parquet

from thnet.chunks import chunks
from thnet.tables.cells import Cell, Record, as_text
from thnet.tables.sources import RecordSource
from thnet.tables.streams import damaged, open_bytes


@contextmanager
def _open(path: Path, name: str) -> Iterator[pyarrow.parquet.ParquetFile]:
    with open_bytes(path, name) as stream:
        try:
            yield pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
            raise damaged(name) from None


def inflated_size(path: Path, name: str) -> int:
    with _open(path, name) as file:
        return sum(file.metadata.row_group(index).total_byte_size for index in range(file.num_row_groups))


def parquet_source(path: Path, name: str) -> RecordSource:
    def records() -> Iterator[Record]:
        with _open(path, name) as file:
            number = 0
            for batch in file.iter_batches(batch_size=1000):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, list(cells)

    with _open(path, name) as file:
        return RecordSource(records, file.schema_arrow.names, rows=file.metadata.num_rows, schema=file.schema_arrow)


def write_parquet(
    path: Path,
    columns: list[str],
    rows: Iterable[Sequence[Cell]],
    *,
    kept: pyarrow.Schema | None,
    numeric: Collection[str],
) -> None:
    """kept: the types of the first columns. Of the others, those in `numeric` hold numbers and the rest text."""
    types = list(kept.types) if kept else []
    types += [pyarrow.float64() if name in numeric else pyarrow.string() for name in columns[len(types) :]]
    schema = pyarrow.schema(zip(columns, types, strict=True))
    # PyArrow itself opens only paths that are valid UTF-8.
    with path.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for chunk in chunks(rows, 10_000):
            arrays = [
                [None if cell is None else as_text(cell) for cell in cells] if kind == pyarrow.string() else cells
                for kind, cells in zip(types, zip(*chunk, strict=True), strict=True)
            ]
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))
