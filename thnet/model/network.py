"""The network of Eq. 1-16: encode each sentence alone, align the two with γ·M, and classify."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from thnet.model.alignment import alignment_scores, attend
from thnet.model.config import NetworkConfig
from thnet.model.encoders import WordEncoder
from thnet.model.heads import PaperHead, RichHead, Sides
from thnet.model.inputs import M


class Batch(NamedTuple):
    """Some pairs. `sides` counts all their first sentences, then all their second ones; padding is on the right."""

    tokens: Tensor  # (sides, t)
    real_tokens: Tensor  # (sides, t)
    word_tokens: Tensor  # (sides, n, t), true at each word's tokens
    relations: Tensor  # (pairs, relations, n, n)
    stored_words: Tensor | None = None  # (sides, n, width): a frozen encoder's output, which stands in for it


class Output(NamedTuple):
    """What a model gives the training loop."""

    logits: Tensor  # (pairs, classes of all the tasks)
    sentences: Tensor | None = None  # (sides, width): the sum of each sentence's word vectors
    penalty: Tensor | float = 0.0  # A loss of the model's own, added to that of the task


class AlignedPairs(NamedTuple):
    logits: Tensor  # (pairs, classes of all the tasks)
    scores_before: Tensor  # (pairs, n, n): e without γ·M
    scores_after: Tensor


class Network(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.encoder = WordEncoder(config)
        self.gamma = nn.Parameter(torch.tensor(2.0 if config.knowledge == "graded" else 1.0))
        self.head = PaperHead(config) if config.head == "paper" else RichHead(config)

    def forward(self, batch: Batch) -> Output:
        words = batch.stored_words
        if words is None:
            words = self.encoder(batch.tokens, batch.word_tokens, batch.real_tokens)  # Eq. 1-6
        real = batch.word_tokens.any(-1)
        logits = self.compare(words, real, batch.relations, self.gamma).logits
        return Output(logits, (words * real[..., None]).sum(1))

    def compare(self, words: Tensor, real: Tensor, relations: Tensor, gamma: Tensor) -> AlignedPairs:
        """words: (sides, n, width). real: (sides, n). relations: (pairs, relations, n, n), with M from Eq. 7-8."""
        first, second = words.chunk(2)
        before, after = alignment_scores(first, second, relations[:, M], gamma=gamma)  # Eq. 9
        attention = attend(torch.cat([after, after.transpose(1, 2)]), torch.cat(real.chunk(2)[::-1]))
        aligned = attention @ torch.cat([second, first])  # Eq. 10-11
        sides = Sides(words, aligned, real, attention, torch.cat([relations, relations.transpose(2, 3)]))
        return AlignedPairs(self.head(sides), before, after)  # Eq. 12-16
