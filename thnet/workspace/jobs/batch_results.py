"""What a scored table leaves in its job's folder."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from thnet.analysis.results import Labels, ModelScores, TableResults
from thnet.analysis.verdicts import Differences, Rule, Scores
from thnet.messages import Message
from thnet.model.config import Task
from thnet.records import Record
from thnet.workspace.jobs.result_files import open_archive, save_archive


class ChunkDetails(Record):
    notes: dict[int, Message]
    differences: list[Differences]


@dataclass(frozen=True)
class RunDetails:
    model: str
    task: Task
    notes: dict[int, Message]
    lexicon: str | None = None


@dataclass(frozen=True)
class LabelDetails:
    skipped: list[tuple[Message, int]]
    column: str = ""
    caution: Message | None = None


class BatchDetails(Record):
    FORMAT = 2

    runs: list[RunDetails]
    labels: LabelDetails | None

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        runs = [{"model": model, "task": task, "notes": dict(notes)} for model, task, notes in fields["runs"]]
        return {"runs": runs, "labels": None if fields["skipped"] is None else {"skipped": fields["skipped"]}}


def save_scores(path: Path, scores: Scores) -> None:
    details = ChunkDetails(notes=scores.notes, differences=list(scores.differences or ()))
    save_archive(path, details, probabilities=scores.probabilities, kinds=scores.kinds)


def load_scores(path: Path) -> Scores:
    with open_archive(path, ChunkDetails) as (details, arrays):
        return Scores(arrays["probabilities"], details.notes, arrays["kinds"], details.differences)


def save_results(path: Path, results: TableResults) -> None:
    labels = results.labels
    details = BatchDetails(
        runs=[RunDetails(run.model, run.rule.task, run.scores.notes, run.lexicon) for run in results.runs],
        labels=LabelDetails(list(labels.skipped.items()), labels.column, labels.caution) if labels else None,
    )
    arrays = {"numbers": results.numbers, "traits": results.traits}
    arrays["probabilities"] = np.stack([run.scores.probabilities for run in results.runs])
    arrays |= {
        f"kinds_{index}": run.scores.kinds for index, run in enumerate(results.runs) if run.scores.kinds is not None
    }
    if labels:
        arrays |= {"truth": labels.truth, "learnt": labels.learnt}
    save_archive(path, details, **arrays)


def load_results(path: Path) -> TableResults:
    with open_archive(path, BatchDetails) as (details, arrays):
        runs = []
        for index, (run, probabilities) in enumerate(zip(details.runs, arrays["probabilities"], strict=True)):
            scores = Scores(probabilities, run.notes, arrays.get(f"kinds_{index}"))
            runs.append(ModelScores(run.model, Rule(run.task), scores, run.lexicon))
        labels = None
        if stored := details.labels:
            truth = arrays["truth"]
            learnt = arrays.get("learnt", np.zeros(len(truth), bool))  # Format 1 has none.
            labels = Labels(stored.column, truth, Counter(dict(stored.skipped)), learnt, stored.caution)
        return TableResults(arrays["numbers"], runs, labels, arrays["traits"])
