"""The one fine-tune, for the Train page and `thnet train`: train on a user's data, and measure what that changed."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from thnet.analysis.faq.measuring import RANKS
from thnet.analysis.retrieval import Faq, Hits
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.checkpoint import require_replaceable
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Words
from thnet.messages import THNetError
from thnet.tables.faq import FaqTable
from thnet.tables.labels import TWO_WAY
from thnet.training.before_and_after import FaqChange, Forgetting, VerdictChange
from thnet.training.examples import Example
from thnet.training.faq_pairs import FaqSplits
from thnet.training.labelled import LabelledData, divide
from thnet.training.loop import Watch
from thnet.training.replay import KnownPairs, keeping_facts_rule
from thnet.training.settings import Design, Settings, default_settings
from thnet.training.splits import Splits
from thnet.training.trainer import train_model
from thnet.training.validation import verdicts_of

# An FAQ is searched mostly by sentence vectors, so their loss counts for more than it does with pairs.
_FAQ_SETTINGS = {"retrieval_weight": 1.0, "pretrained_learning_rate": 1e-4}


@dataclass(frozen=True)
class TrainingRequest:
    design: Design
    task: str  # The new model's one task. It starts from the task of that name, or else the first with its classes.
    settings: Mapping[str, Any] = field(default_factory=dict)  # Fields of `Settings`, in place of their defaults
    words: Words | None = None  # Kept in the new model. The starting model is measured with them too.
    notes: str = ""  # Markdown to end the model card with
    implied: int = 0
    replay: bool = True  # Whether to guard what the starting model knew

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
) -> VerdictChange | None:
    """Write the new checkpoint to `folder`. None if no model that answers with these labels came before it."""
    require_replaceable(folder)
    start = request.starting_model()
    earlier = TunedPairs.of(start.checkpoint) if start else None
    data = divide(labelled, request.task, earlier)
    if request.implied:
        data = data.with_implied(request.implied, seed=request.settings.get("seed", Settings.seed))
    tuned = data.tuned | (earlier or TunedPairs())
    start = _answering(start, labelled.labels)
    if start is None:
        _train(data, [], request, folder, tuned, watch)
        return None

    pairs = [example.pair for example in data.test]
    before = verdicts_of(start, pairs)  # First, since the new model may replace this one.
    known = KnownPairs.of(start, data)
    model = _train(keeping_facts_rule(data, start), known.replayed, request, folder, tuned, watch)
    if model is None:
        return None
    return VerdictChange.of(data.test, labelled.labels, before, verdicts_of(model, pairs), _forgetting(model, known))


def fine_tune_on_faq(
    faq: FaqTable, request: TrainingRequest, folder: Path, *, watch: Watch | None = None
) -> FaqChange | None:
    """The same, on pairs made from an FAQ's phrasings. Both models are measured by matching the held-out ones."""
    require_replaceable(folder)
    start = _answering(request.starting_model(), TWO_WAY)
    if start is None:
        raise THNetError("An FAQ fine-tunes a model that says whether two sentences are the same. Choose such a model.")
    phrasings = FaqSplits.of(faq, start)
    data = phrasings.pairs(request.task, start)
    tuned = phrasings.tuned | data.tuned | TunedPairs.of(start.checkpoint)
    request = replace(request, settings=_FAQ_SETTINGS | dict(request.settings))

    before = _best_entries(start, faq, phrasings)
    known = KnownPairs.of(start, data)
    model = _train(keeping_facts_rule(data, start), known.replayed, request, folder, tuned, watch)
    if model is None:
        return None
    questions = [entry.name or entry.question for entry in faq.entries]
    after = _best_entries(model, faq, phrasings)
    return FaqChange.of(phrasings.test, questions, before, after, _forgetting(model, known))


def _answering(matcher: Matcher | None, labels: tuple[str, ...]) -> Matcher | None:
    """The matcher under a task with these labels, if it has one."""
    matcher = matcher and matcher.with_labels(labels)
    return matcher if matcher and matcher.task.labels == labels else None


def _train(
    data: Splits,
    replayed: Sequence[Example],
    request: TrainingRequest,
    folder: Path,
    tuned: TunedPairs,
    watch: Watch | None,
) -> Matcher | None:
    """The new model, in the leader, if it is to be compared with a starting model."""
    settings = replace(default_settings(request.design, len(data.train)), **request.settings)
    train_model(
        data,
        request.design,
        settings,
        folder,
        words=request.words,
        notes=request.notes,
        replayed=replayed if request.replay else (),
        tuned=tuned,
        watch=watch,
    )
    return Matcher.load(folder, device=request.device) if is_leader() and request.design.start_from else None


def _forgetting(model: Matcher, known: KnownPairs) -> Forgetting | None:
    if not known.checked and not known.contradicted:
        return None
    verdicts = verdicts_of(model, [example.pair for example in known.checked])
    lost = [example[:3] for example, verdict in zip(known.checked, verdicts, strict=True) if verdict != example.label]
    return Forgetting(known=len(known.checked), lost=lost, contradicted=known.contradicted)


def _best_entries(matcher: Matcher, faq: FaqTable, phrasings: FaqSplits) -> Hits:
    """What Match would answer to the test phrasings, from the FAQ without them."""
    entries: dict[int, list[str]] = {}
    for phrasing in phrasings.train + phrasings.dev:
        entries.setdefault(phrasing.entry, []).append(phrasing.text)
    rest = Faq(matcher, list(entries.values()), names=[faq.entries[entry].name for entry in entries])
    hits = rest.search([phrasing.text for phrasing in phrasings.test], top=RANKS)
    return replace(hits, entries=np.array(list(entries))[hits.entries])  # As positions in the whole FAQ
