"""MwAN (Tan et al. 2018): the second sentence attends to the first in four ways, which are then mixed."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from thnet.model.alignment import BiLSTM, attend
from thnet.model.config import NetworkConfig
from thnet.model.encoders import average_tokens
from thnet.model.network import Batch, Output

_EMBEDDING, _HIDDEN, _DROPOUT = 300, 150, 0.2
_WIDTH = 2 * _HIDDEN
_WAYS = 4
_BLOCK = 24  # Three of the ways hold a vector for each two words, so long sentences go this many words at a time.


class BiGRU(BiLSTM):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__(1, 1)
        for direction in ("forwards", "backwards"):
            self.add_module(direction, nn.GRU(inputs, hidden, batch_first=True))


class Additive(nn.Module):
    """vᵀ·tanh(W·x + context). x: (..., width). Gives (...)."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(_WIDTH, _HIDDEN)
        self.vector = nn.Linear(_HIDDEN, 1, bias=False)

    def forward(self, states: Tensor, context: Tensor | float = 0.0) -> Tensor:
        return self.vector(torch.tanh(self.project(states) + context)).squeeze(-1)


class MultiwayScores(nn.Module):
    """The concat, bilinear, dot and minus attention functions."""

    def __init__(self) -> None:
        super().__init__()
        self.concat, self.dot, self.minus = Additive(), Additive(), Additive()
        self.concat_context = nn.Linear(_WIDTH, _HIDDEN, bias=False)
        self.bilinear = nn.Linear(_WIDTH, _WIDTH, bias=False)

    def forward(self, p: Tensor, q: Tensor) -> Tensor:
        """p: (batch, n, width). q: (batch, m, width). Gives (ways, batch, n, m)."""
        rows, columns = p[:, :, None], q[:, None]
        concat = self.concat(columns, self.concat_context(rows))
        minus = self.minus(columns, -rows @ self.minus.project.weight.T)  # W·(q - p), without forming each q - p
        return torch.stack([concat, self.bilinear(p) @ q.transpose(1, 2), self.dot(rows * columns), minus])


class MwAN(nn.Module):
    """Word vectors are learnt from scratch, where the paper has GloVe's and a language model's."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.vocabulary_size, _EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.dropout = nn.Dropout(_DROPOUT)
        self.encoder = BiGRU(_EMBEDDING, _HIDDEN)
        self.scores = MultiwayScores()
        self.gates = nn.ModuleList(nn.Linear(2 * _WIDTH, 2 * _WIDTH) for _ in range(_WAYS))
        self.inside = nn.ModuleList(BiGRU(2 * _WIDTH, _HIDDEN) for _ in range(_WAYS))
        self.mix, self.pool_q, self.pool_p = Additive(), Additive(), Additive()
        self.mixed = BiGRU(_WIDTH, _HIDDEN)
        self.pool_context = nn.Linear(_WIDTH, _HIDDEN, bias=False)
        self.classifier = nn.Sequential(
            nn.Dropout(_DROPOUT), nn.Linear(_WIDTH, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, config.classes)
        )

    def forward(self, batch: Batch) -> Output:
        real = batch.word_tokens.any(-1)
        words = average_tokens(self.embedding(batch.tokens), batch.word_tokens)
        (q, p), (real_q, real_p) = self.dropout(self.encoder(self.dropout(words), real)).chunk(2), real.chunk(2)
        ways = []
        for scores, gate, recurrent in zip(self._match(p, q), self.gates, self.inside, strict=True):
            joined = torch.cat([attend(scores, real_q) @ q, p], dim=-1)
            ways.append(recurrent(torch.sigmoid(gate(joined)) * joined, real_p))  # Inside aggregation
        stacked = torch.stack(ways)
        mixed = self.mixed(self.dropout((self.mix(stacked).softmax(0)[..., None] * stacked).sum(0)), real_p)
        summary_q = attend(self.pool_q(q)[:, None], real_q) @ q
        summary_p = attend(self.pool_p(mixed, self.pool_context(summary_q))[:, None], real_p) @ mixed
        return Output(self.classifier(summary_p[:, 0]))

    def _match(self, p: Tensor, q: Tensor) -> Tensor:
        if p.shape[1] <= _BLOCK:
            return self.scores(p, q)
        return torch.cat([checkpoint(self.scores, part, q, use_reentrant=False) for part in p.split(_BLOCK, 1)], dim=2)
