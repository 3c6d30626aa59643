"""DRCN (Kim et al. 2019): stacked BiLSTMs whose states and co-attention are all kept, squeezed by autoencoders."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from thnet.model.alignment import BiLSTM, attend, pool
from thnet.model.config import NetworkConfig
from thnet.model.encoders import average_tokens
from thnet.model.inputs import IDENTICAL
from thnet.model.network import Batch, Output

_EMBEDDING, _CHARACTER, _FILTERS, _SPELLING = 300, 16, 32, 4
_LAYERS, _HIDDEN, _BOTTLENECK, _DENSE = 5, 100, 200, 1000
_SQUEEZED = (2, 4)  # The layers that an autoencoder follows


class WordFeatures(nn.Module):
    """A word's own vector, a convolution over its characters, and whether the other sentence has it too."""

    width = _EMBEDDING + _FILTERS + 1
    spellings: Tensor

    def __init__(self, tokens: Sequence[str]) -> None:
        super().__init__()
        index = {character: k for k, character in enumerate(sorted(set("".join(tokens))), start=1)}
        spellings = [([index[character] for character in token] + [0] * _SPELLING)[:_SPELLING] for token in tokens]
        self.register_buffer("spellings", torch.tensor(spellings), persistent=False)
        self.words = nn.Embedding(len(tokens), _EMBEDDING)
        nn.init.normal_(self.words.weight, std=0.3)
        self.characters = nn.Embedding(len(index) + 1, _CHARACTER, padding_idx=0)
        self.filters = nn.Linear(2 * _CHARACTER, _FILTERS)  # A convolution of width 2
        self.dropout = nn.Dropout(0.5)

    def forward(self, batch: Batch) -> Tensor:
        characters = self.characters(self.spellings[batch.tokens])
        spelled = self.filters(characters.unfold(2, 2, 1).flatten(-2)).amax(2)
        vectors = average_tokens(torch.cat([self.words(batch.tokens), spelled], dim=-1), batch.word_tokens)
        identical = batch.relations[:, IDENTICAL]
        return torch.cat([self.dropout(vectors), torch.cat([identical.amax(2), identical.amax(1)])[..., None]], dim=-1)


class Autoencoder(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.encode = nn.Sequential(nn.Linear(width, _BOTTLENECK), nn.ReLU())
        self.decode = nn.Linear(_BOTTLENECK, width)
        self.dropout = nn.Dropout(0.2)

    def forward(self, states: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """The code (sides, n, bottleneck), and the reconstruction loss."""
        code = self.encode(states)
        errors = (self.decode(code).float() - states.detach().float()).square().mean(-1)
        return self.dropout(code), (errors * real).sum() / real.sum()


class DRCN(nn.Module):
    """It lacks the paper's fixed GloVe vectors. Batches are sorted by length, so it normalises by layer, not batch."""

    def __init__(self, config: NetworkConfig, tokens: Sequence[str]) -> None:
        """tokens: the vocabulary, in the order of its ids."""
        super().__init__()
        self.features = WordFeatures(tokens)
        self.recurrent, self.autoencoders = nn.ModuleList(), nn.ModuleDict()
        width = WordFeatures.width
        for layer in range(_LAYERS):
            self.recurrent.append(BiLSTM(width, _HIDDEN))
            width += 4 * _HIDDEN
            if layer in _SQUEEZED:
                self.autoencoders[str(layer)], width = Autoencoder(width), _BOTTLENECK
        dense = [
            part
            for inputs in (5 * width, _DENSE)
            for part in (nn.Dropout(0.2), nn.Linear(inputs, _DENSE), nn.LayerNorm(_DENSE), nn.ReLU())
        ]
        self.classifier = nn.Sequential(*dense, nn.Linear(_DENSE, config.classes))

    def forward(self, batch: Batch) -> Output:
        real = batch.word_tokens.any(-1)
        states, penalties = self.features(batch), []
        for layer, recurrent in enumerate(self.recurrent):
            hidden = recurrent(states, real)
            unit = functional.normalize(hidden, dim=-1, eps=1e-4)
            attended = attend(unit @ _other(unit).transpose(1, 2), _other(real)) @ _other(hidden)
            states = torch.cat([hidden.to(states.dtype), attended.to(states.dtype), states], dim=-1)
            if layer in _SQUEEZED:
                states, penalty = self.autoencoders[str(layer)](states, real)
                penalties.append(penalty)
        p, q = pool(states, real)[:, : states.shape[-1]].chunk(2)  # The max alone
        logits = self.classifier(torch.cat([p, q, p + q, p - q, (p - q).abs()], dim=-1))
        return Output(logits, penalty=torch.stack(penalties).sum())


def _other(sides: Tensor) -> Tensor:
    """For each sentence, its partner's."""
    return torch.cat(sides.chunk(2)[::-1])
