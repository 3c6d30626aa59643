"""The foundation's stages. Each keeps its result in the work folder, so a second run picks up from there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from joblib import Memory

from recipes.base.contrasts.generate import contrast_examples
from recipes.base.foundation.encoder import ENCODER, small_encoder
from recipes.base.foundation.teacher import teacher_probabilities
from recipes.base.foundation.transfer import transfer_pairs
from recipes.base.foundation.unknown import with_unknown_words
from recipes.base.sets import LabelledSets
from thnet.training.examples import Example, without
from thnet.training.progress import progress_bar
from thnet.training.settings import Design, Settings
from thnet.training.splits import Splits
from thnet.training.trainer import train_model

_NAME = "LCQMC, PAWS-X, BQ, AFQMC, OCNLI and pairs made from them"
_STUDENT = Settings(
    epochs=3, batch_size=768, learning_rate=1e-3, pretrained_learning_rate=2.5e-4, retrieval_weight=0.03, averaging=0.04
)
_TRANSFER = {"lcqmc": 450_000, "pawsx": 250_000, "bq": 450_000, "afqmc": 200_000, "ocnli": 400_000}
_EDITED_SHARE = {"lcqmc": 0.35, "pawsx": 0.9, "bq": 0.2, "afqmc": 0.2, "ocnli": 0.55}  # Of the transfer pairs


@dataclass(frozen=True)
class FoundationPlan:
    encoder: str = ENCODER
    layers: int = 6
    teacher: str = "google-bert/bert-base-chinese"
    contrasts: int = 500_000
    teacher_contrasts: int = 60_000
    transfer: Mapping[str, int] = field(default_factory=_TRANSFER.copy)  # New pairs for the teacher to label
    settings: Settings = _STUDENT


def lay_foundation(sets: LabelledSets, plan: FoundationPlan, *, work: Path, output: Path) -> None:
    """Make pairs, have a teacher label them, and train the student on them."""
    kept = Memory(work, verbose=0).cache
    labelled = [example for examples in sets.train.values() for example in examples]
    contrasts = without(kept(_contrasts)(sets.short_sentences(), plan.contrasts), sets.held_out)
    transfer = []
    for name, count in plan.transfer.items():
        transfer += kept(transfer_pairs)(sets.train[name], count, edited_share=_EDITED_SHARE[name], seed=0)
    transfer = without(transfer, sets.held_out)

    teacher_data = Splits(_NAME, sets.tasks, labelled + contrasts[: plan.teacher_contrasts], sets.dev, [])
    ask_teacher = kept(teacher_probabilities, ignore=["resume_folder"])
    probabilities = ask_teacher(teacher_data, plan.teacher, labelled + transfer, resume_folder=work)

    train = taught(labelled, probabilities[: len(labelled)], label_share=0.5)
    train += taught(transfer, probabilities[len(labelled) :], label_share=0)
    encoder = small_encoder(plan.encoder, plan.layers, work)
    data = Splits(_NAME, sets.tasks, train + contrasts, sets.dev, [])
    with progress_bar() as watch:
        train_model(data, Design(encoder=str(encoder)), plan.settings, output, watch=watch)


def taught(
    examples: Sequence[Example], probabilities: Sequence[tuple[float, ...]], *, label_share: float
) -> list[Example]:
    """The examples that the teacher could read, with a mix of its probabilities and their labels as targets."""
    mixed = []
    for example, teachers in zip(examples, probabilities, strict=True):
        if teachers:
            target = (1 - label_share) * np.array(teachers)
            target[example.label] += label_share
            mixed.append(example._replace(soft=tuple(target.tolist())))
    return mixed


def _contrasts(sentences: Sequence[str], count: int) -> list[Example]:
    examples = contrast_examples(sentences, count)
    return examples + with_unknown_words(examples[: count // 80], seed=0)
