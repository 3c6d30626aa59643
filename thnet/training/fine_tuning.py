"""Fine-tuning a model on a user's pairs, and what it changed on those that were held out."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from thnet.analysis.differences import paired_difference
from thnet.analysis.metrics import confusion
from thnet.inference.checkpoint import CONFIG
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Words
from thnet.training.labelled import Labelled, divide
from thnet.training.loop import Watch
from thnet.training.settings import Design, default_settings
from thnet.training.trainer import train_model
from thnet.training.validation import verdicts_of

MOST = (None, 5000, 10_000)  # Of train, dev and test pairs
_CHANGES_KEPT = 200


@dataclass(frozen=True)
class BeforeAndAfter:
    labels: tuple[str, ...]
    matrices: list[list[list[int]]]  # The confusion matrix before, and after
    difference: dict[str, float]  # In accuracy: an `Estimate`'s fields
    mended: int
    broken: int
    changes: list[tuple[str, str, int, int, int]] = field(repr=False)  # Sentences, label, verdict before and after


def fine_tune(
    labelled: Labelled,
    folder: Path,
    *,
    model: str,
    task: str,
    words: Words | None = None,
    epochs: int | None = None,
    watch: Watch | None = None,
) -> BeforeAndAfter:
    """Write the checkpoint to `folder`, unless an earlier call has. Both models are measured with `words`."""
    data, design = divide(labelled, task, most=MOST), Design(start_from=model)
    if not (folder / CONFIG).is_file():
        settings = default_settings(design, len(data.train))
        train_model(data, design, replace(settings, epochs=epochs or settings.epochs), folder, words=words, watch=watch)
    pairs, truth = [e[:2] for e in data.test], np.array([example.label for example in data.test])
    before, after = (verdicts_of(Matcher.load(name, task=task, words=words), pairs) for name in (model, folder))
    was_right, is_right = before == truth, after == truth
    changed = np.flatnonzero(before != after)[:_CHANGES_KEPT].tolist()
    return BeforeAndAfter(
        labelled.labels,
        [confusion(truth, verdicts, len(labelled.labels)).tolist() for verdicts in (before, after)],
        vars(paired_difference(is_right[None], was_right[None])),
        mended=int((is_right & ~was_right).sum()),
        broken=int((was_right & ~is_right).sum()),
        changes=[(pairs[k][0], pairs[k][1], int(truth[k]), int(before[k]), int(after[k])) for k in changed],
    )
