"""Running a study into a folder. Started again, it does only what is missing."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.knowledge.sources import load_lexicon
from thnet.messages import Message, THNetError
from thnet.paths import atomic
from thnet.studies.bench import Bench
from thnet.studies.manifest import CANNOT_RESUME, RUNS, SETTINGS, TABLE, Manifest, manifest_file, run_file
from thnet.studies.planning import StudyRun, plan, run_seconds
from thnet.studies.request import BUDGETS, Reading, StudyRequest, StudySettings
from thnet.studies.results import COLUMNS, StudyResults
from thnet.studies.runs import RunResult
from thnet.tables.writer import write_table
from thnet.training.labelled import LabelledData, divide, lengths, sample
from thnet.training.loop import Point
from thnet.training.splits import Splits


class StudyProgress(NamedTuple):
    share: float  # Of the study's expected time
    stage: Message
    run: StudyRun
    points: list[Point]  # That run's curves so far


def run_study(
    request: StudyRequest,
    labelled: LabelledData,
    folder: Path,
    *,
    reading: Reading | None = None,
    device: str = "auto",
    watch: Callable[[StudyProgress], None] = lambda progress: None,
) -> StudyResults:
    """request: from `planning.settle`. reading: how the files were read, for the settings that rerun the study."""
    checkpoint = Checkpoint.open(find_model(request.model))
    tuned = TunedPairs.of(checkpoint)
    data = _within_budget(divide(labelled, request.task or "custom", tuned), request)
    commonest = Counter(example.label for example in data.train).most_common(1)[0][0]
    manifest = Manifest(
        fingerprint=_fingerprint(request, checkpoint, data),
        request=request,
        name=data.name,
        train_pairs=len(data.train),
        lengths=lengths(data.test),
        majority=[int(example.label == commonest) for example in data.test],
        surely_held_out=tuned.complete,
    )
    _require_usable(folder, manifest)
    manifest.save(manifest_file(folder))
    with atomic(folder / SETTINGS) as draft:
        draft.write_text(StudySettings.public(request, reading or {}).to_json(indent=2), encoding="utf-8")

    runs, bench = plan(request), Bench(data, words=request.words)
    plans = [run.plan(request, len(data.train), device=device) for run in runs]
    costs = [run_seconds(run_plan, len(data.train), fmean(manifest.lengths)) for run_plan in plans]

    def report(position: int, step: int, steps: int, points: list[Point]) -> None:
        run = runs[position]
        stage = Message("Run {number} of {count}: {name}", number=position + 1, count=len(runs), name=run.variant.name)
        done = sum(costs[:position]) + costs[position] * step / steps
        watch(StudyProgress(done / sum(costs), stage, run, points))

    state = folder / RUNS / "resume"
    for position, run in enumerate(runs):
        if RunResult.load_or_none(run_file(folder, run)) is None:
            report(position, 0, 1, [])
            result = bench.run(plans[position], resume_folder=state, watch=partial(report, position))
            result.save(run_file(folder, run))
            shutil.rmtree(state, ignore_errors=True)
    results = StudyResults.load(folder)
    write_table(folder / TABLE, COLUMNS, results.rows())
    return results


def _within_budget(data: Splits, request: StudyRequest) -> Splits:
    """Shuffled too, so that the first part of the training pairs is a fair sample of them."""
    budget = BUDGETS[request.budget]
    return replace(
        data,
        train=sample(data.train, budget.train_pairs),
        dev=sample(data.dev, budget.dev_pairs),
        test=sample(data.test, budget.test_pairs),
    )


def _fingerprint(request: StudyRequest, checkpoint: Checkpoint, data: Splits) -> str:
    """The model and the lexicon count by their content. Seeds and optional variants may be added to a study."""
    asked = replace(request, seeds=None, extras=[], model="", lexicon=None)
    sources = [checkpoint.checksums, load_lexicon(request.lexicon or "default").checksum]
    return hashlib.sha256(json.dumps([asdict(asked), sources, data.train, data.dev, data.test]).encode()).hexdigest()


def _require_usable(folder: Path, manifest: Manifest) -> None:
    """Refuse a folder whose results would be lost, or mixed with those of other pairs, settings or models."""
    earlier = Manifest.load_or_none(manifest_file(folder))
    if earlier and earlier.fingerprint == manifest.fingerprint:
        return
    if earlier:
        results = StudyResults.load(folder)
        if results.runs and not earlier.split_by_hash:
            if not (folder / TABLE).exists():
                write_table(folder / TABLE, COLUMNS, results.rows())
            raise THNetError(CANNOT_RESUME, command_hint=f"They are in {folder / TABLE}. Give -o a new folder.")
        in_use = len(list((folder / RUNS).glob("*.json"))) > 1  # The manifest is one.
    else:
        in_use = (folder / TABLE).exists() or (folder / SETTINGS).exists() or any((folder / RUNS).glob("[!.]*"))
    if in_use:
        raise THNetError(
            "{folder} holds results from other pairs, settings or models. Start the study in a new folder.",
            folder=folder.name,
        )
