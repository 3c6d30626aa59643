"""The model card that is written into each checkpoint."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from thnet.model.inputs import Inputs


def model_card(inputs: Inputs, history: Mapping[str, Any], notes: str) -> str:
    """Markdown. `notes` is the trainer's own: the data's terms, known weaknesses."""
    config, settings = inputs.config, history["settings"]
    encoder = "pretrained" if config.pretrained else "the paper's Transformer, trained from scratch"
    facts = {
        "Encoder": f"{encoder}; {config.layers} layers, {config.vocabulary_size:,} tokens",
        "Head": config.head,
        "Parameters": f"{history['parameters']:,}",
        "M": f"{config.knowledge}, from the lexicon {_literal(inputs.lexicon.name)}; γ = {history['gamma']:.2f}",
        "Segmenter": f"{inputs.segmenter.name}; {len(inputs.lexicon.own):,} own words",
        "Longest sentence": f"{config.max_length} characters",
        "Trained on": f"{history['pairs']:,} pairs: {_literal(history['data'])}",
        "Training": f"{history['points'][-1]['epoch']:.3g} epochs, batches of {settings['batch_size']}, "
        f"{settings['loss']}, seed {settings['seed']}; {history['seconds'] / 60:.1f} minutes on {history['device']}",
    }
    if start := history["design"]["start_from"]:
        facts["Started from"] = f"{_literal(start)}, whose terms and weaknesses carry over"
    lines = ["# Model card", "", "| | |", "|---|---|", *(f"| {name} | {fact} |" for name, fact in facts.items())]
    lines += ["", "## Tasks", "", *(f"- {_literal(task.name)}: {task.meaning}" for task in config.tasks)]
    lines += ["", "## At the end of training", "", "Dev pairs chose the epoch and the calibration.", ""]
    lines += ["| Pairs | Count | Accuracy | F1 |", "|---|---|---|---|"]
    lines += [
        f"| {_literal(source)} {split} | {found['pairs']:,} | {100 * found['accuracy']:.1f} | {100 * found['f1']:.1f} |"
        for split in ("dev", "test")
        for source, found in history[split].items()
    ]
    return "\n".join([*lines, "", notes]).rstrip() + "\n"


def _literal(text: str) -> str:
    """A user's name for something, as a code span that it cannot break out of."""
    return "`" + re.sub(r"[`|\s]", " ", text) + "`"
