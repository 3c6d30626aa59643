"""Heads: from aligned words to logits.

Both sentences of a pair pass through the same layers, so a head reads "sides": all the first sentences of a batch, then
all the second ones, padded to one length n.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from thnet.model.alignment import BiLSTM, pool
from thnet.model.config import NetworkConfig
from thnet.model.inputs import IDENTICAL, M


class Sides(NamedTuple):
    words: Tensor  # (sides, n, width): P_tf, then H_tf
    aligned: Tensor  # (sides, n, width): P̂, then Ĥ
    real: Tensor  # (sides, n)
    attention: Tensor  # (sides, n, n), over the other sentence
    relations: Tensor  # (sides, relations, n, n), to the other sentence


def _classifier(inputs: int, hidden: int, classes: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.Dropout(dropout), nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, classes)
    )


class PaperHead(nn.Module):
    """Eq. 12-16."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.max_length = config.max_length
        self.lstm = BiLSTM(config.width, config.lstm)
        features = 3 * 2 * (config.width + 2 * config.lstm) + 2 * config.max_length
        self.classifiers = nn.ModuleList(
            _classifier(features, config.width, len(task.labels), config.dropout) for task in config.tasks
        )

    def forward(self, sides: Sides) -> Tensor:
        composed = self.lstm(sides.aligned, sides.real)  # Eq. 12
        first, second = pool(torch.cat([sides.words, composed], dim=-1), sides.real).chunk(2)  # Eq. 13-14
        sums = sides.relations[:, M].sum(-1)
        row_sums, column_sums = functional.pad(sums, (0, self.max_length))[:, : self.max_length].chunk(2)
        features = torch.cat([first, second, first - second, column_sums, row_sums], dim=-1)  # Eq. 15
        return torch.cat([classifier(features) for classifier in self.classifiers], dim=-1)  # Eq. 16


class RichHead(nn.Module):
    """Compares each word with what it aligns to before composing. Two-way logits ignore the sentences' order."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width = config.width
        self.compare = nn.Linear(4 * width, width)
        self.cues = nn.Linear(2 * config.relations + 5, width, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = BiLSTM(width, config.lstm)
        self.summary = nn.Sequential(nn.Linear(2 * (width + 2 * config.lstm), width), nn.LayerNorm(width))
        self.two_way = [task.two_way for task in config.tasks]
        self.reads_cosine = config.reads_cosine
        features = 3 * width + config.reads_cosine
        self.classifiers = nn.ModuleList(
            _classifier(features, width, len(task.labels), config.dropout) for task in config.tasks
        )

    def forward(self, sides: Sides) -> Tensor:
        words, aligned = sides.words, sides.aligned
        compared = self.compare(torch.cat([words, aligned, words - aligned, words * aligned], dim=-1))
        compared = self.dropout(functional.relu(compared + self.cues(word_cues(sides))))
        states = torch.cat([compared, self.lstm(compared, sides.real)], dim=-1)
        first, second = self.summary(pool(states, sides.real)).chunk(2)
        closeness = [sentence_closeness(sides)] if self.reads_cosine else []
        unordered = torch.cat([first + second, (first - second).abs(), first * second, *closeness], dim=-1)
        ordered = torch.cat([first, second, first * second, *closeness], dim=-1)
        features = [unordered if two_way else ordered for two_way in self.two_way]
        return torch.cat([classify(given) for classify, given in zip(self.classifiers, features, strict=True)], dim=-1)


def sentence_closeness(sides: Sides) -> Tensor:
    """The cosine of the two sentence vectors, stretched so that one feature can count among hundreds: (pairs, 1)."""
    first, second = functional.normalize((sides.words * sides.real[..., None]).sum(1), dim=-1).chunk(2)
    return 20 * ((first * second).sum(-1, keepdim=True) - 0.7)


def word_cues(sides: Sides) -> Tensor:
    """What vectors blur, for each word: its relations to the other sentence, and whether its neighbours moved with it.

    Gives (sides, n, 2 * relations + 5).
    """
    attention = sides.attention * sides.real[..., None]
    where_attended = (sides.relations * attention[:, None]).sum(-1)
    anywhere = sides.relations.amax(-1)
    links = torch.stack([attention, sides.relations[:, IDENTICAL]], dim=1)
    padded = functional.pad(links, (1, 1, 1, 1))
    follows, leads = ((links * moved).sum(-1) for moved in (padded[..., :-2, :-2], padded[..., 2:, 2:]))
    return torch.cat([where_attended, anywhere, follows, leads, attention.amax(-1)[:, None]], dim=1).transpose(1, 2)
