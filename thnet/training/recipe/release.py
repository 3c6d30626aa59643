"""The checkpoint that the recipe ends with."""

from __future__ import annotations

from pathlib import Path

from thnet.inference.checkpoint import WEIGHTS, Checkpoint, write_checkpoint
from thnet.model.inputs import Inputs
from thnet.training.card import model_card


def write_release(student: Path, polished: Path, folder: Path, *, notes: str) -> None:
    """The polished model without the words invented for its lessons, and with the history of both stages."""
    first, last = Checkpoint.open(student), Checkpoint.open(polished)
    plain, before, after = first.inputs(), first.history(), last.history()
    end = before["points"][-1]
    # The short last stage counts as the share of an epoch that its pairs are of the first stage's.
    share = after["pairs"] / before["pairs"]
    later = [p | {"step": end["step"] + p["step"], "epoch": end["epoch"] + share * p["epoch"]} for p in after["points"]]
    history = before | {name: after[name] for name in ("dev", "gamma")}
    history |= {
        "points": before["points"] + later,
        "last_stage": {k: after[k] for k in ("pairs", "settings", "device")},
    }
    inputs = Inputs(last.config, plain.segmenter, plain.tokenizer, plain.lexicon)
    write_checkpoint(
        folder, inputs, weights=last.read(WEIGHTS), history=history, card=model_card(inputs, history, notes)
    )
