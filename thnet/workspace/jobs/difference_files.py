"""What differs in each pair of a run. It is kept on disk and read for a few rows at a time, so memory stays flat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow
from pyarrow.parquet import ParquetFile, ParquetWriter
from pydantic import TypeAdapter

from thnet.analysis.verdicts import Differences, Scores
from thnet.messages import THNetError
from thnet.workspace.jobs.result_files import DAMAGED

_SCHEMA = pyarrow.schema([("differences", pyarrow.binary())])
_JSON: TypeAdapter[Differences] = TypeAdapter(Differences)


def open_differences_writer(folder: Path, run: int) -> ParquetWriter:
    return ParquetWriter(_path(folder, run), _SCHEMA, compression="zstd")


def append_differences(writer: ParquetWriter, rows: Sequence[Differences]) -> None:
    """Each call makes a row group. All but the last must be of one size."""
    writer.write_table(pyarrow.table([[_JSON.dump_json(row) for row in rows]], schema=_SCHEMA))


def take_with_differences(scores: Scores, positions: np.ndarray, folder: Path, run: int) -> Scores:
    """These rows of a run's scores, with their differences unless the job is too old to have any."""
    if scores.kinds is None:
        return scores.take(positions)
    found: list[Differences] = [()] * len(positions)
    try:
        with ParquetFile(_path(folder, run)) as file:
            groups, offsets = np.divmod(positions, file.metadata.row_group(0).num_rows)
            for group in np.unique(groups):
                stored = file.read_row_group(group).column(0)
                for place in np.flatnonzero(groups == group):
                    found[place] = _JSON.validate_json(stored[offsets[place]].as_py())
    except (OSError, ValueError, IndexError, pyarrow.ArrowException):
        raise THNetError(DAMAGED) from None
    return replace(scores.take(positions), differences=found)


def _path(folder: Path, run: int) -> Path:
    return folder / f"differences-{run}.parquet"
