"""The job that scores an uploaded table, and the one that writes its download."""

from __future__ import annotations

import hashlib
import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from thnet.analysis.results import collect_results, read_labels
from thnet.analysis.scoring import row_chunks, score_rows, write_scored
from thnet.analysis.verdicts import Rule, Scores
from thnet.inference.matcher import Matcher
from thnet.messages import Message, THNetError
from thnet.records import Record
from thnet.tables.cells import Cell, as_text
from thnet.tables.columns import PairColumns
from thnet.tables.reader import Row, Table, open_table
from thnet.tables.writer import write_table
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.result_files import DAMAGED, load_results, load_scores, save_results, save_scores
from thnet.workspace.jobs.store import submit
from thnet.workspace.model_setup import ModelSetup

INPUT, RESULTS, CELLS = "input", "results.npz", "cells.parquet"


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


def submit_batch(path: Path, request: BatchRequest, setups: Sequence[ModelSetup], *, owner: str = "") -> Job:
    return submit("batch", request, setups=setups, title=request.table["name"], files={INPUT: path}, owner=owner)


def score_upload(job: Job, progress: Progress) -> dict[str, Any]:
    folder, request = job.folder, job.parameters_as(BatchRequest)
    progress(stage=Message("Loading the model…"))
    matchers = [setup.load() for setup in job.setups]
    progress(stage=Message("Reading the file…"))
    table = request.open_input(folder)
    labels = label_error = None
    if request.columns.label is not None:
        try:
            labels = read_labels(table, request.columns, matchers[0])
        except THNetError as error:
            label_error = error.message  # The scores are still worth having.
    parts = folder / "parts"

    def score(matcher: Matcher, rows: list[Row], columns: PairColumns) -> Scores:
        """Each chunk is kept, so that a job that is resumed goes on from where it stopped."""
        key = repr((matcher.checkpoint.checksums, matcher.task.name, rows[0].number, len(rows)))
        part = parts / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.npz"
        with suppress(THNetError):
            scores = load_scores(part)
            progress.skip_rate()
            return scores
        scores = score_rows(matcher, rows, columns)
        save_scores(part, scores)
        return scores

    progress(0, request.rows, Message("Scoring"))
    results = collect_results(matchers, table, request.columns, labels, score=score, progress=progress.advance)
    progress(stage=Message("Saving the results…"))
    longest = _save_cells(folder / CELLS, table)
    save_results(folder / RESULTS, results)
    shutil.rmtree(parts)
    return {"label_error": label_error, "longest_cell": longest}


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


def export(job: Job, output: Path, rules: list[Rule], wanted: np.ndarray, progress: Progress | None = None) -> None:
    """Write a scored job's rows with each run's verdicts under its rule. wanted: (rows,) of bool."""
    request = job.parameters_as(BatchRequest)
    table, runs = request.open_input(job.folder), load_results(job.folder / RESULTS).runs
    added = rules[0].columns + [f"compared_{name}" for rule in rules[1:] for name in rule.columns]

    def scored() -> Iterator[tuple[Row, Sequence[Cell]]]:
        start = 0
        for rows in row_chunks(table):
            kept = np.flatnonzero(wanted[start : start + len(rows)])
            verdicts = [rule.cells(run.scores.take(start + kept)) for rule, run in zip(rules, runs, strict=True)]
            yield from ((rows[index], sum(cells, ())) for index, *cells in zip(kept, *verdicts, strict=True))
            start += len(rows)
            if progress:
                progress(start, len(wanted), Message("Writing the file"))
        if start != len(wanted):
            raise THNetError(DAMAGED)

    write_scored(output, table, request.columns, added, scored())


def submit_export(job: Job, output: Path, rules: list[Rule], wanted: np.ndarray) -> Job:
    """`export` in a process of its own: a large workbook takes minutes, which would slow every visitor's pages."""
    mask = io.BytesIO()
    np.save(mask, wanted)
    settings = [{"threshold": rule.threshold if rule.two_way else None, "review": rule.review} for rule in rules]
    parameters = {"job": job.id, "output": output.name, "rules": settings}
    return submit("batch-download", parameters, files={"wanted.npy": mask.getvalue()}, queue="downloads")


def write_download(download: Job, progress: Progress) -> None:
    folder, parameters = download.folder, download.parameters
    job = Job(folder.with_name(parameters["job"]))
    runs = load_results(job.folder / RESULTS).runs
    rules = [run.rule.adjusted(**settings) for run, settings in zip(runs, parameters["rules"], strict=True)]
    export(job, job.folder / parameters["output"], rules, np.load(folder / "wanted.npy"), progress)
