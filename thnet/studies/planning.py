"""From a request to its runs, and the time that they will take."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.knowledge.sources import openhownet_ready
from thnet.messages import THNetError
from thnet.studies.catalogue import STUDIES, Variant
from thnet.studies.request import BUDGETS, MAX_SEEDS, StudyRequest
from thnet.studies.runs import UNSEEDED, RunPlan
from thnet.tables.labels import TWO_WAY
from thnet.text.segmenter import available_segmenters
from thnet.training.labelled import TEST_SHARE, DataCheck, Labelled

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

    def recipe(self, request: StudyRequest, pairs: int) -> RunPlan:
        variant = self.variant
        settings = request.settings(variant.model, round(variant.share * pairs))
        settings = replace(settings, loss=variant.loss, seed=self.seed)
        return RunPlan(variant.model, variant.design, settings, variant.share, variant.own_words)


def settle(request: StudyRequest, labelled: Labelled) -> StudyRequest:
    """The request with its open choices made for this data and this machine. Refuses one that cannot run."""
    seeds = request.seeds or (BUDGETS[request.budget].seeds if request.budget in BUDGETS else 0)
    if request.study not in STUDIES or request.budget not in BUDGETS or not 1 <= seeds <= MAX_SEEDS:
        raise THNetError(
            "A study is one of {studies}, with the budget quick or full and 1 to {most} seeds.",
            studies=", ".join(STUDIES),
            most=MAX_SEEDS,
        )
    if request.study == "loss" and labelled.labels != TWO_WAY:
        raise THNetError("CoSENT needs two classes; these pairs have three. Choose another study.")
    checkpoint = Checkpoint.open(find_model(request.model))
    task = checkpoint.config.task_for(labelled.labels, preferred=request.task and checkpoint.task(request.task).name)
    extras = ["cross-encoder"] if checkpoint.config.pretrained else []
    if request.study == "segmenter":
        extras += available_segmenters()
    elif request.study == "lexicon" and openhownet_ready():
        extras.append("openhownet")
    few = min(len(labelled.splits["train"]), BUDGETS[request.budget].most[0] or SCRATCH_PAIRS) < SCRATCH_PAIRS
    return replace(
        request,
        start="scratch" if request.study == "layers" else request.start or ("frozen" if few else "scratch"),
        task=task.name if task else None,
        seeds=seeds,
        extras=extras,
    )


def plan(request: StudyRequest) -> list[StudyRun]:
    """Seed by seed, so that a study that is stopped early already compares every variant."""
    variants = list(STUDIES[request.study].variants(request))
    return [
        StudyRun(variant, seed)
        for seed in range(request.seeds or 1)
        for variant in variants
        if not (seed and variant.model in UNSEEDED)
    ]


def run_seconds(recipe: RunPlan, pairs: int, length: float) -> float:
    """length: the mean of the pairs' longer sentences, in characters."""
    cost = _COST.get(recipe.model, 0)
    if recipe.model == "thnet":
        cost = _COST["head"] + (0 if recipe.design.fresh_head else _COST["layer"] * (1 + (recipe.design.layers or 0)))
    return _RUN_SECONDS + 1e-6 * cost * recipe.settings.epochs * recipe.share * pairs * length


def training_pairs(check: DataCheck, most: int | None = None) -> int:
    """About how many pairs are left for training, once dev and test are split off."""
    pairs = sum(check.counts["train"]) * (1 - TEST_SHARE * ("test" not in check.counts))
    return round(min(pairs * (1 if "dev" in check.counts else 0.85), most or pairs))


def estimate_seconds(request: StudyRequest, check: DataCheck) -> float:
    """On two CPU cores. Runs that stop early take less."""
    pairs = training_pairs(check, BUDGETS[request.budget].most[0])
    recipes = [run.recipe(request, pairs) for run in plan(request)]
    readings = {(r.design.segmenter, r.own_words) for r in recipes if r.design.fresh_head or r.model == "unchanged"}
    encoding = 1e-6 * _COST["encoding"] * len(readings) * pairs * check.mean_length
    return START_SECONDS + encoding + sum(run_seconds(recipe, pairs, check.mean_length) for recipe in recipes)


def tuning_seconds(check: DataCheck, epochs: int) -> float:
    """Of fine-tuning a whole pretrained model, on two CPU cores."""
    cost = _COST["cross-encoder"] + _COST["head"]
    return 2 * START_SECONDS + 1e-6 * cost * epochs * training_pairs(check) * check.mean_length
