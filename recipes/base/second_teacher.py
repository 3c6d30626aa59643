"""A model that learnt inference from other data. With ours, it is right more often than either is alone."""

from __future__ import annotations

import random
from collections.abc import Sequence

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from scipy.special import softmax

from thnet.chunks import chunks
from thnet.inference.matcher import Matcher
from thnet.tables.labels import THREE_WAY
from thnet.training import hardware
from thnet.training.examples import Example

_OURS, _THEIRS = 0.5, 0.3  # Of the log-probabilities. They sum to less than 1 because both models are too sure.


def sibling_pairs(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    """Unlabelled pairs of two hypotheses that were written for one premise."""
    hypotheses: dict[str, list[str]] = {}
    for example in examples:
        hypotheses.setdefault(example.first, []).append(example.second)
    made = set()
    for example in examples:
        if others := [text for text in hypotheses[example.first] if text != example.second]:
            made |= {(example.second, rng.choice(others)) for _ in range(2)}
    return [Example(*pair, 0, "entailment") for pair in sorted(made)]


def inference_logits(name: str, examples: Sequence[Example]) -> NDArray[np.float32]:
    """(examples, 3), in our order of the classes, from a Hugging Face model for natural language inference."""
    device = hardware.training_device("auto")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name, dtype=hardware.precision(device))
    model.to(device).eval()
    logits = np.zeros((len(examples), 3), np.float32)
    for rows in chunks(np.argsort([len(e.first + e.second) for e in examples]).tolist(), 32):
        firsts, seconds = ([examples[row][side] for row in rows] for side in (0, 1))
        with torch.inference_mode():
            output = model(**tokenizer(firsts, seconds, padding=True, return_tensors="pt").to(device))
        logits[rows] = output.logits.float().cpu().numpy()
    return logits[:, [model.config.label2id[label] for label in THREE_WAY]]


def joint_probabilities(ours: Matcher, examples: Sequence[Example], theirs: NDArray[np.float32]) -> NDArray[np.float64]:
    own = np.array([list(score.probabilities.values()) for score in ours.score(e[:2] for e in examples)])
    return softmax(_OURS * np.log(own + 1e-9) + _THEIRS * theirs, axis=1)
