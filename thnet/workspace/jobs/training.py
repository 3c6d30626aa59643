"""The jobs that train: a study, and fine-tuning. Each finds its files under the names of their splits."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.knowledge.sources import NAMED_LEXICONS
from thnet.messages import Message
from thnet.paths import atomic
from thnet.studies.request import StudyRequest
from thnet.training.labelled import Labelled, LabelledFile, read_labelled
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.records import from_json, to_json

if TYPE_CHECKING:
    from thnet.training.loop import Point

STUDY, MODEL, WORD_TABLE = "study", "model", "word-table"
_LIVE, _LIVE_SECONDS = "live.json", 1


def run_ablation(folder: Path, parameters: dict[str, Any], progress: Progress) -> None:
    """parameters: `request`, settled, and `reading`, the options of `read_pairs` by split."""
    request = StudyRequest(**parameters["request"])
    if request.lexicon and request.lexicon not in NAMED_LEXICONS:
        request = replace(request, lexicon=str(folder / WORD_TABLE))
    labelled = _read(folder, parameters["reading"], request.model, progress)
    from thnet.studies.runner import Step, run_study

    publish = _publisher(folder)

    def watch(step: Step) -> None:
        progress(step.share, 1, step.stage)
        publish(step.run.name, step.points)

    run_study(request, labelled, folder / STUDY, reading=parameters["reading"], watch=watch)


def run_fine_tuning(folder: Path, parameters: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """parameters: `reading`, and `options`, those of `fine_tune`."""
    labelled = _read(folder, parameters["reading"], parameters["options"]["model"], progress)
    from thnet.training.fine_tuning import fine_tune

    publish = _publisher(folder)

    def watch(step: int, steps: int, points: list[Point]) -> None:
        progress(step / steps, 1, Message("Training") if step < steps else Message("Measuring on held-out pairs"))
        publish(MODEL, points)

    return asdict(fine_tune(labelled, folder / MODEL, watch=watch, **parameters["options"]))


def live_points(folder: Path) -> dict[str, list[Point]]:
    """The curves of the run in progress, under its name."""
    try:
        return dict(from_json((folder / _LIVE).read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


def _read(folder: Path, reading: dict[str, dict[str, Any]], model: str, progress: Progress) -> Labelled:
    progress(stage=Message("Preparing the pairs and the model"))
    sources = {split: LabelledFile(folder / split, options) for split, options in reading.items()}
    return read_labelled(sources, limit=Checkpoint.open(find_model(model)).config.max_length)


def _publisher(folder: Path) -> Callable[[str, list[Point]], None]:
    written = float("-inf")

    def publish(name: str, points: list[Point]) -> None:
        nonlocal written
        if points and time.monotonic() - written >= _LIVE_SECONDS:
            written = time.monotonic()
            with suppress(OSError), atomic(folder / _LIVE) as draft:  # A missed update is no reason to lose the work.
                draft.write_text(to_json({name: points}), encoding="utf-8")

    return publish
