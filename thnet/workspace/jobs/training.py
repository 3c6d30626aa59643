"""The jobs that train: a study, and fine-tuning. Each finds its files under the names of their splits."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from thnet.inference.checkpoint import Checkpoint
from thnet.messages import Message
from thnet.records import Record
from thnet.studies.manifest import manifest_file
from thnet.studies.request import Reading, StudySettings
from thnet.studies.results import StudyResults
from thnet.tables.faq import read_faq
from thnet.tables.faq_layout import FaqLayout
from thnet.tables.reader import open_table
from thnet.training.before_and_after import BeforeAndAfter, FaqChange, VerdictChange
from thnet.training.labelled import LabelledData, LabelledFile, read_labelled
from thnet.training.settings import Design
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.progress import Progress

STUDY, MODEL, WORD_TABLE = "study", "model", "word-table"
PREPARING = Message("Preparing the pairs and the model")
_LIVE, _LIVE_SECONDS = "live.json", 1

Points = list[dict[str, float]]


class TuningParameters(Record):
    FORMAT = 2

    reading: Reading
    epochs: int
    faq_layout: FaqLayout | None = None  # None for labelled pairs

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        return fields | {"epochs": fields["options"]["epochs"]}


class LiveCurves(Record):
    """Those of the run in progress."""

    run: str
    points: Points


def run_ablation(job: Job, progress: Progress) -> None:
    """Its parameters are `StudySettings` with a settled request."""
    settings, setup = job.parameters_as(StudySettings), job.setup
    progress(stage=PREPARING)
    labelled = _read_pairs(job, settings.reading)
    lexicon = str(job.folder / WORD_TABLE) if (job.folder / WORD_TABLE).exists() else setup.lexicon
    request = replace(
        settings.request, model=setup.model, words=setup.words, lexicon=lexicon or settings.request.lexicon
    )
    from thnet.studies.runner import StudyProgress, run_study

    publisher = _Publisher(job)

    def watch(study: StudyProgress) -> None:
        progress(study.share, 1, study.stage)
        publisher.offer(study.run.name, study.points)

    run_study(request, labelled, job.folder / STUDY, reading=settings.reading, watch=watch)


def run_fine_tuning(job: Job, progress: Progress) -> dict[str, Any]:
    parameters, setup = job.parameters_as(TuningParameters), job.setup
    progress(stage=PREPARING)
    from thnet.training.fine_tuning import TrainingRequest, fine_tune, fine_tune_on_faq

    publisher = _Publisher(job)

    def watch(step: int, steps: int, points: Points) -> None:
        progress(step / steps, 1, Message("Training") if step < steps else Message("Measuring on held-out pairs"))
        publisher.offer(MODEL, points)

    design = Design(start_from=str(setup.model_folder()), lexicon=setup.lexicon)
    request = TrainingRequest(design, setup.task or "custom", {"epochs": parameters.epochs}, setup.words)
    change: BeforeAndAfter | None
    if parameters.faq_layout:
        faq = read_faq(open_table(job.folder / "train", **parameters.reading["train"]), parameters.faq_layout)
        change = fine_tune_on_faq(faq, request, job.folder / MODEL, watch=watch)
    else:
        change = fine_tune(_read_pairs(job, parameters.reading), request, job.folder / MODEL, watch=watch)
    return change.stored_fields() if change else {}


def tuning_result(job: Job) -> VerdictChange | FaqChange:
    """Of a fine-tuning that is done. THNet 1.1 named no format in it."""
    record = FaqChange if job.parameters_as(TuningParameters).faq_layout else VerdictChange
    return record.from_stored_fields({"format": 1, **job.status().result}, name=job.status_file.name)


def study_so_far(job: Job) -> StudyResults | None:
    """None until the pairs have been split."""
    return StudyResults.load(job.folder / STUDY) if manifest_file(job.folder / STUDY).exists() else None


def can_resume_study(job: Job) -> bool:
    """Not if THNet 1.1 drew its dev or test pairs, and runs have been measured on those."""
    results = study_so_far(job) if job.readable else None
    if results is None or not results.runs or results.manifest.split_by_hash:
        return True
    return {"dev", "test"} <= job.parameters_as(StudySettings).reading.keys()


def live_points(job: Job) -> dict[str, Points]:
    """The curves of the run in progress, under its name."""
    live = LiveCurves.load_or_none(job.folder / _LIVE)
    return {live.run: live.points} if live else {}


def _read_pairs(job: Job, reading: Reading) -> LabelledData:
    sources = {split: LabelledFile(job.folder / split, options) for split, options in reading.items()}
    return read_labelled(sources, limit=Checkpoint.open(job.setup.model_folder()).config.max_length)


class _Publisher:
    """Writes the curves for the page, at most once a second."""

    def __init__(self, job: Job) -> None:
        self._file = job.folder / _LIVE
        self._written = float("-inf")

    def offer(self, run: str, points: Points) -> None:
        if points and time.monotonic() - self._written >= _LIVE_SECONDS:
            self._written = time.monotonic()
            with suppress(OSError):  # A missed update is no reason to lose the work.
                LiveCurves(run=run, points=points).save(self._file)
