"""What two other models say: the starting model's probabilities, and a sentence encoder's vectors."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from thnet.chunks import chunks
from thnet.inference.matcher import Matcher
from thnet.text.normaliser import normalise
from thnet.training.examples import Example
from thnet.training.hardware import mixed_precision

Vectors = NDArray[np.float32]
_FITTED_ON = 8000  # Sentences


def as_judged_by(start: Path, examples: Sequence[Example]) -> list[Example]:
    """Examples of one task with the starting model's probabilities as targets, less those that it cannot read."""
    matcher = Matcher.load(start, device="cpu").with_task(examples[0].task)
    scores = zip(examples, matcher.score(example.pair for example in examples), strict=True)
    return [example._replace(soft=tuple(score.probabilities.values())) for example, score in scores if score.prediction]


def sentence_vectors(encoder: str, texts: Sequence[str]) -> Vectors:
    """A Hugging Face encoder's mean token vectors, at length 1."""
    model = transformers.AutoModel.from_pretrained(encoder).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    tokens = tokenizer([normalise(text) for text in texts], truncation=True, max_length=128)["input_ids"]
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    with torch.no_grad(), mixed_precision(torch.device("cpu")):
        for rows in chunks(np.argsort([len(ids) for ids in tokens]).tolist(), 96):
            batch = tokenizer.pad({"input_ids": [tokens[row] for row in rows]}, return_tensors="pt")
            states = model(**batch).last_hidden_state.float()
            vectors[rows] = (states * batch["attention_mask"][..., None]).sum(1).numpy()
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def turned_towards(start: Path, texts: Sequence[str], vectors: Vectors) -> Vectors:
    """The vectors at the starting model's width, turned to lie as near to its own as keeps their angles."""
    sample = np.random.default_rng(0).permutation(len(texts))[:_FITTED_ON]
    encoded = Matcher.load(start, device="cpu").encode([texts[row] for row in sample])
    own = np.stack([sentence.vector for sentence in encoded])  # type: ignore[union-attr]
    left, _, right = np.linalg.svd(vectors[sample].T @ own, full_matrices=False)  # Orthogonal Procrustes
    return np.asarray(vectors @ left @ right, np.float32)
