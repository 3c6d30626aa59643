"""The jobs that match questions against an FAQ, and that check an FAQ by itself."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from thnet.analysis.faq.answers import read_right_entries
from thnet.analysis.faq.checking import Finding, check_faq
from thnet.analysis.faq.measuring import FaqMeasurement, cross_validate, measure_faq
from thnet.analysis.lists import faq_warnings
from thnet.analysis.matched import CheckedFaq, MatchedQuestions
from thnet.analysis.retrieval import Hits
from thnet.messages import Message, THNetError
from thnet.records import Record
from thnet.tables.faq import FaqEntry, FaqTable
from thnet.tables.faq_layout import FaqLayout
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.lists import FAQ, QUESTIONS, RESULTS, StoredFaq, StoredList, learn, load_matcher
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.result_files import open_archive, save_archive

_MEASURED = "measured_"  # Starts the names of a FaqMeasurement's arrays.


class CheckRequest(Record):
    faq: StoredFaq
    threshold: float
    learnt_before: list[Path]


class MatchRequest(CheckRequest):
    FORMAT = 2

    questions: StoredList
    top: int
    right_column: int | None = None  # Of the questions' table: each one's right entry.

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        faq = fields["faq"] | {"layout": FaqLayout(fields["faq"]["column"])}
        return fields | {"faq": faq, "learnt_before": []}


class MatchNotes(Record):
    FORMAT = 2

    notes: list[tuple[int, Message]]  # Of questions that could not be read.
    faq_notes: list[tuple[tuple[int, int], Message]]  # Of phrasings, by entry and position.
    warnings: list[Message]  # About the right entries, and measuring on them.
    pairwise: bool = False

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        faq_notes = [((row, 0), note) for row, note in fields["faq_notes"]]
        return fields | {"faq_notes": faq_notes, "warnings": [], "pairwise": True}


class CheckNotes(Record):
    findings: list[Finding]
    warnings: list[Message]


def match_upload(job: Job, progress: Progress) -> None:
    request = job.parameters_as(MatchRequest)
    questions, table = request.questions.open(job.folder / QUESTIONS), request.faq.open(job.folder / FAQ)
    texts = questions.texts()
    right = None if request.right_column is None else read_right_entries(questions, table, request.right_column)
    faq = learn(load_matcher(job, progress), table, request.learnt_before, progress)
    hits = faq.search(texts, top=request.top, progress=progress)
    measurement, warnings = None, list(right.warnings) if right else []
    if right:
        try:
            measurement = measure_faq(faq, texts, right.entries, hits=hits, progress=progress)
        except THNetError as error:  # The matches are still good.
            warnings.append(error.message)
    notes = MatchNotes(notes=list(hits.notes.items()), faq_notes=list(faq.notes.items()), warnings=warnings)
    arrays = {"entries": hits.entries, "probabilities": hits.probabilities, "phrasings": hits.phrasings}
    save_archive(job.folder / RESULTS, notes, **arrays, **_measured_arrays(measurement))


def load_matched(job: Job) -> MatchedQuestions:
    request = job.parameters_as(MatchRequest)
    questions = request.questions.open(job.folder / QUESTIONS)
    with open_archive(job.folder / RESULTS, MatchNotes) as (stored, arrays):
        entries = arrays["entries"]
        phrasings = np.zeros_like(entries) if stored.pairwise else arrays["phrasings"]
        hits = Hits(entries, arrays["probabilities"], dict(stored.notes), phrasings)
        measurement = _measurement(arrays)
    faq = _row_by_row(request.faq, job.folder / FAQ) if stored.pairwise else request.faq.open(job.folder / FAQ)
    warnings = [*faq_warnings(faq, dict(stored.faq_notes)), *stored.warnings]
    warnings += [questions.unread(hits.notes)] if hits.notes else []
    return MatchedQuestions(questions, faq, hits, measurement, warnings, pairwise=stored.pairwise)


def check_upload(job: Job, progress: Progress) -> None:
    request = job.parameters_as(CheckRequest)
    table = request.faq.open(job.folder / FAQ)
    faq = learn(load_matcher(job, progress), table, request.learnt_before, progress)
    findings = check_faq(faq, progress=progress)
    measurement, warnings = None, faq_warnings(table, faq.notes)
    try:
        measurement = cross_validate(faq, progress=progress)
    except THNetError as error:  # The findings are still good.
        warnings.append(error.message)
    notes = CheckNotes(findings=findings, warnings=warnings)
    save_archive(job.folder / RESULTS, notes, **_measured_arrays(measurement))


def load_checked(job: Job) -> CheckedFaq:
    faq = job.parameters_as(CheckRequest).faq.open(job.folder / FAQ)
    with open_archive(job.folder / RESULTS, CheckNotes) as (stored, arrays):
        return CheckedFaq(faq, stored.findings, _measurement(arrays), stored.warnings)


def _row_by_row(stored: StoredFaq, path: Path) -> FaqTable:
    """The FAQ as results of format 1 count it: each row is an entry, with one phrasing."""
    table, column = stored.open_table(path), stored.layout.question
    entries = [FaqEntry(row.cells, [row.text(column)], [row.number]) for row in table.rows()]
    return FaqTable(table, stored.layout, entries)


def _measured_arrays(measurement: FaqMeasurement | None) -> dict[str, np.ndarray]:
    return {_MEASURED + name: array for name, array in vars(measurement).items()} if measurement else {}


def _measurement(arrays: Any) -> FaqMeasurement | None:
    found = {name.removeprefix(_MEASURED): arrays[name] for name in arrays if name.startswith(_MEASURED)}
    return FaqMeasurement(**found) if found else None
