"""The job that scores an uploaded table, and the one that writes its download."""

from __future__ import annotations

import hashlib
import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from thnet.analysis.results import collect_results, read_labels
from thnet.analysis.scoring import row_chunks, score_rows, write_scored
from thnet.analysis.verdicts import Rule, Scores
from thnet.inference.catalogue import find_model
from thnet.inference.matcher import Matcher
from thnet.jobs.job import Job
from thnet.jobs.progress import Progress
from thnet.jobs.result_files import DAMAGED, load_results, load_scores, save_results, save_scores
from thnet.jobs.store import submit
from thnet.messages import Message, THNetError
from thnet.tables.cells import as_text
from thnet.tables.columns import PairColumns
from thnet.tables.reader import Row, Table, open_table
from thnet.tables.writer import write_table

INPUT, RESULTS, CELLS = "input", "results.npz", "cells.parquet"


@dataclass(frozen=True)
class Model:
    name: str
    task: str


@dataclass(frozen=True)
class Request:
    """All that decides the scores."""

    table: dict[str, Any]  # Options for `open_table`.
    columns: PairColumns
    rows: int
    size: int  # Of the input, in bytes.
    models: list[Model]  # The model, and any that it is compared with.
    words: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, parameters: dict[str, Any]) -> Request:
        models = [Model(**model) for model in parameters["models"]]
        return replace(cls(**parameters), columns=PairColumns(**parameters["columns"]), models=models)

    def open_input(self, folder: Path) -> Table:
        if not (folder / INPUT).is_file() or (folder / INPUT).stat().st_size != self.size:
            raise THNetError("This job's copy of {file} is damaged. Upload the file again.", file=self.table["name"])
        return open_table(folder / INPUT, **self.table)


def submit_batch(path: Path, request: Request, *, owner: str = "") -> Job:
    return submit(score_upload, asdict(request), title=request.table["name"], files={INPUT: path}, owner=owner)


def fingerprint(model: Path) -> str:
    """Changes when a model is trained again under the same name."""
    files = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in model.iterdir())
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]


def score_upload(folder: Path, parameters: dict[str, Any], progress: Progress) -> dict[str, Any]:
    request = Request.of(parameters)
    progress(stage=Message("Loading the model…"))
    versions = [fingerprint(find_model(model.name)) for model in request.models]
    matchers = [Matcher.load(model.name, task=model.task, words=request.words) for model in request.models]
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
        key = repr((fingerprint(matcher.folder), matcher.task.name, rows[0].number, len(rows)))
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
    return {"label_error": label_error, "longest_cell": longest, "fingerprints": versions}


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


def export(
    job: Job, output: Path, rule: Rule, wanted: np.ndarray | None = None, progress: Progress | None = None
) -> None:
    """Write a scored job's rows with the verdicts of `rule`. wanted: (rows,) of bool, or None for all."""
    request = Request.of(job.parameters)
    table, scores = request.open_input(job.folder), load_results(job.folder / RESULTS).runs[0].scores
    keep = np.ones(len(scores.probabilities), bool) if wanted is None else wanted

    def scored() -> Iterator[tuple[list[Row], Scores]]:
        start = 0
        for rows in row_chunks(table):
            kept = np.flatnonzero(keep[start : start + len(rows)])
            yield [rows[index] for index in kept], scores.take(start + kept)
            start += len(rows)
            if progress:
                progress(start, len(keep), Message("Writing the file"))
        if start != len(keep):
            raise THNetError(DAMAGED)

    write_scored(output, table, request.columns, rule, scored())


def submit_export(job: Job, output: Path, rule: Rule, wanted: np.ndarray) -> Job:
    """`export` in a process of its own: a large workbook takes minutes, which would slow every visitor's pages."""
    mask = io.BytesIO()
    np.save(mask, wanted)
    threshold = rule.threshold if rule.two_way else None
    parameters = {"job": job.id, "output": output.name, "threshold": threshold, "review": rule.review}
    return submit(write_download, parameters, files={"wanted.npy": mask.getvalue()}, queue="downloads")


def write_download(folder: Path, parameters: dict[str, Any], progress: Progress) -> None:
    job = Job(folder.with_name(parameters["job"]))
    rule = load_results(job.folder / RESULTS).runs[0].rule
    rule = rule.adjusted(threshold=parameters["threshold"], review=parameters["review"])
    export(job, job.folder / parameters["output"], rule, np.load(folder / "wanted.npy"), progress)
