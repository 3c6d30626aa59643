"""Running a study into a folder. Started again, it does only what is missing."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.knowledge.sources import load_lexicon
from thnet.messages import Message, THNetError
from thnet.paths import atomic
from thnet.studies.bench import Bench
from thnet.studies.planning import StudyRun, plan, run_seconds
from thnet.studies.request import BUDGETS, StudyRequest, settings_text
from thnet.studies.results import COLUMNS, RUNS, Manifest, StudyResults, full_name, run_file
from thnet.studies.runs import RunResult
from thnet.tables.writer import write_table
from thnet.training.labelled import Labelled, divide, lengths
from thnet.training.loop import Point
from thnet.training.trainer import Splits

TABLE, SETTINGS = "results.csv", "settings.json"


class Step(NamedTuple):
    """Where a study stands."""

    share: float  # Of its expected time
    stage: Message
    run: StudyRun
    points: list[Point]  # That run's curves so far


def run_study(
    request: StudyRequest,
    labelled: Labelled,
    folder: Path,
    *,
    reading: Mapping[str, Mapping[str, Any]] | None = None,
    device: str = "auto",
    watch: Callable[[Step], None] = lambda step: None,
) -> StudyResults:
    """request: from `planning.settle`. reading: how the files were read, for the settings that rerun the study."""
    data = divide(labelled, request.task or "custom", most=BUDGETS[request.budget].most)
    manifest = _claim(folder, request, data)
    with atomic(folder / SETTINGS) as draft:
        draft.write_text(settings_text(request, reading or {}), encoding="utf-8")
    runs, bench = plan(request), Bench(data, words=request.words)
    recipes = [run.recipe(request, len(data.train)) for run in runs]
    costs = [run_seconds(recipe, len(data.train), fmean(manifest.lengths)) for recipe in recipes]

    def report(position: int, step: int, steps: int, points: list[Point]) -> None:
        run = runs[position]
        name = full_name(run.variant.title, run.variant.group)
        stage = Message("Run {number} of {count}: {name}", number=position + 1, count=len(runs), name=name)
        watch(Step((sum(costs[:position]) + costs[position] * step / steps) / sum(costs), stage, run, points))

    state = folder / RUNS / "resume"
    for position, (run, recipe) in enumerate(zip(runs, recipes, strict=True)):
        if RunResult.load(run_file(folder, run)) is None:
            report(position, 0, 1, [])
            recipe = replace(recipe, settings=replace(recipe.settings, device=device))
            bench.run(recipe, resume_folder=state, watch=partial(report, position)).save(run_file(folder, run))
            shutil.rmtree(state, ignore_errors=True)
    results = StudyResults.load(folder)
    write_table(folder / TABLE, COLUMNS, results.rows())
    return results


def _claim(folder: Path, request: StudyRequest, data: Splits) -> Manifest:
    """Runs in the folder are kept only if they came from the same pairs, model and settings. Seeds may be added."""
    sources = Checkpoint.open(find_model(request.model)).checksums, load_lexicon(request.lexicon or "default").checksum
    asked = replace(request, seeds=None, extras=[], model="", lexicon=None)
    fingerprint = hashlib.sha256(
        json.dumps([asdict(asked), sources, data.train, data.dev, data.test]).encode()
    ).hexdigest()
    before = Manifest.load(folder)
    used = any((folder / name).exists() for name in (TABLE, SETTINGS)) or any((folder / RUNS).glob("[!.]*"))
    if used and (before is None or before.fingerprint != fingerprint):
        raise THNetError(
            "{folder} holds results from other pairs, settings or models. Start the study in a new folder.",
            folder=folder.name,
        )
    ((commonest, _),) = Counter(example.label for example in data.train).most_common(1)
    majority = [int(example.label == commonest) for example in data.test]
    manifest = Manifest(fingerprint, request, data.name, len(data.train), lengths(data.test), majority)
    manifest.save(folder)
    return manifest
