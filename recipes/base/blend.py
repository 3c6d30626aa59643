"""Averaging the weights of a model and of its continuations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from thnet.inference.checkpoint import Checkpoint, write_checkpoint
from thnet.inference.weights import load_network, pack_weights
from thnet.model.inputs import Inputs
from thnet.training.card import model_card
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.validation import calibrate, measure, predict_logits


def write_blend(
    start: Path, later: Sequence[Path], dev: Sequence[Example], folder: Path, *, share: float, notes: str = ""
) -> None:
    """Move `share` of the way to the mean of the `later` models, and leave out their invented words."""
    first, others = Checkpoint.open(start), [Checkpoint.open(path) for path in later]
    network, plain = load_network(first), first.inputs()
    weights = [load_network(other).parameters() for other in others]
    for weight, *rest in zip(network.parameters(), *weights, strict=True):
        weight.data.lerp_(torch.stack(rest).data.mean(0), share)
    corpus = Corpus.read(plain, dev)
    logits = predict_logits(network, corpus)
    tasks = calibrate(logits, corpus)
    history: dict[str, Any] = first.history()
    history |= {"dev": measure(logits, corpus, tasks), "gamma": network.gamma.item()}
    runs = [{name: other.history()[name] for name in ("pairs", "settings", "device")} for other in others]
    history["blends"] = [*history.get("blends", []), {"share": share, "runs": runs}]
    inputs = Inputs(replace(plain.config, tasks=tasks), plain.segmenter, plain.tokenizer, plain.lexicon)
    card = model_card(inputs, history, notes)
    write_checkpoint(folder, inputs, weights=pack_weights(network), history=history, card=card)
