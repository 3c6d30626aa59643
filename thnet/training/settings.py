"""What to train, and how. Plain data, so that pages and jobs can hold it without loading torch."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from thnet.model.config import Knowledge


@dataclass(frozen=True)
class Design:
    """A network to build. What is None follows from the encoder, or from the checkpoint in `start_from`."""

    encoder: str | None = None  # A Hugging Face name or folder; None for the paper's Transformer.
    start_from: str | None = None  # A checkpoint to fine-tune
    fresh_head: bool = False  # With `start_from`: keep only its encoder, frozen.
    layers: int | None = None  # Of a pretrained encoder, the first so many.
    knowledge: Knowledge | None = None
    head: Literal["paper", "rich"] | None = None
    width: int | None = None
    lstm: int | None = None
    dropout: float | None = None
    segmenter: str | None = None
    lexicon: str | None = None  # "default", "openhownet", or a table's path
    shuffle_lexicon: bool = False  # A control for experiments
    min_count: int = 20  # In the paper's vocabulary, a word in fewer sentences is spelled with characters.

    @property
    def pretrained(self) -> bool:
        return bool(self.encoder or self.start_from)


@dataclass(frozen=True)
class Settings:
    epochs: int = 6
    batch_size: int = 64  # Pairs in a step, over all the processes
    learning_rate: float = 5e-4
    pretrained_learning_rate: float = 5e-5  # Of a pretrained encoder's layers; its word embeddings stay fixed.
    gamma_learning_rate: float = 5e-3
    weight_decay: float = 0.01
    schedule: Literal["linear", "multistep", "constant"] = "linear"
    loss: Literal["cross-entropy", "cosent"] = "cross-entropy"
    retrieval_weight: float = 0.0  # Of a second loss that fits the sentence vectors for shortlisting
    averaging: float = 0.1  # The weights kept are a moving average over about this share of the run.
    checks_per_epoch: int = 1  # On dev
    patience: int = 3  # Checks without a better dev accuracy before the run stops
    seed: int = 0
    device: str = "auto"


def default_settings(design: Design, pairs: int) -> Settings:
    """Settings that suit a design and so many training pairs: few pairs get small batches and more epochs."""
    small = Settings(epochs=8, batch_size=32) if pairs < 10_000 else Settings()
    if design.start_from and not design.fresh_head:
        return replace(small, epochs=4, learning_rate=2e-4, retrieval_weight=0.1)
    return replace(small, epochs=small.epochs // 2, retrieval_weight=0.1) if design.encoder else small
