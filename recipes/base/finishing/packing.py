"""Running the network on many pairs that share sentences, with next to no padding."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from thnet.chunks import chunks
from thnet.model.inputs import Inputs, Sentence
from thnet.model.network import Network

_ROW = 40  # Tokens. Longer rows waste less on padding, and more on attention between strangers.
_PAIRS_AT_ONCE = 96


def encode_packed(network: Network, inputs: Inputs, sentences: Sequence[Sentence]) -> tuple[Tensor, Tensor]:
    """Word vectors (sentences, n, width), zero at padding, and which are real (sentences, n).

    Several sentences share a row, and a mask keeps each from seeing the others.
    """
    ids, real_tokens, word_tokens = map(torch.from_numpy, inputs.tokens(sentences))
    starts, rows, width = _lay_out(real_tokens.sum(1).tolist())
    owner, position = real_tokens.nonzero(as_tuple=True)
    places = starts[owner] + position

    def packed(values: Tensor) -> Tensor:
        return torch.zeros(rows * width, dtype=torch.long).index_copy(0, places, values).view(rows, width)

    owners = packed(owner + 1)
    strangers = owners[:, None, :, None] != owners[:, None, None, :]
    states = network.encoder.transformer(
        packed(ids[real_tokens]), attention_mask=-1e4 * strangers, position_ids=packed(position)
    ).last_hidden_state.flatten(0, 1)

    real = word_tokens.any(-1)
    owner, _, position = word_tokens.nonzero(as_tuple=True)
    sizes = word_tokens.sum(-1)[real]
    averaged = functional.embedding_bag(starts[owner] + position, states.float(), sizes.cumsum(0) - sizes)
    words = network.encoder.projection(averaged).float()
    return words.new_zeros(*real.shape, words.shape[-1]).index_put((real,), words), real


def compare_pairs(
    network: Network, inputs: Inputs, sentences: Sequence[Sentence], words: Tensor, real: Tensor, pairs: Tensor
) -> Tensor:
    """Logits (pairs, classes of all the tasks). pairs: (pairs, 2), into `sentences`, `words` and `real`."""
    lengths = real.sum(1)[pairs].amax(1)
    order = lengths.argsort(stable=True)
    logits = []
    for rows in chunks(order.tolist(), _PAIRS_AT_ONCE):
        sides, longest = pairs[rows].T, int(lengths[rows[-1]])
        relations = inputs.relations(*([sentences[k] for k in side] for side in sides.tolist()))
        chosen = words[:, :longest].index_select(0, sides.flatten())
        compared = network.compare(chosen, real[sides.flatten(), :longest], torch.from_numpy(relations), network.gamma)
        logits.append(compared.logits)
    return torch.cat(logits)[order.argsort()].float()


def _lay_out(lengths: Sequence[int]) -> tuple[Tensor, int, int]:
    """Where each sentence starts in the flattened rows; the number of rows; their width. The longest go in first."""
    width = -(-max(_ROW, *lengths) // 8) * 8
    filled: list[int] = []
    starts = [0] * len(lengths)
    for index in np.argsort(lengths)[::-1].tolist():
        row = next((row for row, used in enumerate(filled) if used + lengths[index] <= width), len(filled))
        if row == len(filled):
            filled.append(0)
        starts[index] = row * width + filled[row]
        filled[row] += lengths[index]
    return torch.tensor(starts), len(filled), width
