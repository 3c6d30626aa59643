"""The job that scores an uploaded table."""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal

from thnet import __version__
from thnet.analysis.results import collect_results, read_labels
from thnet.analysis.scoring import score_rows
from thnet.analysis.verdicts import Scores
from thnet.inference.matcher import Matcher
from thnet.messages import Message, THNetError
from thnet.records import Record
from thnet.tables.cells import as_text
from thnet.tables.columns import PairColumns
from thnet.tables.reader import Row, Table, open_table
from thnet.tables.writer import write_table
from thnet.workspace.jobs.batch_results import load_scores, save_results, save_scores
from thnet.workspace.jobs.difference_files import append_differences, open_differences_writer
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.store import submit
from thnet.workspace.model_setup import ModelSetup

INPUT, RESULTS, CELLS, SETTINGS = "input", "results.npz", "cells.parquet", "settings.json"
_PARTS = "parts"


class BatchRequest(Record):
    """The uploaded table, and how it is read. The job's setups are the model and any that it is compared with."""

    table: dict[str, Any]  # Options for `open_table`.
    columns: PairColumns
    rows: int
    size: int  # Of the input, in bytes.

    def open_input(self, folder: Path) -> Table:
        if not (folder / INPUT).is_file() or (folder / INPUT).stat().st_size != self.size:
            raise THNetError("This job's copy of {file} is damaged. Upload the file again.", file=self.table["name"])
        return open_table(folder / INPUT, **self.table)


class BatchSettings(Record):
    """How a finished job is looked at. The verdicts, figures and downloads follow the first four."""

    threshold_way: Literal["own", "hand", "f1", "precision"] = "own"
    threshold: float | None = None  # For "hand"
    precision: int = 90  # In percent, for "precision"
    review: float = 0.0
    search: str = ""
    show: str | None = None  # As for the next two, None is the first option.
    kind: str | None = None  # Of difference
    order: str | None = None
    probability_range: tuple[float, float] = (0.0, 1.0)
    slice_by: str | int = "length"  # A trait, or the index of a column


def submit_batch(
    path: Path,
    request: BatchRequest,
    setups: Sequence[ModelSetup],
    *,
    settings: BatchSettings | None = None,
    owner: str = "",
) -> Job:
    files: dict[str, Path | bytes] = {INPUT: path, SETTINGS: (settings or BatchSettings()).to_json().encode()}
    return submit("batch", request, setups=setups, title=request.table["name"], files=files, owner=owner)


def score_upload(job: Job, progress: Progress) -> dict[str, Any]:
    folder, request = job.folder, job.parameters_as(BatchRequest)
    progress(stage=Message("Loading the model…"))
    matchers = [setup.load() for setup in job.setups]
    progress(stage=Message("Reading the file…"))
    table = request.open_input(folder)
    labels = label_error = None
    if request.columns.label is not None and not matchers[0].task.graded:
        try:
            labels = read_labels(table, request.columns, matchers)
        except THNetError as error:
            label_error = error.message  # The scores are still worth having.
    progress(0, request.rows, Message("Scoring"))
    with ExitStack() as files:
        writers = {
            matcher: files.enter_context(open_differences_writer(folder, run)) for run, matcher in enumerate(matchers)
        }

        def score(matcher: Matcher, rows: list[Row], columns: PairColumns) -> Scores:
            scores = _score_once(matcher, rows, columns, folder / _PARTS, progress)
            append_differences(writers[matcher], scores.differences or ())
            return scores

        results = collect_results(matchers, table, request.columns, labels, score=score, progress=progress.advance)
    progress(stage=Message("Saving the results…"))
    longest = _save_cells(folder / CELLS, table)
    save_results(folder / RESULTS, results)
    shutil.rmtree(folder / _PARTS)
    return {"label_error": label_error, "longest_cell": longest}


def _score_once(matcher: Matcher, rows: list[Row], columns: PairColumns, parts: Path, progress: Progress) -> Scores:
    """Each chunk is kept, so that a job that is resumed goes on from where it stopped."""
    key = repr((__version__, matcher.checkpoint.checksums, matcher.task, rows[0].number, len(rows)))
    part = parts / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.npz"
    with suppress(THNetError):
        scores = load_scores(part)
        progress.skip_rate()
        return scores
    scores = score_rows(matcher, rows, columns)
    save_scores(part, scores)
    return scores


def _save_cells(path: Path, table: Table) -> int:
    """Keep the cells as text, for the page to search and show. Returns the length of the longest."""
    longest = 0

    def texts() -> Iterator[Sequence[str]]:
        nonlocal longest
        for row in table.rows():
            cells = [as_text(cell) for cell in row.cells]
            longest = max(longest, *map(len, cells))
            yield cells

    write_table(path, table.columns, texts())
    return longest
