"""DSSM (Huang et al. 2013): each sentence is a bag of sub-word units, and the two meet in one cosine."""

from __future__ import annotations

import torch
from torch import nn
from torch.nn import functional

from thnet.model.config import NetworkConfig
from thnet.model.network import Batch, Output

_SMOOTHING = 5.0  # The paper's γ, which spreads the cosine before the softmax.


class DSSM(nn.Module):
    """Three tanh layers of 300, 300 and 128 units. Give it characters: they are Chinese's letter trigrams.

    The paper ranks a clicked document above four others; labelled pairs are classified by their cosine instead.
    """

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.bag = nn.Embedding(config.vocabulary_size, 300)  # Summed, it is a linear layer over the counts.
        self.layers = nn.Sequential(nn.Tanh(), nn.Linear(300, 300), nn.Tanh(), nn.Linear(300, 128), nn.Tanh())
        for weight in self.parameters():
            (nn.init.xavier_uniform_ if weight.ndim > 1 else nn.init.zeros_)(weight)
        positive = torch.eye(config.classes)[config.tasks[0].positive]
        self.slope, self.bias = nn.Parameter(positive.clone()), nn.Parameter(-positive / 2)

    def forward(self, batch: Batch) -> Output:
        first, second = self.layers((self.bag(batch.tokens) * batch.real_tokens[..., None]).sum(1)).chunk(2)
        cosine = functional.cosine_similarity(first.float(), second.float())
        return Output(_SMOOTHING * (cosine[:, None] * self.slope + self.bias))
