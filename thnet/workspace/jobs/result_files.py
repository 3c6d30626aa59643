"""Scores and results in a job's folder, as NumPy archives with one JSON member."""

from __future__ import annotations

import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from thnet.analysis.results import Labels, ModelScores, TableResults
from thnet.analysis.verdicts import Rule, Scores
from thnet.messages import Message, THNetError
from thnet.model.config import Task
from thnet.paths import atomic
from thnet.records import Record, from_json, to_json

FORMAT = 1
DAMAGED = Message("This job's results are damaged, or come from another version of THNet. Run it again.")


def save_scores(path: Path, scores: Scores) -> None:
    save_archive(path, {"notes": list(scores.notes.items())}, probabilities=scores.probabilities)


def load_scores(path: Path) -> Scores:
    with open_archive(path) as (details, arrays):
        return Scores(arrays["probabilities"], dict(details["notes"]))


def save_results(path: Path, results: TableResults) -> None:
    labels = results.labels
    runs = [[run.model, asdict(run.rule.task), list(run.scores.notes.items())] for run in results.runs]
    save_archive(
        path,
        {"runs": runs, "skipped": list(labels.skipped.items()) if labels else None},
        numbers=results.numbers,
        traits=results.traits,
        truth=labels.truth if labels else np.empty(0),
        probabilities=np.stack([run.scores.probabilities for run in results.runs]),
    )


def load_results(path: Path) -> TableResults:
    with open_archive(path) as (details, arrays):
        runs = [
            ModelScores(model, Rule(_task(task)), Scores(probabilities, dict(notes)))
            for (model, task, notes), probabilities in zip(details["runs"], arrays["probabilities"], strict=True)
        ]
        labels = None if details["skipped"] is None else Labels(arrays["truth"], Counter(dict(details["skipped"])))
        return TableResults(arrays["numbers"], runs, labels, arrays["traits"])


def _task(fields: dict[str, Any]) -> Task:
    return replace(Task(**fields), labels=tuple(fields["labels"]), bias=tuple(fields["bias"]))


def save_archive(path: Path, details: Any, **arrays: Any) -> None:
    details = details.stored_fields() if isinstance(details, Record) else details
    with atomic(path) as draft, draft.open("wb") as stream:
        np.savez(stream, details=np.bytes_(to_json({"format": FORMAT, **details}).encode()), **arrays)


@contextmanager
def open_archive(path: Path, record: Any = None) -> Iterator[tuple[Any, Any]]:
    try:
        with path.open("rb") as stream, np.load(stream) as arrays:
            details = from_json(arrays["details"].item().decode())
            yield record.from_stored_fields(details, name=path.name) if record else details, arrays
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):
        raise THNetError(DAMAGED) from None
