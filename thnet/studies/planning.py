"""From a request to its runs, and the time that they will take."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.knowledge.sources import openhownet_ready
from thnet.messages import THNetError
from thnet.studies.catalogue import STUDIES, Variant
from thnet.studies.request import BUDGETS, MAX_SEEDS, Start, StudyRequest
from thnet.studies.runs import UNSEEDED, RunPlan
from thnet.tables.labels import TWO_WAY
from thnet.text.segmenter import available_segmenters
from thnet.training.labelled import DataCheck, LabelledData

SCRATCH_PAIRS = 20_000  # With fewer training pairs, a network from scratch learns too little to compare.

# Microseconds to learn from one character of a pair's longer sentence, rounded from runs on a server CPU with bfloat16.
_COST = {"head": 60, "layer": 30, "dssm": 10, "mwan": 350, "drcn": 300, "cross-encoder": 450, "encoding": 300}
START_SECONDS, _RUN_SECONDS = 10, 1


class StudyRun(NamedTuple):
    variant: Variant
    seed: int

    @property
    def name(self) -> str:
        return f"{self.variant.key}-{self.seed}"

    def plan(self, request: StudyRequest, pairs: int, *, device: str = "auto") -> RunPlan:
        variant = self.variant
        settings = request.settings(variant.model, round(variant.share * pairs))
        settings = replace(settings, loss=variant.loss, seed=self.seed, device=device)
        return RunPlan(variant.model, variant.design, settings, variant.share, variant.own_words)


def settle(request: StudyRequest, labelled: LabelledData) -> StudyRequest:
    """The request with its open choices made for this data and this machine. Refuses one that cannot run."""
    known = request.study in STUDIES and request.budget in BUDGETS
    if not known or not (request.seeds is None or 1 <= request.seeds <= MAX_SEEDS):
        raise THNetError(
            "A study is one of {studies}, with the budget quick or full and 1 to {most} seeds.",
            studies=", ".join(STUDIES),
            most=MAX_SEEDS,
        )
    if request.study == "loss" and labelled.labels != TWO_WAY:
        raise THNetError("CoSENT needs two classes; these pairs have three. Choose another study.")
    checkpoint = Checkpoint.open(find_model(request.model))
    if request.task:
        checkpoint.task(request.task)  # Refuses a name that the model lacks.
    task = checkpoint.config.task_for(labelled.labels, preferred=request.task)
    return replace(
        request,
        start=_start(request, len(labelled.files["train"])),
        task=task.name if task else None,
        seeds=request.seeds or BUDGETS[request.budget].seeds,
        extras=_extras(request, checkpoint),
    )


def _start(request: StudyRequest, pairs: int) -> Start:
    if request.study == "layers":
        return "scratch"
    if request.start:
        return request.start
    return "frozen" if _within_budget(request, pairs) < SCRATCH_PAIRS else "scratch"


def _extras(request: StudyRequest, checkpoint: Checkpoint) -> list[str]:
    extras = ["cross-encoder"] if checkpoint.config.pretrained else []
    if request.study == "segmenter":
        extras += available_segmenters()
    if request.study == "lexicon" and openhownet_ready():
        extras.append("openhownet")
    return extras


def _within_budget(request: StudyRequest, train_pairs: int) -> int:
    return min(train_pairs, BUDGETS[request.budget].train_pairs or train_pairs)


def plan(request: StudyRequest) -> list[StudyRun]:
    """Seed by seed, so that a study that is stopped early already compares every variant."""
    variants = list(STUDIES[request.study].variants(request))
    return [
        StudyRun(variant, seed)
        for seed in range(request.seeds or 1)
        for variant in variants
        if not (seed and variant.model in UNSEEDED)
    ]


def run_seconds(run: RunPlan, pairs: int, length: float) -> float:
    """length: the mean of the pairs' longer sentences, in characters."""
    if run.model != "thnet":
        cost = _COST.get(run.model, 0)
    elif run.design.fresh_head:
        cost = _COST["head"]
    else:
        cost = _COST["head"] + _COST["layer"] * (1 + (run.design.layers or 0))
    return _RUN_SECONDS + 1e-6 * cost * run.settings.epochs * run.share * pairs * length


def estimate_seconds(request: StudyRequest, check: DataCheck) -> float:
    """On two CPU cores. Runs that stop early take less."""
    pairs = _within_budget(request, check.sizes.train)
    runs = [run.plan(request, pairs) for run in plan(request)]
    # The frozen encoder reads the pairs once for each way of cutting them.
    cuts = {(run.design.segmenter, run.own_words) for run in runs if run.design.fresh_head or run.model == "unchanged"}
    encoding = 1e-6 * _COST["encoding"] * len(cuts) * pairs * check.mean_length
    return START_SECONDS + encoding + sum(run_seconds(run, pairs, check.mean_length) for run in runs)


def tuning_seconds(pairs: int, length: float, epochs: int) -> float:
    """Of fine-tuning a whole pretrained model, on two CPU cores."""
    cost = _COST["cross-encoder"] + _COST["head"]
    return 2 * START_SECONDS + 1e-6 * cost * epochs * pairs * length
