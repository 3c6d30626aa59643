"""From the starting checkpoint to the finished one."""

from __future__ import annotations

import copy
from dataclasses import asdict, replace
from pathlib import Path

from torch import nn

from recipes.base.finishing.course import FinishingCourse
from recipes.base.finishing.material import Material
from recipes.base.finishing.plan import Plan
from recipes.base.finishing.widening import widen
from recipes.base.sets import LabelledSets
from thnet.inference.checkpoint import WEIGHTS, Checkpoint, require_replaceable, write_checkpoint
from thnet.inference.weights import pack_weights
from thnet.model.inputs import Inputs
from thnet.model.network import Network
from thnet.training.card import model_card
from thnet.training.corpus import Corpus
from thnet.training.loop import fit
from thnet.training.progress import progress_bar
from thnet.training.settings import Design
from thnet.training.validation import calibrate, measure, predict_logits

_WATCHED = 40  # One dev pair in so many is scored for the curves; all of them calibrate.
_DATA = "LCQMC, PAWS-X, BQ, AFQMC, OCNLI, STS-B, CINLID, KgCLUE, and written and generated pairs"


def finish(sets: LabelledSets, start: Checkpoint, plan: Plan, *, work: Path, output: Path, notes: str) -> None:
    """After a kill, the same call goes on where it was."""
    require_replaceable(output)
    inputs, network = widen(start)
    prepare(network, plan.frozen_layers)
    material = Material(sets, start, inputs, plan, work)
    started = copy.deepcopy(network).eval()
    course = FinishingCourse(inputs, material.sources(), material.held_out, material.vectors, started, plan)
    with progress_bar() as watch:
        watched = Corpus.read(inputs, material.dev[::_WATCHED])
        result = fit(network, course, watched, plan.settings, resume_folder=work, watch=watch)
    hold_back(network, started, share=plan.share, old_tasks=len(start.config.tasks))
    dev = Corpus.read(inputs, material.dev)
    logits = predict_logits(network, dev)
    tasks = calibrate(logits, dev)

    history = {
        "data": _DATA,
        "pairs": course.pair_count(),
        "skipped": 0,
        "design": asdict(Design(start_from=f"weights with the SHA-256 {start.checksums[WEIGHTS][:12]}…")),
        "settings": asdict(plan.settings) | {"batch_size": course.pair_count() // plan.steps},
        "device": "a CPU",
        "seconds": result.seconds,
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "gamma": network.gamma.item(),
        "dev": measure(logits, dev, tasks),
        "test": {},
        "points": result.points,
        "share": plan.share,
    }
    inputs = Inputs(replace(inputs.config, tasks=tasks), inputs.segmenter, inputs.tokenizer, inputs.lexicon)
    card = model_card(inputs, history, notes)
    write_checkpoint(output, inputs, weights=pack_weights(network), history=history, card=card)


def prepare(network: Network, frozen_layers: int) -> None:
    """Freeze the encoder's lower part. Its dropout is slow on a CPU, and would push it away from the start."""
    transformer = network.encoder.transformer
    transformer.embeddings.requires_grad_(False)
    transformer.encoder.layer[:frozen_layers].requires_grad_(False)
    for module in transformer.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0


def hold_back(network: Network, started: Network, *, share: float, old_tasks: int) -> None:
    """Keep only `share` of each weight's change, but all that the new tasks' classifiers learnt."""
    new = set(network.head.classifiers[old_tasks:].parameters())
    for weight, first in zip(network.parameters(), started.parameters(), strict=True):
        if weight not in new:
            weight.data.lerp_(first.data, 1 - share)
