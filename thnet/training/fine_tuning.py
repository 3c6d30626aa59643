"""The one fine-tune, for the Train page and `thnet train`: train on a user's pairs, and measure what that changed."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.checkpoint import require_replaceable
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Words
from thnet.training.before_and_after import BeforeAndAfter
from thnet.training.labelled import LabelledData, divide
from thnet.training.loop import Watch
from thnet.training.settings import Design, Settings, default_settings
from thnet.training.trainer import train_model
from thnet.training.validation import verdicts_of


@dataclass(frozen=True)
class TrainingRequest:
    design: Design
    task: str  # The new model's one task. It starts from the task of that name, or else the first with its classes.
    settings: Mapping[str, Any] = field(default_factory=dict)  # Fields of `Settings`, in place of their defaults
    words: Words | None = None  # Kept in the new model. The starting model is measured with them too.
    notes: str = ""  # Markdown to end the model card with
    implied: int = 0

    def starting_model(self) -> Matcher | None:
        if not self.design.start_from:
            return None
        matcher = Matcher.load(
            self.design.start_from, words=self.words, lexicon=self.design.lexicon, device=self.device
        )
        return matcher.with_task(self.task) if self.task in matcher.tasks else matcher

    @property
    def device(self) -> str:
        return self.settings.get("device", Settings.device)


def is_leader() -> bool:
    """Under torchrun, only the first process writes, measures and reports."""
    return os.environ.get("RANK", "0") == "0"


def fine_tune(
    labelled: LabelledData, request: TrainingRequest, folder: Path, *, watch: Watch | None = None
) -> BeforeAndAfter | None:
    """Write the new checkpoint to `folder`. None if no model that answers with these labels came before it."""
    require_replaceable(folder)
    start = request.starting_model()
    earlier = TunedPairs.of(start.checkpoint) if start else None
    data = divide(labelled, request.task, earlier)
    if request.implied:
        data = data.with_implied(request.implied, seed=request.settings.get("seed", Settings.seed))
    settings = replace(default_settings(request.design, len(data.train)), **request.settings)

    pairs = [example.pair for example in data.test]
    before = None
    if start and is_leader():
        start = start.with_labels(labelled.labels)
        if start.task.labels == labelled.labels:
            before = verdicts_of(start, pairs)  # Now, since the new model may replace this one.

    tuned = data.tuned | earlier if earlier else data.tuned
    train_model(
        data, request.design, settings, folder, words=request.words, notes=request.notes, tuned=tuned, watch=watch
    )
    if before is None:
        return None
    after = verdicts_of(Matcher.load(folder, device=request.device), pairs)
    return BeforeAndAfter.of(data.test, labelled.labels, before, after)
