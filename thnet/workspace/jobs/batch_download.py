"""Writing a scored job's rows to a file: at once, or in a job of its own."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thnet.analysis.scoring import row_chunks, write_scored
from thnet.analysis.verdicts import Rule
from thnet.messages import Message, THNetError
from thnet.records import Record
from thnet.tables.cells import Cell
from thnet.tables.reader import Row
from thnet.workspace.jobs.batch import RESULTS, BatchRequest
from thnet.workspace.jobs.batch_results import load_results
from thnet.workspace.jobs.difference_files import take_with_differences
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.result_files import DAMAGED
from thnet.workspace.jobs.store import submit

_ROWS = "rows.npz"


@dataclass(frozen=True)
class Selection:
    """Which rows to write, and how."""

    rules: list[Rule]  # One for each run.
    wanted: np.ndarray  # (rows,) of bool
    measured: np.ndarray | None = None  # (rows,) of bool, for a column that says which rows the figures come from.

    def digest(self) -> str:
        """Differs whenever the file would."""
        measured = b"" if self.measured is None else self.measured.tobytes()
        return hashlib.sha256(repr(self.rules).encode() + self.wanted.tobytes() + measured).hexdigest()[:16]


class DownloadRequest(Record):
    job: str
    output: str  # A name in that job's folder.
    rules: list[Rule]


def export(job: Job, output: Path, selection: Selection, progress: Progress | None = None) -> None:
    """Write the wanted rows with each run's verdicts under its rule."""
    request, rules, wanted = job.parameters_as(BatchRequest), selection.rules, selection.wanted
    table, runs = request.open_input(job.folder), load_results(job.folder / RESULTS).runs
    added = rules[0].columns + [f"compared_{name}" for rule in rules[1:] for name in rule.columns]
    if selection.measured is not None:
        added.append("measured")

    def added_cells(positions: np.ndarray) -> list[list[Cell]]:
        blocks = []
        for index, (rule, run) in enumerate(zip(rules, runs, strict=True)):
            blocks.append(rule.cells(take_with_differences(run.scores, positions, job.folder, index)))
        if selection.measured is not None:
            blocks.append(("yes" if measured else "no",) for measured in selection.measured[positions])
        return [[cell for block in row for cell in block] for row in zip(*blocks, strict=True)]

    def scored() -> Iterator[tuple[Row, Sequence[Cell]]]:
        start = 0
        for rows in row_chunks(table):
            kept = np.flatnonzero(wanted[start : start + len(rows)])
            yield from zip([rows[index] for index in kept], added_cells(start + kept), strict=True)
            start += len(rows)
            if progress:
                progress(start, len(wanted), Message("Writing the file"))
        if start != len(wanted):
            raise THNetError(DAMAGED)

    write_scored(output, table, request.columns, added, scored())


def submit_export(job: Job, output: Path, selection: Selection) -> Job:
    """`export` in a process of its own: a large workbook takes minutes, which would slow every visitor's pages."""
    masks, content = {"wanted": selection.wanted}, io.BytesIO()
    if selection.measured is not None:
        masks["measured"] = selection.measured
    np.savez(content, allow_pickle=False, **masks)
    request = DownloadRequest(job=job.id, output=output.name, rules=selection.rules)
    return submit("batch-download", request, files={_ROWS: content.getvalue()}, queue="downloads")


def write_download(download: Job, progress: Progress) -> None:
    request = download.parameters_as(DownloadRequest)
    job = Job(download.folder.with_name(request.job))
    with np.load(download.folder / _ROWS) as masks:
        selection = Selection(request.rules, masks["wanted"], masks.get("measured"))
    export(job, job.folder / request.output, selection, progress)
