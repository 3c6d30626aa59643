"""The checkpoint that the recipe ends with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from thnet.inference.checkpoint import Checkpoint, write_checkpoint
from thnet.inference.weights import load_network, pack_weights
from thnet.model.inputs import Inputs
from thnet.training.card import model_card
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.validation import calibrate, measure, predict_logits


def write_release(
    student: Path, polished: Path, dev: Sequence[Example], folder: Path, *, share: float, notes: str
) -> None:
    """Average the two models' weights, with `share` of the polished one's, and leave out its invented words."""
    first, last = Checkpoint.open(student), Checkpoint.open(polished)
    network, plain = load_network(first), first.inputs()
    for weight, other in zip(network.parameters(), load_network(last).parameters(), strict=True):
        weight.data.lerp_(other.data, share)
    corpus = Corpus.read(plain, dev)
    logits = predict_logits(network, corpus)
    tasks = calibrate(logits, corpus)
    history = first.history() | {"dev": measure(logits, corpus, tasks), "gamma": network.gamma.item()}
    history["polish"] = {"share": share} | {name: last.history()[name] for name in ("pairs", "settings", "device")}
    inputs = Inputs(replace(plain.config, tasks=tasks), plain.segmenter, plain.tokenizer, plain.lexicon)
    card = model_card(inputs, history, notes)
    write_checkpoint(folder, inputs, weights=pack_weights(network), history=history, card=card)
